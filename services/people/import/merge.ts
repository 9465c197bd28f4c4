import type { Entity } from "../../relationships/contract.js";
import { fold, listOf } from "../../text/words.js";
import { detail, EMPLOYEE_ID, PERSON } from "../person.js";
import type { PeopleFile, PersonRow } from "./read-file.js";
import { differ, KEYS, keyOf, Roster } from "./roster.js";

export type Complain = (line: number, message: string) => void;

export interface Merged {
  row: PersonRow;
  person: Entity;
  before?: Entity;
}

/** An empty cell clears a property, and a column that the file lacks leaves it. */
function entityOf({ name, details }: PersonRow, id: string, before?: Entity): Entity {
  const properties = Object.entries({ ...before?.properties, ...details }).filter(([, value]) => value !== "");
  return { id, kind: PERSON, name, properties: Object.fromEntries(properties) };
}

/** Each row as the person whom it makes or updates: the one with its id, else its address, else its name. */
export function mergePeople(rows: PersonRow[], stored: Entity[], complain: Complain): Merged[] {
  const [known, seen] = [new Roster(stored), new Roster()];
  const ids = new Set(stored.map(({ id }) => id));
  const distinct = rows.flatMap((row) => {
    const given = entityOf(row, String(row.line));
    const key = KEYS.find((key) => seen.by(key, keyOf(given, key)).length > 0);
    const twin = key ? seen.by(key, keyOf(given, key))[0] : seen.by("name", row.name).find((it) => !differ(it, given));
    if (!twin) {
      seen.add(given);
      const keyed = KEYS.flatMap((key) => known.by(key, keyOf(given, key)));
      return { row, given, keyed: keyed.find((person) => !differ(person, given)) };
    }
    const advice = key ? "" : ". If they are two people, give each an id or an email address";
    complain(row.line, `"${key ? detail(given, key) : row.name}" is on line ${twin.id} too${advice}`);
    return [];
  });
  const claimed = new Set(distinct.map(({ keyed }) => keyed));
  const lines = new Map<Entity, number>();
  return distinct.map(({ row, given, keyed }) => {
    const namesakes = () => known.by("name", row.name).filter((it) => !claimed.has(it) && !differ(it, given));
    const [before, rival] = keyed ? [keyed] : namesakes();
    if (rival) complain(row.line, `more than one "${row.name}" was imported before. Give the id or email address`);
    else if (before && lines.has(before))
      complain(
        row.line,
        `this and line ${lines.get(before)} may both be the "${before.name}" who was imported before. Import that one first, alone`,
      );
    if (before) lines.set(before, row.line);
    let id = before?.id ?? detail(given, EMPLOYEE_ID) ?? detail(given, "email") ?? fold(row.name).replaceAll(" ", "-");
    while (!before && ids.has(id)) id += "+";
    ids.add(id);
    return { row, before, person: entityOf(row, id, before) };
  });
}

/** The id of each row's manager by the person's own. `all` is everyone who is there after the import. */
export function findManagers(merged: Merged[], all: Entity[], file: PeopleFile, complain: Complain) {
  const roster = new Roster(all);
  const lines = new Map(merged.map(({ person, row }) => [person, row.line]));
  const managers = new Map<string, string>();
  const guessed = new Set<string>();
  for (const { row, person } of merged) {
    const [text, ...others] = row.manager;
    if (!text) continue;
    const named = roster.named(text);
    const found = named.length > 0 ? named : roster.by("first", text);
    const [manager] = found;
    const contrary = others.find((other) => {
      const meant = roster.named(other);
      return manager && meant.length > 0 && !meant.includes(manager);
    });
    if (!manager) complain(row.line, `the manager "${text}" is not among the people. Add a row, or correct the cell`);
    else if (found.length > 1) {
      const places = found
        .slice(0, 5)
        .map((it) => `${it.name} (${lines.has(it) ? `line ${lines.get(it)}` : "imported before"})`);
      complain(row.line, `the manager "${text}" may be ${listOf(places, "disjunction")}. Give the id or email address`);
    } else if (manager === person)
      complain(row.line, `${person.name} is their own manager. Leave the cell empty for someone at the top`);
    else if (contrary) complain(row.line, `the manager is given as both "${text}" and "${contrary}", who differ`);
    else {
      managers.set(person.id, manager.id);
      if (named.length === 0) guessed.add(`The manager "${text}" was taken to be ${manager.name}.`);
    }
  }
  file.warnings.push(...[...guessed].slice(0, 20));
  return managers;
}

/** The ids round each cycle, in the order of reporting. */
export function cyclesIn(managers: Map<string, string>): string[][] {
  const visited = new Set<string>();
  return [...managers.keys()].flatMap((start) => {
    const path: string[] = [];
    let at: string | undefined = start;
    for (; at !== undefined && !visited.has(at); at = managers.get(at)) {
      visited.add(at);
      path.push(at);
    }
    return at !== undefined && path.includes(at) ? [path.slice(path.indexOf(at))] : [];
  });
}
