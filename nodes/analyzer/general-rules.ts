import { cell, columnLabel, figure, isMeasure, name, rowLabel } from "../../services/text/prose.js";
import { capitalize } from "../../services/text/words.js";
import type { FigureSource } from "../../state/evidence.js";
import type { Finding, InsightRule } from "../../state/specialist.js";
import type { Column, Table } from "../../state/table.js";

interface Series {
  column: Column;
  index: number;
  points: { row: number; value: number }[];
  total: number;
  mean: number;
  deviation: number;
}

/** The table's first measure, which is the one that was asked for. */
function seriesOf(table: Table, fewestRows: number): Series | undefined {
  const index = table.columns.findIndex((_, index) => isMeasure(table, index));
  const column = table.columns[index];
  const points = table.rows.flatMap((cells, row) => {
    const value = cells[index];
    return typeof value === "number" ? [{ row, value }] : [];
  });
  if (!column || points.length < fewestRows) return undefined;
  const total = points.reduce((sum, { value }) => sum + value, 0);
  const mean = total / points.length;
  const deviation = Math.sqrt(points.reduce((sum, { value }) => sum + (value - mean) ** 2, 0) / points.length);
  return { column, index, points, total, mean, deviation };
}

function timeIndex(table: Table): number {
  const isTime = (column: Column, index: number) =>
    column.role ? column.role === "time" : /^\d{4}-(\d\d|Q\d)/.test(String(table.rows[0]?.[index]));
  return table.columns.findIndex(isTime);
}

const dominantGroup: InsightRule = ({ table }) => {
  const series = seriesOf(table, 3);
  if (!series?.column.additive || series.total <= 0 || series.points.some(({ value }) => value < 0)) return [];
  const { row, value } = series.points.reduce((a, b) => (b.value > a.value ? b : a));
  const [label, share] = [rowLabel(table, row), value / series.total];
  // Half of a total is remarkable among many groups, and ordinary among three.
  if (!label || share < Math.max(0.45, 2 / series.points.length)) return [];
  const source: FigureSource = {
    kind: "derived",
    operation: "share",
    description: `${series.column.name} of "${label}" as a share of the column's total`,
    table: table.id,
    cells: [{ table: table.id, row, column: series.column.name }],
  };
  const text = [name(label), " alone makes up ", figure(100 * share, source, "%"), " of the total of these rows."];
  return [
    { kind: "insight", type: "dominant_group", text, confidence: Math.min(1, 0.5 + share / 2), entities: [label] },
  ];
};

const outlier: InsightRule = ({ table }, { outlierThreshold }) => {
  const series = seriesOf(table, 6);
  if (!series || series.deviation === 0 || table.complete === false) return [];
  const { column, index, points, mean, deviation } = series;
  const { row, value } = points.reduce((a, b) => (Math.abs(b.value - mean) > Math.abs(a.value - mean) ? b : a));
  const z = Math.abs(value - mean) / deviation;
  if (z <= outlierThreshold) return [];
  // One less the number of such values that chance alone would give, so that long tables do not always have one.
  const confidence = Math.max(0, 1 - (points.length * Math.sqrt(2 / Math.PI) * Math.exp(-(z ** 2) / 2)) / z);
  const label = rowLabel(table, row);
  const description = `mean of ${column.name}`;
  const source: FigureSource = {
    kind: "aggregate",
    operation: "mean",
    description,
    table: table.id,
    column: column.name,
  };
  const text = [
    label ? name(label) : "A row",
    [" stands out: its ", name(columnLabel(column)), " is ", cell(table, row, index)],
    [", against an average of ", figure(mean, source, column.unit), " for these rows."],
  ];
  const severity = z > 2 * outlierThreshold ? "high" : "medium";
  return [{ kind: "anomaly", type: "outlier", text, confidence, severity, entities: label ? [label] : [] }];
};

const trend: InsightRule = ({ table }): Finding[] => {
  const series = seriesOf(table, 5);
  const time = timeIndex(table);
  if (!series || series.deviation === 0 || time < 0) return [];
  const when = ({ row }: { row: number }) => String(table.rows[row]?.[time]);
  const count = series.points.length;
  if (new Set(series.points.map(when)).size < count) return [];
  const ordered = series.points.toSorted((a, b) => (when(a) < when(b) ? -1 : 1));
  const covariance =
    ordered.reduce((sum, { value }, x) => sum + (x - (count - 1) / 2) * (value - series.mean), 0) / count;
  const correlation = covariance / (series.deviation * Math.sqrt((count ** 2 - 1) / 12));
  const subject = name(capitalize(columnLabel(series.column)));
  const isSteady = ordered.every(({ value }, x) => (value - (ordered[x - 1]?.value ?? value)) * correlation >= 0);
  const manner = isSteady ? " steadily over this time." : " on the whole over this time, with ups and downs.";
  const text = [subject, correlation > 0 ? " rises" : " falls", manner];
  return [{ kind: "insight", type: "trend", text, confidence: Math.min(1, correlation ** 2) }];
};

/** They hold for any table. Of two findings about one row, the earlier rule's is kept. */
export const GENERAL_RULES: InsightRule[] = [dominantGroup, outlier, trend];
