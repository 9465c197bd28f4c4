import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { type Kind, NAMES, RECORDS, type WasteRecord } from "../../../state/waste.js";
import { Resilience } from "../../resilience.js";
import { fieldsOf, isSame, keyOf, staleError } from "../record.js";
import type { Change, Listing } from "../store.js";

/** More changes than this are not listed one by one. */
export const MOST_CHANGES = 1000;

const SCHEMAS: { [K in Kind]: z.ZodType<WasteRecord<K>> } = RECORDS;

export const Fields = z.record(z.string(), z.unknown());
export type Fields = z.infer<typeof Fields>;

/** Time limits alone. Whoever calls a store decides whether to try again, so that tries do not multiply. */
export const timeLimits = (settings: Settings): Resilience =>
  new Resilience({ ...settings, maxAttempts: 1, breakerFailures: Number.POSITIVE_INFINITY });

const Point = z.object({ lat: z.unknown(), lon: z.unknown() }).partial();

/** Other programs write to these stores too. Their own fields are passed over, and null means absent. */
export function readRecord<K extends Kind>(kind: K, stored: Fields, store: string): WasteRecord<K> {
  const known: Fields = {};
  for (const field of fieldsOf(kind)) {
    const value = field === "coordinates" ? pointOf(stored[field]) : stored[field];
    if (value != null) known[field] = value instanceof Date ? value.toJSON() : value;
  }
  const { data, error } = SCHEMAS[kind].safeParse(known);
  if (data) return data;
  const faults = error?.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  const record = `${NAMES[kind].label} ${String(stored.id ?? stored._id ?? "with no id").slice(0, 200)}`;
  throw new AssayError("storage", `${store} holds a faulty ${record} (${faults?.[0]}). Correct it there.`);
}

/** One faulty record hides no others: it is passed over, and the listing is not complete. */
export function readListing<K extends Kind>(kind: K, rows: Fields[], store: string): Listing<K> {
  const listing: Listing<K> = { records: [], complete: true };
  for (const row of rows) {
    try {
      listing.records.push(readRecord(kind, row, store));
    } catch (error) {
      if (!(error instanceof AssayError)) throw error;
      listing.complete = false;
      listing.fault ??= error.message;
    }
  }
  return listing;
}

function pointOf(value: unknown): unknown {
  const { data } = Point.safeParse(value);
  if (!data) return value;
  return data.lat == null && data.lon == null ? undefined : data;
}

export interface Write {
  kind: Kind;
  id: string;
  from: WasteRecord | null;
  to: WasteRecord | null;
}

/** The error for a write whose record is no longer as it was read. */
export const conflict = ({ kind, id, from, to }: Write): AssayError =>
  staleError({ kind, id, before: from, after: to });

/** The writes that the changes come to, in order. Every `before` is checked here, ahead of the first write. */
export async function planWrites(
  changes: Change[],
  read: (kind: Kind, ids: string[]) => Promise<WasteRecord[]>,
): Promise<Write[]> {
  const current = new Map<string, WasteRecord | null>();
  for (const kind of new Set(changes.map((change) => change.kind))) {
    const ids = new Set(changes.filter((change) => change.kind === kind).map(({ id }) => id));
    for (const record of await read(kind, [...ids])) current.set(keyOf({ kind, id: record.id }), record);
  }
  return changes.flatMap(({ kind, id, before, after }) => {
    const from = current.get(keyOf({ kind, id })) ?? null;
    if (before !== undefined && !isSame(before, from)) throw staleError({ kind, id, before, after });
    current.set(keyOf({ kind, id }), after);
    return isSame(from, after) ? [] : [{ kind, id, from, to: after }];
  });
}

/** The fields that differ, with null for one that is removed. */
export function difference(from: Fields, to: Fields): Fields {
  const changed = Object.keys({ ...from, ...to }).filter((field) => !isSame(from[field], to[field]));
  return Object.fromEntries(changed.map((field) => [field, to[field] ?? null]));
}

export async function* inBatches<T>(items: Iterable<T> | AsyncIterable<T>, size: number): AsyncGenerator<T[]> {
  let batch: T[] = [];
  for await (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
