import { z } from "zod";
import { type Kind, RECORDS } from "../../../state/waste.js";
import { dayAfter, dayOf, timeOf } from "../days.js";
import type { Condition, Listing } from "../store.js";
import type { ReadContext } from "./tool.js";

/** The store applies `condition`. Where it cannot say the whole filter, `keeps` judges the records that it gives. */
interface Search {
  condition?: Condition;
  keeps?(record: Record<string, unknown>): boolean;
  /** False if `keeps` rests on a listing that was cut. */
  complete?: boolean;
}

/** One parameter of a list. */
interface Filter<Value = unknown> {
  schema: z.ZodType;
  search(value: Value, context: ReadContext): Search | Promise<Search>;
}

const filter = <Value>(schema: z.ZodType<Value>, about: string, search: Filter<Value>["search"]): Filter => ({
  schema: schema.optional().describe(about),
  search: (value, context) => search(schema.parse(value), context),
});

const Text = z.string().trim().min(1);
export const Moment = RECORDS.shipments.shape.date;

function several(one: z.ZodType<string>) {
  const expected = one instanceof z.ZodEnum ? `one of ${one.options.join(", ")}` : "text";
  return z.union([one, z.array(one).max(10_000)], { error: `Expected ${expected}, or a list of such values` });
}

const among = (field: string, values: (string | boolean)[]): Search => ({ condition: { field, test: "in", values } });
const idsIn = (value: string | string[]) => (Array.isArray(value) ? value : value.split(",").map((id) => id.trim()));
const ANY_ID = "One id, or any of several, as a list or with commas between them";

const ids = (field: string) => filter(several(Text), ANY_ID, (value) => among(field, idsIn(value)));
const flag = (field: string) => filter(z.boolean(), `The value of ${field}`, (value) => among(field, [value]));
const oneOf = (field: string, one: z.ZodType<string> = Text) =>
  filter(several(one), "One value, or any of a list", (value) => among(field, [value].flat()));

const holds = (field: string) =>
  filter(several(Text), `${field} holds this, or any of a list`, (value) => ({
    condition: { field, test: "has", values: [value].flat() },
  }));

const contains = (field: string) =>
  filter(several(Text), `${field} contains this plain text, or any of a list`, (value) => {
    const texts = [value].flat().map((text) => text.toLowerCase());
    return { keeps: (record) => texts.some((text) => String(record[field]).toLowerCase().includes(text)) };
  });

const least = (field: string) =>
  filter(z.number(), `The least ${field}`, (value) => ({ condition: { field, test: "min", value } }));
const most = (field: string) =>
  filter(z.number(), `The greatest ${field}`, (value) => ({ condition: { field, test: "max", value } }));

/** A store compares dates as text, and a time written in another zone can be this many days off. */
const MARGIN = 2;

const from = (field: string) =>
  filter(Moment, `${field} is on or after this ISO date`, (value, { settings: { timeZone } }) => {
    const first = timeOf(value, timeZone);
    return {
      condition: { field, test: "min", value: dayAfter(dayOf(value, timeZone), -MARGIN) },
      keeps: (record) => timeOf(String(record[field]), timeZone) >= first,
    };
  });

const until = (field: string) =>
  filter(Moment, `${field} is on or before this ISO date`, (value, { settings: { timeZone } }) => {
    const last = value.includes("T") ? timeOf(value, timeZone) : `${value}T24`;
    const beyond = dayAfter(dayOf(value, timeZone), MARGIN + 1);
    return {
      // A day past the year 9999 does not sort as text.
      condition: beyond > last ? { field, test: "below", value: beyond } : undefined,
      keeps: (record) => timeOf(String(record[field]), timeZone) <= last,
    };
  });

/** A contaminant that names no facility belongs to that of its shipment. */
const foundAt = filter(several(Text), ANY_ID, async (value, context) => {
  const wanted = new Set<unknown>(idsIn(value));
  const { records, complete } = await matching(context, "shipments", { facility_id: value });
  const arrived = new Set<unknown>(records.map(({ id }) => id));
  return {
    keeps: ({ facility_id, shipment_id }) => (facility_id ? wanted.has(facility_id) : arrived.has(shipment_id)),
    complete,
  };
});

const FILTERS: Record<Kind, Record<string, Filter>> = {
  shipments: {
    date_from: from("date"),
    date_to: until("date"),
    facility_id: ids("facility_id"),
    status: oneOf("status", RECORDS.shipments.shape.status),
    has_contaminants: flag("has_contaminants"),
    waste_type: oneOf("waste_type"),
    carrier: oneOf("carrier"),
  },
  facilities: {
    location: contains("location"),
    type: oneOf("type", RECORDS.facilities.shape.type),
    min_capacity: least("capacity_tons"),
    ids: ids("id"),
  },
  contaminants: {
    shipment_ids: ids("shipment_id"),
    facility_id: foundAt,
    date_from: from("detected_at"),
    date_to: until("detected_at"),
    type: oneOf("type"),
    risk_level: oneOf("risk_level", RECORDS.contaminants.shape.risk_level),
  },
  inspections: {
    date_from: from("date"),
    date_to: until("date"),
    status: oneOf("status", RECORDS.inspections.shape.status),
    facility_id: ids("facility_id"),
    shipment_id: ids("shipment_id"),
    has_risk_contaminants: filter(z.boolean(), "Whether contaminants_detected names any", (value) => ({
      condition: { field: "contaminants_detected", test: "filled", value },
    })),
  },
  contracts: {
    producer_id: ids("producer_id"),
    facility_id: ids("facility_id"),
    status: oneOf("status", RECORDS.contracts.shape.status),
    start_date: from("start_date"),
    end_date: until("end_date"),
    waste_type: holds("waste_types_declared"),
  },
  waste_producers: {
    type: oneOf("type", RECORDS.waste_producers.shape.type),
    location: contains("location"),
    license_number: oneOf("license_number"),
    min_contracts: least("active_contracts"),
    max_contracts: most("active_contracts"),
  },
  shipment_compositions: {
    shipment_id: ids("shipment_id"),
    waste_code: oneOf("waste_code"),
    detected_by: oneOf("detected_by", RECORDS.shipment_compositions.shape.detected_by),
    min_confidence: least("confidence"),
    max_confidence: most("confidence"),
  },
  shipment_loads: {
    shipment_id: ids("shipment_id"),
    camera_id: oneOf("camera_id"),
    detected_at_from: from("detected_at"),
    detected_at_to: until("detected_at"),
    waste_code: holds("waste_codes_detected"),
    matches_contract: flag("matches_contract"),
    min_confidence: least("analysis_confidence"),
    max_confidence: most("analysis_confidence"),
  },
};

export const filtersOf = (kind: Kind): Record<string, z.ZodType> =>
  Object.fromEntries(Object.entries(FILTERS[kind]).map(([name, { schema }]) => [name, schema]));

/** The first records that pass every filter that `values` names. */
export async function matching<K extends Kind>(
  context: ReadContext,
  kind: K,
  values: Record<string, unknown>,
  limit?: number,
): Promise<Listing<K>> {
  const named = Object.entries(FILTERS[kind]).filter(([name]) => values[name] !== undefined);
  const searches = await Promise.all(named.map(([name, { search }]) => search(values[name], context)));
  const conditions = searches.flatMap(({ condition }) => condition ?? []);
  for (let asked = limit && limit + 1; ; asked *= 8) {
    const listing = await context.waste.store.list(kind, conditions, asked);
    const kept = listing.records.filter((record) => searches.every(({ keeps }) => keeps?.(record) ?? true));
    if (limit && kept.length > limit) return { records: kept.slice(0, limit), complete: false };
    if (asked && !listing.complete && listing.records.length === asked) continue;
    return { records: kept, complete: listing.complete && searches.every(({ complete = true }) => complete) };
  }
}
