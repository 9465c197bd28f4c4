import { cell, columnLabel, isMeasure, name, rowCount, rowLabel, series } from "../../../../services/text/prose.js";
import { totalOf } from "../../../../services/text/tallies.js";
import type { Prose } from "../../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../../state/specialist.js";
import type { Table } from "../../../../state/table.js";
import { GRAIN_NAMES } from "./clock.js";
import { COVERED } from "./timeline.js";

const MOST_MEASURES = 4;

const STRENGTHS: [least: number, word: string][] = [
  [0.7, "strong"],
  [0.4, "moderate"],
  [0, "weak"],
];

export function renderSeries(
  { tool, table }: Pick<StepResult, "tool" | "table">,
  { items }: RenderContext,
): Prose[] | undefined {
  if (!table?.row_count) return undefined;
  if (tool === "fit") return fitted(table);
  const measures = [...table.columns.entries()]
    .filter(([index, column]) => isMeasure(table, index) && column.name !== COVERED.name)
    .slice(0, MOST_MEASURES)
    .map(([index, column]) => ({ index, label: name(columnLabel(column)), column }));
  const [first] = measures;
  if (!first) return undefined;
  const value = (row: number, index: number) =>
    table.rows[row]?.[index] === null ? "missing" : cell(table, row, index);
  if (table.row_count === 1) {
    const label = rowLabel(table, 0);
    const facts = measures.map(({ index, label }, at) => [at > 0 ? "the " : "", label, " is ", value(0, index)]);
    return [[label ? ["For ", name(label), ", the "] : "The ", series(facts), "."]];
  }
  const ranges = measures.map(({ index, label, column }): Prose => {
    const rows = [...table.rows.keys()].filter((row) => typeof table.rows[row]?.[index] === "number");
    const at = (row: number) => Number(table.rows[row]?.[index]);
    const placed = (row: number) => [
      cell(table, row, index),
      rowLabel(table, row) && [" (", name(rowLabel(table, row)), ")"],
    ];
    const [least, most] = [-1, 1].map((sign) =>
      rows.reduce((a, b) => (sign * (at(b) - at(a)) > 0 ? b : a), rows[0] ?? 0),
    );
    const total = column.additive ? [" totals ", totalOf(table, column.name), ", and"] : "";
    const grain = GRAIN_NAMES.find((each) => each === table.columns[0]?.name);
    if (at(least ?? 0) === at(most ?? 0))
      return [
        "The ",
        label,
        total,
        " is ",
        cell(table, least ?? 0, index),
        grain ? ` for each ${grain}.` : " throughout.",
      ];
    return ["The ", label, total, " ranges from ", placed(least ?? 0), " to ", placed(most ?? 0), "."];
  });
  if (tool === "align") return [["The series have ", rowCount(table), " intervals in common."], ...ranges];
  if (table.row_count > items || !rowLabel(table, 0)) return ranges;
  const each = table.rows.map((_, row) => [name(rowLabel(table, row)), ": ", value(row, first.index)]);
  return [ranges[0] ?? "", [each.map((item, row) => [row > 0 ? "; " : "", item]), "."], ...ranges.slice(1)];
}

function fitted(table: Table): Prose[] {
  const [correlation, slope, intercept, squared, pairs] = table.columns.map((_, index) => cell(table, 0, index));
  const r = Number(table.rows[0]?.[0]);
  const strength = STRENGTHS.find(([least]) => Math.abs(r) >= least)?.[1];
  const kind = r === 0 ? "" : `, which is ${strength} and ${r > 0 ? "positive" : "negative"}`;
  return [
    ["The correlation is ", correlation ?? "", " over ", pairs ?? "", ` pairs${kind}.`],
    [
      "The line ",
      name(table.query ?? ""),
      " has a slope of ",
      slope ?? "",
      " and an intercept of ",
      intercept ?? "",
      ".",
    ],
    ["Its ", name("r²"), " is ", squared ?? "", "."],
  ];
}
