import { z } from "zod";
import { type Kind, RECORDS } from "../../../state/waste.js";
import type { Waste } from "../contract.js";
import { dayAfter } from "../days.js";
import type { Condition, Listing } from "../store.js";

/** One parameter of a list. */
interface Filter {
  schema: z.ZodType;
  /** A record must meet one of them. */
  conditions(value: unknown): Condition[];
}

function filter<Value>(schema: z.ZodType<Value>, about: string, conditions: (value: Value) => Condition[]): Filter {
  return { schema: schema.optional().describe(about), conditions: (value) => conditions(schema.parse(value)) };
}

const Text = z.string().trim().min(1);
export const Moment = RECORDS.shipments.shape.date;

function several(one: z.ZodType<string>) {
  const expected = one instanceof z.ZodEnum ? `one of ${one.options.join(", ")}` : "text";
  return z.union([one, z.array(one).max(10_000)], { error: `Expected ${expected}, or a list of such values` });
}

const oneOf = (field: string, one: z.ZodType<string> = Text) =>
  filter(several(one), "One value, or any of a list", (value) => [{ field, test: "in", values: [value].flat() }]);

const ids = (field: string) =>
  filter(several(Text), `Any of these values of ${field}, as a list or with commas between them`, (value) => [
    { field, test: "in", values: Array.isArray(value) ? value : value.split(",").map((id) => id.trim()) },
  ]);

const holds = (field: string) =>
  filter(several(Text), `${field} holds this, or any of a list`, (value) => [
    { field, test: "has", values: [value].flat() },
  ]);

const contains = (field: string) =>
  filter(several(Text), `${field} contains this plain text, or any of a list`, (value) =>
    [value].flat().map((text) => ({ field, test: "contains", text })),
  );

const flag = (field: string) =>
  filter(z.boolean(), `The value of ${field}`, (value) => [{ field, test: "in", values: [value] }]);

const least = (field: string) => filter(z.number(), `The least ${field}`, (value) => [{ field, test: "min", value }]);
const most = (field: string) => filter(z.number(), `The greatest ${field}`, (value) => [{ field, test: "max", value }]);

const from = (field: string) =>
  filter(Moment, `${field} is on or after this ISO date`, (value) => [{ field, test: "min", value }]);

/** A day includes all its times. The last day of the calendar has no day after it. */
const until = (field: string) =>
  filter(Moment, `${field} is on or before this ISO date`, (value) => [
    value.includes("T") || value === "9999-12-31"
      ? { field, test: "max", value }
      : { field, test: "below", value: dayAfter(value) },
  ]);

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
    facility_id: ids("facility_id"),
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
    has_risk_contaminants: filter(z.boolean(), "Whether contaminants_detected names any", (value) => [
      { field: "contaminants_detected", test: "filled", value },
    ]),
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

/** The records that pass every filter that `values` names. */
export async function matching<K extends Kind>(
  { store }: Waste,
  kind: K,
  values: Record<string, unknown>,
  limit?: number,
): Promise<Listing<K>> {
  let searches: Condition[][] = [[]];
  for (const [name, { conditions }] of Object.entries(FILTERS[kind])) {
    if (values[name] === undefined) continue;
    searches = conditions(values[name]).flatMap((condition) => searches.map((search) => [...search, condition]));
  }
  const found = new Map<string, Listing<K>["records"][number]>();
  let complete = true;
  for (const search of searches) {
    const listing = await store.list(kind, search, limit);
    for (const record of listing.records) found.set(record.id, record);
    complete &&= listing.complete;
  }
  const records = [...found.values()].slice(0, limit);
  return { records, complete: complete && records.length === found.size };
}
