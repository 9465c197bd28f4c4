import { z } from "zod";
import type { Link } from "../../../../state/catalogue.js";
import type { TableDescription } from "../../../../state/source.js";
import { type Kind, NAMES, RECORDS, REFERENCES } from "../../../../state/waste.js";

/** `from` is SQL over the record's fields, where the column is not simply the field of its name. */
export type Column = TableDescription["columns"][number] & { from?: string; derived?: true };
type More = Partial<Column>;

const text =
  (role: Column["role"], usual: More = {}) =>
  (name: string, more: More = {}): Column => ({ name, type: "text", role, ...usual, ...more });
const [key, label, category] = [text("key"), text("label"), text("category")];
const note = text("text", { onlyWith: "column" });
const grade = text("category", { onlyWith: "column" });
const list = text("category", { onlyWith: "column", list: true });
const flag = (name: string, more: More = {}): Column => ({ name, type: "boolean", role: "flag", ...more });
const time = (name: string, more: More = {}): Column => ({ name, type: "timestamp", role: "time", ...more });
const number =
  (additive: boolean) =>
  (name: string, unit?: string, more: More = {}): Column => ({
    name,
    type: "number",
    role: "measure",
    additive,
    unit,
    ...more,
  });
const [amount, level] = [number(true), number(false)];

/** The columns of each kind's table. Those that are `derived` rest on other records, and are set by `derive`. */
export const COLUMNS: Record<Kind, Column[]> = {
  facilities: [
    key("id"),
    label("name"),
    category("location"),
    category("type"),
    amount("capacity_tons", "t", { label: "capacity" }),
    amount("current_load_tons", "t", { label: "current load" }),
    // Rounded, so that a load of exactly the threshold is not above it.
    level("utilisation_percent", "%", {
      label: "capacity used",
      from: "round(100 * current_load_tons::DOUBLE / nullif(capacity_tons::DOUBLE, 0), 9)",
    }),
    amount("free_capacity_tons", "t", {
      label: "free capacity",
      from: "round(capacity_tons::DOUBLE - current_load_tons::DOUBLE, 9)",
    }),
    list("accepted_waste_types"),
    list("rejected_waste_types", { label: "refused waste types" }),
    note("contact_email"),
    note("contact_phone"),
    note("operating_hours"),
    level("lat", undefined, { from: "coordinates->>'lat'" }),
    level("lon", undefined, { from: "coordinates->>'lon'" }),
  ],
  waste_producers: [
    key("id"),
    label("name"),
    category("type"),
    category("location", { onlyWith: "table" }),
    note("contact_email"),
    note("contact_phone"),
    key("license_number"),
    amount("active_contracts", undefined, { counts: true, derived: true }),
  ],
  contracts: [
    key("id"),
    key("producer_id"),
    key("facility_id"),
    list("waste_types_declared", { label: "declared codes" }),
    time("start_date"),
    time("end_date"),
    level("max_weight_kg", "kg", { label: "weight limit" }),
    category("status"),
    note("terms"),
  ],
  shipments: [
    key("id"),
    key("facility_id"),
    key("producer_id"),
    time("date"),
    category("status"),
    amount("weight_kg", "kg"),
    flag("has_contaminants", { label: "contaminated" }),
    category("waste_type"),
    category("carrier"),
    category("origin", { onlyWith: "column" }),
    category("destination", { onlyWith: "column" }),
    category("waste_code"),
    note("composition_notes"),
    key("contract_id", { derived: true }),
    flag("overweight", { derived: true }),
    flag("undeclared", { derived: true }),
    flag("lapsed", { derived: true }),
    category("compliance", {
      derived: true,
      label: "compliance status",
      values: ["compliant", "non-compliant", "unverified", "uncovered"],
    }),
  ],
  contaminants: [
    key("id"),
    key("shipment_id"),
    key("facility_id", { derived: true }),
    category("type"),
    level("concentration_ppm", "ppm"),
    category("risk_level"),
    time("detected_at"),
    category("waste_item_detected", { label: "item" }),
    grade("explosive_level"),
    grade("so2_level", { header: "SO2 level" }),
    grade("hcl_level", { header: "HCl level", label: "HCl level" }),
    level("estimated_size"),
    note("notes"),
    note("analysis_notes"),
  ],
  inspections: [
    key("id"),
    key("shipment_id"),
    key("facility_id"),
    time("date"),
    category("status"),
    category("inspector"),
    category("inspection_type"),
    amount("duration_minutes", "min"),
    flag("passed"),
    flag("follow_up_required"),
    grade("risk_assessment"),
    list("contaminants_detected", { label: "findings" }),
    note("notes"),
    note("photos", { from: "array_to_string(photos::JSON::VARCHAR[], ' ')" }),
  ],
  shipment_compositions: [
    key("id"),
    key("shipment_id"),
    category("waste_code"),
    category("waste_description"),
    level("percentage", "%"),
    amount("weight_kg", "kg"),
    category("detected_by", { label: "detection method" }),
    level("confidence"),
  ],
  shipment_loads: [
    key("id"),
    key("shipment_id"),
    time("detected_at"),
    category("camera_id"),
    list("waste_codes_detected", { label: "detected codes" }),
    amount("total_weight_kg", "kg", { label: "scanned weight" }),
    level("analysis_confidence"),
    flag("matches_contract"),
    note("image_url"),
  ],
};

const TARGETS = new Map<string, Kind>([...Object.entries(REFERENCES), ["contract_id", "contracts"]]);

/** The values that a field may have, if its schema lists them. */
function choicesOf(kind: Kind, name: string): string[] | undefined {
  const shape: Record<string, z.ZodType> = RECORDS[kind].shape;
  const field = shape[name] instanceof z.ZodOptional ? shape[name].unwrap() : shape[name];
  return field instanceof z.ZodEnum ? field.options.map(String) : undefined;
}

/** `timed` names the columns in which some cell has a time of day. The others hold dates. */
export function describeTable(kind: Kind, timed: string[], scanned: boolean): TableDescription {
  const columns = COLUMNS[kind].map(({ from, derived, ...column }) => ({
    values: choicesOf(kind, column.name),
    ...column,
    type: column.type === "timestamp" && !timed.includes(column.name) ? "date" : column.type,
  }));
  return {
    name: kind,
    label: NAMES[kind].label,
    // Where no load has been scanned, "loads" is the everyday word for shipments.
    synonyms: kind === "shipments" && !scanned ? ["load", "waste load"] : [],
    columns,
    main: kind === "shipments",
    key: ["id"],
    labelColumns: columns.filter(({ role }) => role === "label").map(({ name }) => name),
    dateColumn: columns.find(({ role }) => role === "time")?.name,
    links: columns.flatMap(({ name }): Link[] => {
      const table = TARGETS.get(name);
      return table ? [{ columns: [name], table, targets: ["id"] }] : [];
    }),
  };
}
