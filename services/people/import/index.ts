import { stat } from "node:fs/promises";
import type { Settings } from "../../../state/settings.js";
import { Problems } from "../../import/problems.js";
import { type Entity, type RelationshipStore, TEAM } from "../../relationships/contract.js";
import { listOf } from "../../text/words.js";
import { kindsOf } from "../../waste/import/columns.js";
import { isStoreFile } from "../../waste/import/store-file.js";
import { everyone } from "../directory.js";
import { detail, REPORTS_TO } from "../person.js";
import { type Complain, cyclesIn, findManagers, mergePeople } from "./merge.js";
import { listsPeople, readPeople, withTables } from "./read-file.js";

export interface PeopleSummary {
  created: number;
  updated: number;
  unchanged: number;
  removed: number;
  /** People who were imported before, are not in the file, and stay. */
  kept: number;
  /** The first updates and removals, in words. */
  changes: string[];
  warnings: string[];
}

interface Options {
  store: RelationshipStore;
  settings: Settings;
  /** Removes everyone who is not in the file. */
  replace?: boolean;
}

const MOST_NAMED = 20;

/** Whether a path holds people and no waste records, going by its headers. */
export async function holdsPeople(path: string, settings: Settings): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile() || isStoreFile(path)) return false;
  return withTables(path, settings, (tables) => !kindsOf(tables).some(Boolean) && tables.some(listsPeople));
}

function differences(before: Entity, after: Entity, managers: (string | undefined)[] = []): string[] {
  const keys = new Set([...Object.keys(before.properties), ...Object.keys(after.properties)]);
  const pairs = [
    ["name", before.name, after.name],
    ...[...keys].map((key) => [key, detail(before, key), detail(after, key)]),
  ];
  return [
    ...pairs.filter(([, old, now]) => old !== now),
    ...(managers.length > 0 ? [["manager", ...managers]] : []),
  ].map(([key, old = "none", now = "none"]) => `${key} from ${old} to ${now}`);
}

/** Checks the whole file, and then makes one write. A faulty file throws an `ImportError`. */
export async function importPeople(
  path: string,
  { store, settings, replace = false }: Options,
): Promise<PeopleSummary> {
  const file = await withTables(path, settings, (tables) => readPeople(path, tables));
  const space = store.space(TEAM);
  const stored = await everyone(space);
  const problems = new Problems();
  for (const problem of file.problems) problems.add(problem);
  const complain: Complain = (line, message) => problems.add({ file: file.place, line, message });

  const merged = mergePeople(file.rows, stored.people, complain);
  const listed = new Set(merged.map(({ person }) => person.id));
  const absent = stored.people.filter(({ id }) => !listed.has(id));
  const [kept, removed] = replace ? [[], absent] : [absent, []];
  const all = [...merged.map(({ person }) => person), ...kept];
  const managers = findManagers(merged, all, file, complain);
  problems.throwIfAny();

  const names = new Map(all.map(({ id, name }) => [id, name]));
  for (const [id, manager] of stored.managers) {
    if (names.has(id) && names.has(manager) && !(file.setsManagers && listed.has(id))) managers.set(id, manager);
  }
  const oldNames = new Map(stored.people.map(({ id, name }) => [id, name]));
  const moved = new Set([...listed].filter((id) => managers.get(id) !== stored.managers.get(id)));
  const updates = merged.flatMap(({ person, before }) => {
    const { id } = person;
    const move = moved.has(id) ? [oldNames.get(stored.managers.get(id) ?? ""), names.get(managers.get(id) ?? "")] : [];
    const changed = before ? differences(before, person, move) : [];
    return changed.length > 0 ? { person, text: `${person.name}: ${changed.join("; ")}` } : [];
  });
  const created = merged.flatMap(({ person, before }) => (before ? [] : person));
  if (created.length + updates.length + removed.length > 0) {
    await space.write({
      remove: { ids: removed.map(({ id }) => id) },
      unlink: { type: REPORTS_TO, from: [...moved].filter((id) => stored.managers.has(id)) },
      entities: [...created, ...updates.map(({ person }) => person)],
      links: [...managers].flatMap(([from, to]) => (moved.has(from) ? { from, type: REPORTS_TO, to } : [])),
    });
  }
  const cycles = cyclesIn(managers).slice(0, MOST_NAMED);
  const round = (ids: string[]) => listOf(ids.slice(0, MOST_NAMED).map((id) => names.get(id) ?? id));
  return {
    created: created.length,
    updated: updates.length,
    unchanged: merged.length - created.length - updates.length,
    removed: removed.length,
    kept: kept.length,
    changes: [...removed.map(({ name }) => `${name}: removed`), ...updates.map(({ text }) => text)].slice(
      0,
      MOST_NAMED,
    ),
    warnings: [...file.warnings, ...cycles.map((ids) => `${round(ids)} report to each other in a cycle.`)],
  };
}
