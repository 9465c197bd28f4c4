import type { Column, Table } from "../../state/table.js";
import { columnLabel, isMeasure } from "../text/prose.js";

/** A table as something to draw. Every list has one entry for each row. */
export interface Series {
  labels: string[];
  /** Each row's place on a time axis, if the rows run through time. */
  times?: number[];
  /** With `times`: the line that each row belongs to, if there are several. */
  groups?: string[];
  /** One for each measure. */
  panels: { title: string; values: (number | null)[] }[];
}

/** A day, or a day with its time, as results spell them. */
export const ISO_DAY = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;

/** Wall-clock time read as UTC, so that no zone shifts it. */
export const wallClock = (text: string): Date => new Date(text.includes("T") ? `${text}Z` : text);

/** The column's name, with its unit unless the name ends in it. */
export function heading(column: Column): string {
  const label = columnLabel(column);
  const { unit } = column;
  if (!unit) return label;
  return `${label.toLowerCase().endsWith(` ${unit.toLowerCase()}`) ? label.slice(0, -unit.length - 1) : label} (${unit})`;
}

export function cellText(value: unknown): string {
  if (value === null || value === undefined) return "(blank)";
  if (typeof value === "boolean") return value ? "yes" : "no";
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  return ISO_DAY.test(text) ? text.replace("T", " ") : text;
}

export const measuresOf = (table: Table): number[] => [...table.columns.keys()].filter((at) => isMeasure(table, at));

/** Undefined unless the table has rows, a column that names them and a measure. */
export function seriesOf(table: Table): Series | undefined {
  const { columns, rows } = table;
  const measures = measuresOf(table);
  const names = [...columns.keys()].filter((index) => !measures.includes(index));
  if (rows.length === 0 || measures.length === 0 || names.length === 0) return undefined;
  const joined = (indexes: number[]) => rows.map((row) => indexes.map((index) => cellText(row[index])).join(", "));
  const panels = [...columns.entries()]
    .filter(([index]) => measures.includes(index))
    .map(([index, column]) => ({
      title: heading(column),
      values: rows.map((row) => row[index]).map((value) => (typeof value === "number" ? value : null)),
    }));

  const clock = names.length <= 2 ? names.find((index) => columns[index]?.role === "time") : undefined;
  const times = clock === undefined ? [] : rows.map((row) => placeInTime(row[clock]));
  // Rows in another order are a ranking, and a line through them would invent the periods that it leaves out.
  const others = names.filter((index) => index !== clock);
  const groups = others.length > 0 ? joined(others) : undefined;
  if (clock === undefined || !runsThroughTime(times, groups)) return { labels: joined(names), panels };
  return { labels: joined([clock]), times, groups, panels };
}

function placeInTime(value: unknown): number {
  if (typeof value === "number") return value;
  const text = String(value).replace(/-Q([1-4])$/, (_, quarter) => `-${String(quarter * 3 - 2).padStart(2, "0")}`);
  return ISO_DAY.test(text) || /^\d{4}(-\d\d)?$/.test(text) ? wallClock(text).getTime() : Number.NaN;
}

/** True if each group's rows follow one another in time, and some group has more than one. */
function runsThroughTime(times: number[], groups?: string[]): boolean {
  const latest = new Map<string | undefined, number>();
  const rising = times.every((time, row) => {
    const before = latest.get(groups?.[row]) ?? Number.NEGATIVE_INFINITY;
    latest.set(groups?.[row], time);
    return time > before;
  });
  return rising && latest.size < times.length;
}
