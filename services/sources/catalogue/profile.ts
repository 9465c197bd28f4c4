import { type ColumnType, LIST_SEPARATOR } from "../../../state/catalogue.js";
import type { Engine } from "../../../state/source.js";
import { quoteName, quoteText } from "../../query/quote.js";

/** What a column's cells are like. All is unknown for a table that stays in its source. */
export interface ColumnProfile {
  distinct?: number;
  missing?: number;
  min?: number | string;
  max?: number | string;
  whole?: boolean;
  /** Of the longest and the shortest text, in bytes. */
  longest?: number;
  shortest?: number;
  values?: string[];
  /** Some of them, from a source that cannot list all. */
  common?: string[];
  /** How many rows have each status, where some date has blanks that a status may explain. */
  frequencies?: Record<string, number>;
}

export interface Profile {
  rowCount: number;
  columns: ColumnProfile[];
}

/** Up to here distinct values are counted; beyond, they are estimated. */
export const EXACT_ROWS = 20_000;
export const LISTED_VALUES = 3000;
export const LISTED_BYTES = 500;
/** DuckDB's estimate is within this factor of the true count. */
export const ESTIMATE_ERROR = 1.7;
/** An exact count holds its column in memory, so a wide table is taken in slices. */
const COLUMNS_AT_ONCE = 50;

/** Stated `values` are all that the column holds, and spare it the search for them. */
type Column = { name: string; type: ColumnType; values?: string[]; list?: boolean };

const boundOf = (cell: unknown) => (typeof cell === "number" || typeof cell === "string" ? cell : undefined);

export async function profileTable(engine: Engine, relation: string, columns: Column[]): Promise<Profile> {
  const rowCount = Number((await engine.run(`SELECT count(*) FROM ${relation}`)).rows[0]?.[0]);
  const profiles: ColumnProfile[] = [];
  for (let start = 0; start < columns.length; start += COLUMNS_AT_ONCE) {
    profiles.push(...(await profileColumns(engine, relation, columns.slice(start, start + COLUMNS_AT_ONCE), rowCount)));
  }
  for (const [index, { name, list }] of columns.entries()) {
    if (!list) continue;
    const items = `SELECT DISTINCT unnest(string_split(${quoteName(name)}, ${quoteText(LIST_SEPARATOR)})) FROM ${relation}`;
    const { rows, complete } = await engine.run(items, { maxRows: LISTED_VALUES });
    profiles[index] = { ...profiles[index], ...(complete && profileList(rows.flat())) };
  }
  const undated = columns.some(({ type }, index) => /^(date|timestamp)$/.test(type) && profiles[index]?.missing);
  for (const [index, { name }] of columns.entries()) {
    if (!undated || !profiles[index]?.values || !/(status|state|stage)$/i.test(name)) continue;
    const tally = `SELECT ${quoteName(name)}, count(*) FROM ${relation} WHERE ${quoteName(name)} IS NOT NULL GROUP BY 1`;
    const { rows } = await engine.run(tally, { maxRows: LISTED_VALUES });
    const frequencies = Object.fromEntries(rows.map(([value, count]) => [String(value), Number(count)]));
    profiles[index] = { ...profiles[index], frequencies };
  }
  return { rowCount, columns: profiles };
}

/** Two passes, as comparing text is slow: the bounds of a column with few values come from its list. */
async function profileColumns(engine: Engine, relation: string, columns: Column[], rowCount: number) {
  const select = async (cellsOf: (cell: string, type: ColumnType, index: number) => string[]) => {
    const groups = columns.map(({ name, type }, index) => cellsOf(quoteName(name), type, index));
    const cells = groups.flat();
    const row = cells.length > 0 ? ((await engine.run(`SELECT ${cells} FROM ${relation}`)).rows[0] ?? []) : [];
    return groups.map(({ length }) => row.splice(0, length));
  };
  // Setting up a DISTINCT aggregate costs more than reading a small table does.
  const isSmall = rowCount <= EXACT_ROWS;
  const known = columns.map(({ type, values }) => (type === "text" && !isSmall ? values : undefined));
  const counted = await select((cell, type, index) => [
    `count(${cell})`,
    known[index]
      ? String(known[index].length)
      : isSmall
        ? `list_unique(list(${cell}))`
        : `approx_count_distinct(${cell})`,
    ...(type === "text" ? [] : [`min(${cell})`, `max(${cell})`]),
    ...(type === "number" ? [`bool_and(${cell} = trunc(${cell}))`] : []),
  ]);
  const hasFew = (index: number) => known[index] || Number(counted[index]?.[1]) <= LISTED_VALUES;
  const texts = await select((cell, type, index) => {
    if (type !== "text" || known[index]) return [];
    if (hasFew(index)) return [isSmall ? `list_distinct(list(${cell}))` : `list(DISTINCT ${cell})`];
    return [`min(${cell})`, `max(${cell})`, `min(strlen(${cell}))`, `max(strlen(${cell}))`];
  });
  return counted.map(([filled, distinct, min, max, whole], index): ColumnProfile => {
    const counts = { distinct: Math.min(Number(distinct), Number(filled)), missing: rowCount - Number(filled) };
    if (columns[index]?.type !== "text")
      return { ...counts, min: boundOf(min), max: boundOf(max), whole: whole === true };
    const [first, last, shortest, longest] = texts[index] ?? [];
    if (hasFew(index)) return { ...counts, ...profileList(known[index] ?? (Array.isArray(first) ? first : [])) };
    return { ...counts, min: boundOf(first), max: boundOf(last), shortest: Number(shortest), longest: Number(longest) };
  });
}

function profileList(list: unknown[]): ColumnProfile {
  const values = list.filter((value) => typeof value === "string").sort();
  const longest = Math.max(0, ...values.map((value) => Buffer.byteLength(value)));
  const listed = longest <= LISTED_BYTES ? values : undefined;
  return { distinct: values.length, min: values[0], max: values.at(-1), longest, values: listed };
}
