import { capitalize, wordsOf } from "../../../services/text/words.js";
import { readUnit } from "../../../services/units/spellings.js";
import type { Column, Table } from "../../../state/table.js";
import { type DateParts, readDate, timeOrder } from "./dates.js";
import { keysOf } from "./words.js";

export interface Measure {
  index: number;
  column: Column;
  unit?: string;
  /** The keys of its name, then of each synonym. */
  names: string[][];
  keys: Set<string>;
  /** Where it stands among columns that hold one measure for different periods. */
  period?: number;
  /** The date in its name. */
  date?: DateParts;
}

export interface Label {
  index: number;
  keys: string[];
  rowsOf: Map<string, number[]>;
  /** Present when the values are dates. */
  dates?: Map<string, DateParts>;
}

/** A table, indexed once for all the figures of a text. */
export interface Sheet {
  table: Table;
  uncut: boolean;
  measures: Measure[];
  labels: Label[];
  all: number[];
  /** Each row's place in time, when a label is a date. */
  times?: number[];
  dates: DateParts[];
  /** Row sets and statistics, so that many figures do not mean many passes over the rows. */
  selections: Map<string, number[]>;
  periods: WeakMap<number[], number[][]>;
  rankings: WeakMap<number[], Map<number, number[]>>;
  statistics: WeakMap<number[], Map<number, Statistics | undefined>>;
}

export type Statistic = "sum" | "mean" | "median" | "min" | "max";
type Statistics = Record<Statistic, number>;

export function valueAt({ table }: Pick<Sheet, "table">, row: number, column: number): number | undefined {
  const cell = table.rows[row]?.[column];
  const value = typeof cell === "string" && /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(cell) ? Number(cell) : cell;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

const NAMES_ROWS = /(?:^| )(?:id|year|code|zip)$|^(?:month|quarter|week|day|hour|room|floor)$/;
const EARLIER = /\b(?:previous|prev|prior|before|last|old|baseline|start|opening)\b/;
const LATER = /\b(?:current|after|this|new|end|closing)\b/;

function isMeasure(table: Table, column: Column, index: number): boolean {
  if (column.role) return column.role === "measure";
  const first = table.rows.findIndex((row) => row[index] !== null && row[index] !== undefined);
  if (first < 0) return true;
  const namesRows = !column.unit && table.columns.length > 1 && NAMES_ROWS.test(wordsOf(column.name).join(" "));
  return (
    valueAt({ table }, first, index) !== undefined && !(namesRows && !/\bper\b/.test(wordsOf(column.name).join(" ")))
  );
}

function measureOf(column: Column, index: number): Measure {
  const words = wordsOf(column.name);
  const last = words.at(-1) ?? "";
  const suffix = last.length > 1 && last !== "min" && !words.includes("per") ? readUnit(last) : undefined;
  const dates = words.flatMap((word) => readDate(capitalize(word)) ?? []);
  const dateKeys = words.filter((word) => readDate(capitalize(word))).flatMap(keysOf);
  // A name is matched both as split at its capitals and as written, and a date in it is matched as a date.
  const written = [column.name, ...(column.synonyms ?? [])];
  const names = [...new Set([...written, ...written.map((name) => name.toLowerCase())])]
    .map((name) => keysOf(name).filter((key) => !dateKeys.includes(key)))
    .filter((keys) => keys.length > 0);

  const relative = EARLIER.test(words.join(" ")) ? -1 : LATER.test(words.join(" ")) ? 1 : undefined;
  const date: DateParts | undefined = dates.length > 0 ? Object.assign({}, ...dates) : undefined;
  const period = date ? timeOrder(date) : relative;
  const unit = column.unit ? (readUnit(column.unit)?.symbol ?? column.unit) : suffix?.symbol;
  return { index, column, unit, names, keys: new Set(names.flat()), period, date };
}

function labelOf(table: Table, column: Column, index: number): Label {
  const rowsOf = new Map<string, number[]>();
  table.rows.forEach((row, position) => {
    const cell = row[index];
    if (cell === undefined || typeof cell === "object") return;
    const rows = rowsOf.get(String(cell));
    if (rows) rows.push(position);
    else rowsOf.set(String(cell), [position]);
  });
  const keys = [column.name, ...(column.synonyms ?? [])].flatMap(keysOf);
  const dates = new Map<string, DateParts>();
  for (const value of rowsOf.keys()) {
    const parts = readNumberedPeriod(column.name, value) ?? readDate(value);
    if (!parts) return { index, keys, rowsOf };
    dates.set(value, parts);
  }
  return { index, keys, rowsOf, dates: dates.size > 0 ? dates : undefined };
}

function readNumberedPeriod(name: string, value: string): DateParts | undefined {
  if (!/^\d\d?$/.test(value)) return undefined;
  if (/^hour/i.test(name)) return { minute: Number(value) * 60 };
  if (/^month/i.test(name)) return { month: Number(value) };
  return /^quarter/i.test(name) ? { quarter: Number(value) } : undefined;
}

export function sheetOf(table: Table): Sheet {
  const measures: Measure[] = [];
  const labels: Label[] = [];
  table.columns.forEach((column, index) => {
    if (isMeasure(table, column, index)) measures.push(measureOf(column, index));
    else labels.push(labelOf(table, column, index));
  });
  // Beside `previous_sales`, `sales` is the later period.
  for (const measure of measures) {
    const precedes = ({ period, unit, keys }: Measure) =>
      period === -1 && unit === measure.unit && measure.names[0]?.every((key) => keys.has(key));
    if (measure.period === undefined && measures.some(precedes)) measure.period = 1;
  }
  const all = table.rows.map((_, row) => row);
  const dated = labels.filter((label) => label.dates);
  // A date may be spread over columns. Where two columns give the same part, the first one counts.
  const dateOf = (cells: unknown[]): DateParts =>
    Object.assign({}, ...dated.map(({ dates, index }) => dates?.get(String(cells[index]))).reverse());
  const dates = dated.length > 0 ? table.rows.map(dateOf) : [];
  const ordered = table.columns.some((column) => column.role === "time");
  const times = dated.length > 0 ? dates.map(timeOrder) : ordered ? all : undefined;
  const uncut = table.rows.length === table.row_count && table.complete !== false;
  return {
    table,
    uncut,
    measures,
    labels,
    all,
    times,
    dates,
    selections: new Map(),
    periods: new WeakMap(),
    rankings: new WeakMap(),
    statistics: new WeakMap(),
  };
}

export function selection(sheet: Sheet, key: string, select: () => number[]): number[] {
  const rows = sheet.selections.get(key) ?? select();
  sheet.selections.set(key, rows);
  return rows;
}

/** Of the cells that hold a number. Undefined when none does. */
export function statistics(sheet: Sheet, rows: number[], column: number): Statistics | undefined {
  const known = sheet.statistics.get(rows) ?? new Map<number, Statistics | undefined>();
  sheet.statistics.set(rows, known);
  if (known.has(column)) return known.get(column);
  const values = new Float64Array(
    rows.map((row) => valueAt(sheet, row, column)).filter((value) => value !== undefined),
  ).sort();
  const at = (position: number) => values[Math.floor(position)] ?? 0;
  const count = values.length;
  const sum = values.reduce((total, value) => total + value, 0);
  const median = (at((count - 1) / 2) + at(count / 2)) / 2;
  known.set(column, count > 0 ? { sum, mean: sum / count, median, min: at(0), max: at(count - 1) } : undefined);
  return known.get(column);
}

/** The rows whose cell holds a number, from the greatest to the least. */
export function ranked(sheet: Sheet, rows: number[], column: number): number[] {
  const known = sheet.rankings.get(rows) ?? new Map<number, number[]>();
  sheet.rankings.set(rows, known);
  const value = (row: number) => valueAt(sheet, row, column);
  const order =
    known.get(column) ??
    rows.filter((row) => value(row) !== undefined).sort((a, b) => (value(b) ?? 0) - (value(a) ?? 0));
  known.set(column, order);
  return order;
}
