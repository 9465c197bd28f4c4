import { isDeepStrictEqual } from "node:util";
import { closest } from "fastest-levenshtein";
import type { z } from "zod";
import { AssayError } from "../../state/errors.js";
import { Kind, NAMES, RECORDS, REFERENCES, type WasteRecord } from "../../state/waste.js";
import { listOf } from "../text/words.js";
import type { Counts } from "./contract.js";
import type { Change, WasteStore } from "./store.js";

export type Fields = Record<string, unknown>;
type Named = { kind: Kind; id: string };

/** Every foreign key, as the kind that holds it, its field, and the kind that it names. */
export const LINKS = Kind.options.flatMap((kind) =>
  Object.entries(REFERENCES).flatMap(([field, target]) =>
    field in RECORDS[kind].shape ? { kind, field, target } : [],
  ),
);

const EXPECTED: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

export const noCounts = (): Counts => ({
  facilities: 0,
  waste_producers: 0,
  contracts: 0,
  shipments: 0,
  contaminants: 0,
  inspections: 0,
  shipment_compositions: 0,
  shipment_loads: 0,
});

export const fieldsOf = (kind: Kind): string[] => Object.keys(RECORDS[kind].shape);

export const keyOf = ({ kind, id }: Named): string => `${kind} ${id}`;
export const nameOf = ({ kind, id }: Named): string => `${NAMES[kind].label} ${id}`;
export const fieldOf = (record: Fields | null | undefined, field: string): unknown => record?.[field];

/** As stored: the order of fields does not count, nor does a field that is undefined. */
export const isSame = (one: unknown, other: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(one ?? null)), JSON.parse(JSON.stringify(other ?? null)));

export function quoted(value: unknown): string {
  const text = typeof value === "string" ? JSON.stringify(value) : (JSON.stringify(value) ?? String(value));
  return text.length > 50 ? `${text.slice(0, 49)}…` : text;
}

/** The error for a change whose `before` does not hold. */
export function staleError(change: Change): AssayError {
  const fault = change.before
    ? "has changed meanwhile. Look at it, and ask again"
    : "already exists. Choose another id";
  return new AssayError("conflict", `The ${nameOf(change)} ${fault}.`);
}

/** Those of the named records that exist, by `keyOf`. */
export async function findRecords(store: WasteStore, named: Named[]): Promise<Map<string, WasteRecord>> {
  const found = new Map<string, WasteRecord>();
  for (const kind of new Set(named.map((each) => each.kind))) {
    const values = [...new Set(named.filter((each) => each.kind === kind).map(({ id }) => id))];
    const { records, complete } = await store.list(kind, [{ field: "id", test: "in", values }]);
    if (!complete && records.length < values.length) throw cutShort(store, kind);
    for (const record of records) found.set(keyOf({ kind, id: record.id }), record);
  }
  return found;
}

export const cutShort = ({ name }: WasteStore, kind: Kind): AssayError =>
  new AssayError("unavailable", `${name} gave only some of its ${kind}, too few to go by. Raise its limit on lists.`);

function faultsOf(issue: z.core.$ZodIssue, kind: Kind): string[] {
  const field = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const known = fieldsOf(kind);
    return issue.keys.map((key) =>
      field
        ? `${field} has no ${quoted(key)}`
        : `${quoted(key)} is no field (the nearest is ${closest(key.slice(0, 50), known)})`,
    );
  }
  if (issue.input === undefined || issue.input === "") return [`${field} is missing`];
  return [`${field} must be ${ruleOf(issue)}, not ${quoted(issue.input)}`];
}

export function ruleOf(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return EXPECTED[issue.expected] ?? issue.expected;
    case "invalid_value":
      return listOf(issue.values.map(String), "disjunction");
    case "too_small":
      return `${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      return `at most ${issue.maximum}${{ string: " characters", array: " items" }[String(issue.origin)] ?? ""}`;
    default:
      return issue.message.replace(/^Expected /, "");
  }
}

/** The record that the fields make, or else each thing that is wrong with them. */
export function checkFields(kind: Kind, fields: Fields): { record?: WasteRecord; faults: string[] } {
  const record = RECORDS[kind].safeParse(fields).data;
  if (!record) {
    const issues = RECORDS[kind].safeParse(fields, { reportInput: true }).error?.issues ?? [];
    return { faults: issues.flatMap((issue) => faultsOf(issue, kind)) };
  }
  if ("end_date" in record && record.end_date.slice(0, 10) < record.start_date.slice(0, 10)) {
    return { faults: [`end_date ${record.end_date} is before start_date ${record.start_date}`] };
  }
  return { record, faults: [] };
}
