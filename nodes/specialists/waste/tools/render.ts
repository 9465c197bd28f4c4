import { columnIndex, valueAt } from "../../../../services/text/cells.js";
import { name, rowCount, series } from "../../../../services/text/prose.js";
import { totalOf } from "../../../../services/text/tallies.js";
import { capitalize } from "../../../../services/text/words.js";
import type { Prose } from "../../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../../state/specialist.js";
import type { Table } from "../../../../state/table.js";
import { Kind, NAMES } from "../../../../state/waste.js";
import { wordsAt } from "./cells.js";
import { labelOf } from "./fields.js";
import { renderCheck, renderReport } from "./render-compliance.js";

/** The fields that say most about a record. */
const HEADLINES: Record<Kind, string[]> = {
  shipments: ["status", "date", "weight_kg", "waste_type", "carrier", "has_contaminants"],
  facilities: ["name", "location", "type", "capacity_tons", "current_load_tons"],
  waste_producers: ["name", "location", "type"],
  contracts: ["status", "start_date", "end_date", "max_weight_kg", "waste_types_declared"],
  inspections: ["status", "date", "inspector"],
  contaminants: ["type", "concentration_ppm", "risk_level"],
  shipment_compositions: ["waste_code", "waste_description", "percentage", "weight_kg"],
  shipment_loads: ["total_weight_kg", "waste_codes_detected", "matches_contract"],
};

/** Words the results of the waste tools. Queries, and tools that give plain rows, are left to others. */
export function renderTool({ tool, params, table }: StepResult, { items }: RenderContext): Prose[] | undefined {
  if (!table) return undefined;
  if (tool === "shipments_validate_against_contract") return renderCheck(table);
  if (tool === "producers_get_compliance_report") return renderReport(table, params, items);
  if (tool === "database_reset") return [["Deleted all ", totalOf(table, "records_deleted"), " waste records."]];
  if (/_(create|update|delete)$/.test(tool)) return renderChanges(table, items);
  const kind = Kind.options.find((kind) => tool.startsWith(`${kind}_`));
  if (!kind) return undefined;
  if (tool.endsWith("_list")) return [listed(table, kind, items)];
  return columnIndex(table, "record") < 0 ? described(table, kind) : withRelated(table, items);
}

const idAt = (table: Table, row: number) => name(String(valueAt(table, row, "id")));

function facts(table: Table, row: number, fields: string[]): Prose[] {
  const given = fields.filter((field) => String(valueAt(table, row, field) ?? "") !== "");
  return given.map((field, at) => [at ? ", " : "", name(labelOf(field)), " ", wordsAt(table, row, field)]);
}

const brief = (table: Table, row: number, kind: Kind): Prose => [
  idAt(table, row),
  " (",
  facts(table, row, HEADLINES[kind]),
  ")",
];

function described(table: Table, kind: Kind): Prose[] {
  const others = table.columns
    .map((column) => column.name)
    .filter((field) => !["id", "record", ...HEADLINES[kind]].includes(field));
  const more = facts(table, 0, others);
  const first = [capitalize(NAMES[kind].label), " ", idAt(table, 0), ": ", facts(table, 0, HEADLINES[kind]), "."];
  return more.length > 0 ? [first, ["Also: ", more, "."]] : [first];
}

function listed(table: Table, kind: Kind, items: number): Prose {
  const noun = `${NAMES[kind].label} record${table.row_count === 1 ? "" : "s"}`;
  if (table.row_count === 0) return `No ${noun}.`;
  const shown = table.rows.slice(0, items).map((_, row) => brief(table, row, kind));
  const lead = table.complete === false ? "The first " : "";
  return [
    lead,
    rowCount(table),
    ` ${noun}`,
    shown.length < table.row_count ? ", starting with " : ": ",
    series(shown),
    ".",
  ];
}

function withRelated(table: Table, items: number): Prose[] {
  const rowsOf = (kind: Kind) =>
    table.rows.flatMap((_, row) => (valueAt(table, row, "record") === NAMES[kind].label ? row : []));
  const related = Kind.options.flatMap((kind) => {
    const rows = rowsOf(kind);
    if (rows[0] === 0) return [];
    const shown = rows.slice(0, items).map((row) => brief(table, row, kind));
    const lead =
      rows.length === 1
        ? `Its ${NAMES[kind].label} is `
        : `Its ${NAMES[kind].label} records ${shown.length < rows.length ? "include" : "are"} `;
    return rows.length > 0 ? [[lead, series(shown), "."]] : [];
  });
  const own = Kind.options
    .filter((kind) => rowsOf(kind)[0] === 0)
    .flatMap((kind) => described(table, kind).slice(0, 1));
  return [...own, ...related];
}

function renderChanges(table: Table, items: number): Prose[] {
  const [change, record] = ["change", "record"].map((column) => String(valueAt(table, 0, column)));
  const fields = table.columns.flatMap((column) => /^old_(.+)/.exec(column.name)?.[1] ?? []);
  const news = (row: number) =>
    fields
      .filter((field) => valueAt(table, row, field) !== null || valueAt(table, row, `old_${field}`) !== null)
      .map((field) => [
        name(labelOf(field)),
        " is now ",
        wordsAt(table, row, field),
        " (was ",
        wordsAt(table, row, `old_${field}`),
        ")",
      ]);
  const done = capitalize(change ?? "");
  if (table.row_count === 1)
    return [[`${done} ${record} `, idAt(table, 0), fields.length > 0 ? [": its ", series(news(0))] : "", "."]];
  const rows = table.rows.slice(0, items).map((_, row) => row);
  const ids = [rows.length < table.row_count ? ", starting with " : ": ", series(rows.map((row) => idAt(table, row)))];
  const each = fields.length > 0 ? rows.map((row) => ["For ", idAt(table, row), ", the ", series(news(row)), "."]) : [];
  return [[`${done} `, rowCount(table), ` ${record} records`, ids, "."], ...each];
}
