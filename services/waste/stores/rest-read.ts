import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import { type Kind, NAMES, RECORDS, type WasteRecord } from "../../../state/waste.js";
import type { Listing } from "../store.js";
import { Fields, inBatches, readListing, readRecord } from "./remote.js";
import type { RestClient } from "./rest-client.js";

/** The limit that is asked for. A list comes in one reply, which must fit in memory. */
const MOST_RECORDS = 500_000;
/** A list whose length is a multiple of this may have met a cap that the server does not mention. */
const ROUND = 50;
const AT_ONCE = 8;

/** A required field of each kind that the API filters by, and all its values. */
const PARTS: Record<Kind, [field: string, values: readonly (string | boolean)[]]> = {
  facilities: ["type", RECORDS.facilities.shape.type.options],
  waste_producers: ["type", RECORDS.waste_producers.shape.type.options],
  contracts: ["status", RECORDS.contracts.shape.status.options],
  shipments: ["status", RECORDS.shipments.shape.status.options],
  contaminants: ["risk_level", RECORDS.contaminants.shape.risk_level.options],
  inspections: ["status", RECORDS.inspections.shape.status.options],
  shipment_compositions: ["detected_by", RECORDS.shipment_compositions.shape.detected_by.options],
  shipment_loads: ["matches_contract", [true, false]],
};

/** `.` and `..` would lead to another route, however they are encoded. */
export const hasAddress = (id: string): boolean => !/^\.{0,2}$/.test(id);
export const pathOf = (kind: Kind, id: string): string => `${NAMES[kind].route}/${encodeURIComponent(id)}`;

function shaped<T>(shape: z.ZodType<T>, data: unknown, { name }: RestClient): T {
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new AssayError("bad_setting", `${name} gave a reply that holds no records. Check AGENT_WASTE_API_URL.`);
}

function unlessMissing(error: unknown): undefined {
  if (!(error instanceof AssayError && error.code === "not_found")) throw error;
}

async function fetchList(api: RestClient, kind: Kind, filter = "") {
  const { data, complete } = await api.send("GET", `${NAMES[kind].route}?limit=${MOST_RECORDS}${filter}`);
  return { rows: shaped(z.array(Fields), data, api), complete };
}

/** Every record that the API will give. None of its filters is used to choose records. */
export async function readAll<K extends Kind>(api: RestClient, kind: K): Promise<Listing<K>> {
  const { rows, complete } = await fetchList(api, kind);
  const listing = readListing(kind, rows, api.name);
  return listing.fault ? listing : { ...listing, complete: complete ?? (await isWhole(api, kind, listing.records)) };
}

/** Shipments have a total to check against. Otherwise a round length is doubted until the list's parts bear it out. */
async function isWhole(api: RestClient, kind: Kind, records: WasteRecord[]): Promise<boolean> {
  if (records.length === 0) return true;
  if (kind === "shipments") {
    const rates = await api.send("GET", "analytics/contamination-rate").catch(unlessMissing);
    const { data } = z.object({ total_shipments: z.number() }).safeParse(rates?.data);
    if (data) return data.total_shipments <= records.length;
  }
  if (records.length % ROUND !== 0) return true;
  const listed = new Set<unknown>(records.map(({ id }) => id));
  const [field, values] = PARTS[kind];
  const inParts = new Set<unknown>();
  for (const value of values) {
    const { rows } = await fetchList(api, kind, `&${field}=${value}`);
    if (rows.length >= records.length || !rows.every(({ id }) => listed.has(id))) return false;
    for (const { id } of rows) inParts.add(id);
  }
  return inParts.size === listed.size;
}

/** One request for each, which no cap on lists affects. */
export async function readByIds<K extends Kind>(api: RestClient, kind: K, ids: string[]): Promise<WasteRecord<K>[]> {
  const records: WasteRecord<K>[] = [];
  for await (const batch of inBatches(new Set(ids.filter(hasAddress)), AT_ONCE)) {
    const replies = await Promise.all(batch.map((id) => api.send("GET", pathOf(kind, id)).catch(unlessMissing)));
    for (const reply of replies) if (reply) records.push(readRecord(kind, shaped(Fields, reply.data, api), api.name));
  }
  return records;
}
