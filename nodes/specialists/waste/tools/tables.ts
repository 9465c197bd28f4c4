import { z } from "zod";
import { Violation } from "../../../../services/waste/compliance.js";
import type { ReadTool } from "../../../../services/waste/tools/index.js";
import { HELD_BACK, type Output } from "../../../../services/waste/tools/tool.js";
import type { Result } from "../../../../state/specialist.js";
import type { Column, Rows } from "../../../../state/table.js";
import { Kind, NAMES } from "../../../../state/waste.js";
import { fieldsOf, unitOf } from "./fields.js";

type Row = Record<string, unknown>;

const Row = z.record(z.string(), z.unknown());
const RowList = z.array(Row);

const Check = z.object({
  shipment_id: z.string(),
  contract_id: z.string().nullable(),
  compliance_status: z.string(),
  violations: z.array(Violation),
  recommendations: z.array(z.string()),
});

const Report = z.object({
  producers: z.array(
    z.looseObject({
      compliance_rate_percent: z.number().nullable(),
      violations: z.array(Violation.extend({ shipment_id: z.string() })),
    }),
  ),
  shipments_without_producer: z.number(),
});

/** One producer's report lists the shipments with each type of violation as text, in a column of its own. */
export const breachColumn = (type: string): string => `${type}_shipment_ids`;
export const BETWEEN_IDS = ", ";

/** The results that are neither records nor a list of rows. */
const SHAPES: Record<string, (output: Output) => Result> = {
  analytics_contamination_rate({ data }) {
    const { risk_level_distribution, ...totals } = Row.parse(data);
    const levels = Object.entries(Row.parse(risk_level_distribution));
    const counts = Object.fromEntries(levels.map(([level, count]) => [`${level}_risk_contaminants`, count]));
    return { table: tableOf([{ ...totals, ...counts }]) };
  },
  analytics_risk_trends: ({ data }) => ({ table: tableOf(RowList.parse(Row.parse(data).trends), ["date"]) }),
  analytics_waste_distribution(output) {
    const untyped = z.object({ untyped_shipments: z.number() }).parse(output).untyped_shipments;
    const warnings = untyped > 0 ? [`Shipments with no waste type are left out: ${untyped}.`] : [];
    return { table: tableOf(RowList.parse(output.data), ["waste_type"]), warnings };
  },
  shipments_validate_against_contract({ data }) {
    const { violations, recommendations, ...check } = Check.parse(data);
    const found = violations.map(({ type, message }) => ({ violation: type, detail: message }));
    const rows = found.length > 0 ? found : [{ violation: null, detail: null }];
    return {
      table: tableOf(rows.map((row) => ({ ...check, ...row, advice: recommendations.join(" ") || null }))),
      interpretation: `Shipment ${check.shipment_id}, checked against the contract of its producer and facility`,
    };
  },
  producers_get_compliance_report({ data, warning }) {
    const { producers, shipments_without_producer: unowned } = Report.parse(data);
    const ranked = producers.toSorted(
      (a, b) => (a.compliance_rate_percent ?? 101) - (b.compliance_rate_percent ?? 101),
    );
    const rows = ranked.map(({ violations, ...totals }) => {
      const lists = Violation.shape.type.options.flatMap((wanted) => {
        const ids = new Set(violations.filter(({ type }) => type === wanted).map(({ shipment_id }) => shipment_id));
        return ids.size > 0 ? [[breachColumn(wanted), [...ids].join(BETWEEN_IDS)]] : [];
      });
      return ranked.length === 1 ? { ...totals, ...Object.fromEntries(lists) } : totals;
    });
    const warnings = unowned > 0 ? [`Shipments that name no producer are left out: ${unowned}.`] : [];
    // With no list of violations in the table, a cut in that list takes nothing from it.
    const whole = ranked.length > 1 && warning !== HELD_BACK;
    return { table: tableOf(rows, ["producer_id"]), warnings, ...(whole && { complete: true }) };
  },
};

export function resultOf({ name, kind }: ReadTool, output: Output): Result {
  const own = SHAPES[name]?.(output) ?? { table: recordsOf(output.data, kind) };
  const complete = own.complete ?? output.complete ?? true;
  const warnings = [...(own.warnings ?? []), ...(!complete && output.warning ? [output.warning] : [])];
  return { ...own, complete, warnings };
}

/** A record that comes with related ones gives a row for each, whose `record` says of what kind it is. */
function recordsOf(data: unknown, kind?: Kind): Rows {
  const names = kind ? ["id", ...fieldsOf(kind).map(({ name }) => name)] : [];
  if (Array.isArray(data) || !kind) return tableOf(RowList.parse(data), names);
  const whole = Row.parse(data);
  const related = Object.entries(whole).flatMap(([key, value]) => {
    const of = !names.includes(key) && typeof value === "object" && kindIn(key);
    return of ? [{ of, records: RowList.parse([value ?? []].flat()) }] : [];
  });
  if (related.length === 0) return tableOf([whole], names);
  const own = "id" in whole ? [Object.fromEntries(names.map((name) => [name, whole[name]]))] : [];
  const parts = [{ of: kind, records: own }, ...related];
  return tableOf(parts.flatMap(({ of, records }) => records.map((record) => ({ record: NAMES[of].label, ...record }))));
}

const kindIn = (key: string) =>
  Kind.options.find((kind) => key.split("_").some((word) => word === kind || word === NAMES[kind].label));

/** The columns are `first`, and then every other field of any row. */
export function tableOf(records: Row[], first: string[] = []): Rows {
  const names = [...new Set([...first, ...records.flatMap(Object.keys)])];
  const columns = names.map((name): Column => {
    const unit = unitOf(name);
    const spare = name.endsWith("_id") && names.includes(name.replace(/id$/, "name"));
    return { name, ...(unit && { unit }), ...(spare && { spare }), ...(name === "date" && { role: "time" }) };
  });
  return { columns, rows: records.map((record) => names.map((name) => record[name] ?? null)) };
}
