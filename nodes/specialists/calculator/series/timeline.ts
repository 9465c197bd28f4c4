import { columnLabel, formatLabel, isMeasure } from "../../../../services/text/prose.js";
import { AssayError } from "../../../../state/errors.js";
import type { Column, Table } from "../../../../state/table.js";
import { declined } from "../amount.js";
import { type ClockChange, clockChanges, DAY, elapsed, endOf, GRAINS, HOUR, readStamp } from "./clock.js";
import { windowOf } from "./window.js";

/** The column that says for how long each row holds, in a series whose rows do not all fill their intervals. */
export const COVERED: Column = { name: "hours_covered", unit: "h", role: "measure", additive: true };

const STAMP = /^\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?)?$/;
/** A reading that comes this many steps after the last one is late. After a longer wait there is a gap. */
const LATE = 1.5;
const OWN_TOOLS = ["align", "series"];

/** The intervals of a series, in order of time. */
export interface Timeline {
  column: Column;
  stamps: string[];
  starts: number[];
  ends: number[];
  /** The usual length of an interval, by the clock. */
  step: number;
  /** The time for which each row really holds. Absent when the table does not tell. */
  lengths?: number[];
  changes: ClockChange[];
  /** A column's number in each interval, or NaN. The two readings of a repeated time give their mean or sum. */
  read(column: number, additive?: boolean): Float64Array;
}

export function timeColumnOf({ columns, rows }: Table): number {
  const holdsStamps = (index: number) => {
    const cell = rows.find((row) => row[index] !== null)?.[index];
    return typeof cell === "string" && STAMP.test(cell);
  };
  const marked = columns.findIndex(({ role }, index) => role === "time" && holdsStamps(index));
  return marked >= 0 ? marked : columns.findIndex((_, index) => holdsStamps(index));
}

export function timelineOf(table: Table, params: unknown, timeZone: string): Timeline {
  const at = timeColumnOf(table);
  const column = table.columns[at];
  if (!column)
    throw new AssayError("bad_query", "A series needs a column of times. Group by hour, day, week or month.");
  refuseMixture(table, at);
  const times = table.rows.map((row) => readStamp(String(row[at])));
  const order = [...times.keys()].filter((row) => !Number.isNaN(times[row]));
  order.sort((a, b) => (times[a] ?? 0) - (times[b] ?? 0));
  const changes = clockChanges(timeZone, times[order[0] ?? 0] ?? 0, times[order.at(-1) ?? 0] ?? 0);
  const [starts, rows]: [number[], number[]] = [[], []];
  const repeats = new Map<number, number>();
  for (const row of order) {
    const time = times[row] ?? 0;
    if (time !== starts.at(-1)) {
      starts.push(time);
      rows.push(row);
    } else if (elapsed(time, time + 1, changes) > 1 && !repeats.has(rows.length - 1)) repeats.set(rows.length - 1, row);
    else throw mixture(`several rows for ${formatLabel(table.rows[row]?.[at])}`);
  }
  const read = (index: number, additive = false) => {
    const numberIn = (row: number) => {
      const cell = table.rows[row]?.[index];
      return typeof cell === "number" ? cell : Number.NaN;
    };
    const values = Float64Array.from(rows.map(numberIn));
    for (const [interval, row] of repeats) {
      const both = [values[interval] ?? Number.NaN, numberIn(row)].filter((value) => !Number.isNaN(value));
      if (both.length > 0) values[interval] = both.reduce((a, b) => a + b) / (additive ? 1 : both.length);
    }
    return values;
  };
  const stamps = rows.map((row) => String(table.rows[row]?.[at]));
  const stated = statedStep(column, stamps);
  const step = stated ?? usualSpacing(starts);
  const ends = starts.map((start, index) => {
    const next = starts[index + 1] ?? Infinity;
    return !stated && next - start <= LATE * step ? next : Math.min(next, endOf(start, step));
  });
  const covered = table.columns.findIndex(({ name }) => name === COVERED.name);
  const window = windowOf(params);
  const unknown =
    (!stated && !isRegular(starts, step)) ||
    step > window.longest ||
    (OWN_TOOLS.includes(table.tool ?? "") && !column.seconds);
  const lengths =
    covered >= 0
      ? Array.from(read(covered), (hours) => hours * HOUR || 0)
      : unknown
        ? undefined
        : starts.map((start, index) => window.kept(start, ends[index] ?? start, changes));
  return { column, stamps, starts, ends, step, lengths, changes, read };
}

/** Buckets say their length by their name or form. Readings, which have seconds, do not. */
function statedStep({ name, seconds }: Column, stamps: string[]): number | undefined {
  if (seconds) return seconds * 1000;
  if (stamps[0]?.length === 7) return GRAINS.month;
  if (name === "week" || name === "day" || name === "hour") return GRAINS[name];
  if (stamps[0]?.length === 10) return DAY;
  return stamps.every((stamp) => stamp.length === 16 && stamp.endsWith(":00")) ? HOUR : undefined;
}

function usualSpacing(starts: number[]): number {
  const spacings = Float64Array.from(starts.slice(1).map((start, index) => start - (starts[index] ?? 0))).sort();
  return spacings[(spacings.length - 1) >> 1] ?? 1000;
}

/** Scattered readings, or one a day, may be all that a filter left of far shorter intervals. */
function isRegular(starts: number[], step: number): boolean {
  if (step >= DAY && starts.some((start) => start % DAY !== 0)) return false;
  const spacings = starts.slice(1).map((start, index) => start - (starts[index] ?? 0));
  const usual = spacings.filter((spacing) => spacing <= LATE * step && spacing >= step / LATE);
  return spacings.length > 0 && 2 * usual.length >= spacings.length;
}

const mixture = (sign: string) =>
  declined(`The table holds more than one series: it has ${sign}. Ask for one room or meter at a time, by hour.`);

/** Two rooms whose readings never share a stamp would otherwise pass for one series. */
function refuseMixture(table: Table, time: number): void {
  if (table.tool !== "query" && table.tool !== "sql") return;
  for (const [index, column] of table.columns.entries()) {
    if (index === time || column.role === "time" || isMeasure(table, index)) continue;
    const { size } = new Set(table.rows.map((row) => row[index]));
    if (size > 1 && size < table.rows.length) throw mixture(`more than one ${columnLabel(column)}`);
  }
}

/** The columns and cells that let a later step know a row's interval. */
export function timeOutput(line: Pick<Timeline, "starts" | "step" | "lengths" | "changes">, name: string) {
  const { starts, step, lengths, changes } = line;
  const fills = (length: number, at: number) =>
    length === elapsed(starts[at] ?? 0, endOf(starts[at] ?? 0, step), changes);
  const column: Column = { name, role: "time", ...(lengths && { seconds: step / 1000 }) };
  return { column, covered: lengths?.every(fills) === false ? lengths.map((length) => length / HOUR) : undefined };
}
