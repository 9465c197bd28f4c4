import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { counted, formatNumber } from "../../../../services/text/prose.js";
import { capitalize, listOf } from "../../../../services/text/words.js";
import type { Counts } from "../../../../services/waste/contract.js";
import type { Change } from "../../../../services/waste/store.js";
import { Kind, NAMES } from "../../../../state/waste.js";

export type Prepared = Required<Change>;

export const actionOf = ({ before, after }: Prepared) => (before ? (after ? "update" : "delete") : "create");

/** The fields that differ, apart from the id. A field that is not set is undefined. */
export function differences({ before, after }: Prepared): { field: string; old: unknown; now: unknown }[] {
  const [old, now] = [new Map(Object.entries(before ?? {})), new Map(Object.entries(after ?? {}))];
  const fields = [...new Set([...old.keys(), ...now.keys()])].filter((field) => field !== "id");
  const all = fields.map((field) => ({ field, old: old.get(field), now: now.get(field) }));
  return all.filter(({ old, now }) => !isDeepStrictEqual(old, now));
}

/** Text that is more than a plain word is quoted, so that no value can pass for a part of the preview. */
function shown(value: unknown): string {
  if (value === undefined) return "(not set)";
  return typeof value === "string" && /^[\p{L}\p{N}_:.+-]+$/u.test(value) ? value : JSON.stringify(value);
}

const withSortedKeys = (_: string, value: unknown) =>
  typeof value === "object" && value && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** A write is refused if its preview differs by then, so this makes it depend on more than it shows. */
function versionOf(basis: unknown): string {
  const digest = createHash("sha256").update(JSON.stringify(basis, withSortedKeys)).digest("hex");
  return `(Version ${digest.slice(0, 10)}: refused if the data changes first.)`;
}

const placeOf = (isSample: boolean) => (isSample ? " in the bundled sample" : "");

export function previewOf(changes: Prepared[], unchanged: Prepared[], isSample: boolean): string {
  const lines = changes.map((change) => {
    const fields = differences(change).map(({ field, old, now }) =>
      actionOf(change) === "update" ? `${field}: ${shown(old)} -> ${shown(now)}` : `${field}: ${shown(old ?? now)}`,
    );
    return `- ${capitalize(NAMES[change.kind].label)} ${shown(change.id)}, ${fields.join("; ")}`;
  });
  const actions = listOf([...new Set(changes.map(actionOf))]);
  return [
    `${capitalize(actions)} ${counted(changes.length, "record")}${placeOf(isSample)}:`,
    ...lines,
    ...(unchanged.length > 0 ? [`Already so, and left alone: ${listOf(unchanged.map(({ id }) => shown(id)))}.`] : []),
    versionOf([...changes, ...unchanged].map(({ before }) => before)),
  ].join("\n");
}

export function previewOfReset(counts: Counts, position: string, isSample: boolean): string {
  const held = Kind.options.filter((kind) => counts[kind] > 0);
  const total = held.reduce((sum, kind) => sum + counts[kind], 0);
  return [
    `Delete ALL waste data${placeOf(isSample)}, ${counted(total, "record")}:`,
    ...held.map((kind) => `- ${kind.replaceAll("_", " ")}: ${formatNumber(counts[kind])}`),
    "This cannot be undone. Approve only to confirm that every record is to go.",
    versionOf(position),
  ].join("\n");
}
