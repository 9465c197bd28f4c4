import type { FigureSource } from "../../../state/evidence.js";
import { type Measure, type Sheet, type Statistic, statistics, valueAt } from "./sheets.js";

/** A number that the evidence gives, which a figure may be stating. */
export interface Value {
  amount: number;
  unit?: string;
  source: FigureSource;
  /** A difference converts between units without their offset. */
  isDifference?: boolean;
  isComparison?: boolean;
  /** For a comparison: whether the sentence fixes which side is which, so that the sign must agree. */
  directed?: boolean;
  /** The text picks out this number alone, so a bound on it need not be close. */
  certain?: boolean;
  /** The column that it is in, and its place in time. */
  measure?: Measure;
  time?: number;
}

const STATISTIC_NAMES = { sum: "total", mean: "mean", median: "median", min: "minimum", max: "maximum" };
const LISTED_CELLS = 20;

function rowName({ labels, table, all }: Sheet, row: number): string {
  if (all.length === 1 && labels.length === 0) return "";
  const names = labels.slice(0, 2).map(({ index }) => String(table.rows[row]?.[index]).slice(0, 60));
  return ` of row ${names.length > 0 ? `"${names.join(", ")}"` : row + 1}`;
}

export function cellValue(sheet: Sheet, row: number, measure: Measure): Value[] {
  const amount = valueAt(sheet, row, measure.index);
  if (amount === undefined) return [];
  const [table, column] = [sheet.table.id, measure.column.name];
  const source: FigureSource = {
    ...{ kind: "cell", description: `${column}${rowName(sheet, row)}`, table, column, value: amount },
    cells: [{ table, row, column }],
    ...(sheet.table.assumed && { assumed: true }),
  };
  const time = measure.period ?? sheet.times?.[row];
  return [{ amount, unit: measure.unit, source, measure, time, isDifference: measure.column.difference }];
}

/** Nothing when rows that belong in it may have been cut. `listed` says that the text names each of the rows. */
export function statisticValue(
  sheet: Sheet,
  rows: number[],
  measure: Measure,
  operation: Statistic,
  listed = false,
): Value[] {
  if (!sheet.uncut && !listed) return [];
  const amount = statistics(sheet, rows, measure.index)?.[operation];
  if (amount === undefined) return [];
  const [table, column] = [sheet.table.id, measure.column.name];
  const whole = rows.length === sheet.table.row_count;
  const source: FigureSource = {
    kind: whole ? "aggregate" : "derived",
    description: `the ${STATISTIC_NAMES[operation]} of ${column} over ${whole ? "all" : "the named"} ${rows.length} rows`,
    ...{ table, column, operation, value: amount },
    ...(!whole && rows.length <= LISTED_CELLS && { cells: rows.map((row) => ({ table, row, column })) }),
    ...(sheet.table.assumed && { assumed: true }),
  };
  const time = measure.period ?? sheet.times?.[rows[0] ?? 0];
  return [{ amount, unit: measure.unit, source, measure, time, isDifference: measure.column.difference }];
}

const UNSUMMED = /^(?:%|°[CF]|K|ppm|lux)$/;
const UNSUMMED_NAMES = /(?:^|[\W_])(?:avg|average|mean|median|max|min|rate|ratio|rating)(?:$|[\W_])/i;
/** Whether a total could mean anything. That of flows in L/min does, though several rows stand for their mean. */
export const isSummable = ({ column, unit = "" }: Measure): boolean =>
  column.additive ?? !(UNSUMMED.test(unit) || (UNSUMMED_NAMES.test(column.name) && !/_min$/.test(column.name)));

export const isAdditive = (measure: Measure): boolean =>
  measure.column.additive ?? (isSummable(measure) && !measure.unit?.includes("/"));

/** What a set of rows amounts to: its one cell, or the total or mean of several. */
export function valueOver(
  sheet: Sheet,
  rows: number[],
  measure: Measure,
  { mean = false, listed = false } = {},
): Value[] {
  const [row] = rows;
  if (row !== undefined && rows.length === 1) return cellValue(sheet, row, measure);
  return statisticValue(sheet, rows, measure, mean || !isAdditive(measure) ? "mean" : "sum", listed);
}

export function countValue({ table }: Sheet, amount: number, description: string): Value {
  return { amount, source: { kind: "row_count", description, table: table.id, value: amount } };
}

const OPERATIONS = {
  difference: { word: "less", apply: (a: number, b: number) => a - b },
  change: { word: "as a change from", apply: (a: number, b: number) => (100 * (a - b)) / Math.abs(b) },
  share: { word: "as a share of", apply: (a: number, b: number) => (100 * a) / b },
  ratio: { word: "divided by", apply: (a: number, b: number) => a / b },
  sum: { word: "plus", apply: (a: number, b: number) => a + b },
};

export function derive(operation: keyof typeof OPERATIONS, a: Value, b: Value): Value[] {
  const { word, apply } = OPERATIONS[operation];
  const amount = apply(a.amount, b.amount);
  if (!Number.isFinite(amount)) return [];
  const source: FigureSource = {
    ...{ kind: "derived", operation, value: amount, table: a.source.table ?? b.source.table },
    description: `${a.source.description} ${word} ${b.source.description}`,
    cells: [a, b].flatMap(({ source }) => source.cells ?? []),
    ...((a.source.assumed || b.source.assumed) && { assumed: true }),
  };
  const unit = { difference: a.unit, sum: a.unit, change: "%", share: "%", ratio: b.unit ? undefined : a.unit }[
    operation
  ];
  return [
    {
      amount,
      unit,
      source,
      isDifference: operation === "difference",
      isComparison: operation === "difference" || operation === "change",
    },
  ];
}

/** Nothing for fewer than two values. */
export function sumOf([first, ...rest]: Value[]): Value[] {
  if (!first || rest.length === 0) return [];
  return rest.reduce((sums, value) => sums.flatMap((sum) => derive("sum", sum, value)), [first]);
}

export const pairs = (these: Value[], those: Value[]) => these.flatMap((a) => those.map((b): [Value, Value] => [a, b]));
