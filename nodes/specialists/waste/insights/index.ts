import { valueAt } from "../../../../services/text/cells.js";
import type { EntityLink } from "../../../../state/answer.js";
import type { Settings } from "../../../../state/settings.js";
import type { InsightRule } from "../../../../state/specialist.js";
import type { Table } from "../../../../state/table.js";
import { Kind } from "../../../../state/waste.js";
import { nameOf } from "./finders.js";
import { rulesFor } from "./rules.js";

const MOST_ENTITIES = 20;

/** Judges lists of waste records. Grouped and summed results are left to the general rules. */
export function wasteInsights(settings: Settings): InsightRule {
  const rules = rulesFor(settings);
  return ({ tool, params, table }, { outlierThreshold }) => {
    const kind = Kind.safeParse(params.table ?? /^(.+)_list$/.exec(tool)?.[1]).data;
    if (!kind || params.measures || params.groupBy) return undefined;
    // Shares of a list that was cut short, or of its top few, would describe nothing.
    const isWhole = table.complete !== false && (tool !== "query" || params.limit === undefined);
    if (!isWhole || table.row_count === 0 || !table.columns.some(({ name }) => name === "id")) return [];
    // Nor would those of one shipment's few inspections or loads.
    if (params.shipment_id) return [];
    const request = JSON.stringify(params.filters ?? params);
    const listed = { table, outlierThreshold, chosenBy: (column: string) => request.includes(`${column}"`) };
    return (rules[kind] ?? []).flatMap(({ find, ...rule }) => {
      const found = find(listed);
      const rows = found?.rows.slice(0, MOST_ENTITIES) ?? [];
      const [entities, links] = [
        rows.map((row) => nameOf(table, row)),
        rows.flatMap((row) => linksOf(kind, table, row)),
      ];
      return found ? { ...rule, text: found.text, entities, links } : [];
    });
  };
}

function linksOf(kind: Kind, table: Table, row: number): EntityLink[] {
  const value = (column: string) => valueAt(table, row, column);
  const link = (type: string, column: string, strength: EntityLink["strength"]): EntityLink[] => {
    const to = value(column);
    return typeof to === "string" ? [{ from: nameOf(table, row), type, to, strength }] : [];
  };
  if (kind === "shipments") {
    const signs = Number(value("has_contaminants") === true) + Number(Number(value("weight_kg")) > 5000);
    return link("destined_for", "facility_id", signs === 2 ? "high" : signs === 1 ? "medium" : "low");
  }
  const ppm = Number(value("concentration_ppm"));
  const level = value("risk_level") ?? (ppm > 100 ? "high" : ppm > 50 ? "medium" : "low");
  return link("belongs_to", "shipment_id", level === "medium" || level === "low" ? level : "high");
}
