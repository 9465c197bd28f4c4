import type { ColumnType } from "../../../state/catalogue.js";
import type { Engine } from "../../../state/source.js";
import { quoteName } from "../../query/quote.js";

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
}

export interface Profile {
  rowCount: number;
  columns: ColumnProfile[];
}

/** Up to here distinct values are counted; beyond, they are estimated. */
export const EXACT_ROWS = 20_000;
const LISTED_VALUES = 3000;
const LISTED_BYTES = 500;
/** DuckDB's estimate is within this factor of the true count. */
export const ESTIMATE_ERROR = 1.7;
/** An exact count holds its column in memory, so a wide table is taken in slices. */
const COLUMNS_AT_ONCE = 50;

type Column = { name: string; type: ColumnType };

const numberOf = (cell: unknown) => (typeof cell === "number" ? cell : undefined);
const boundOf = (cell: unknown) => (typeof cell === "number" || typeof cell === "string" ? cell : undefined);

export async function profileTable(engine: Engine, relation: string, columns: Column[]): Promise<Profile> {
  const rowCount = Number((await engine.run(`SELECT count(*) FROM ${relation}`)).rows[0]?.[0]);
  const profiles: ColumnProfile[] = [];
  for (let start = 0; start < columns.length; start += COLUMNS_AT_ONCE) {
    profiles.push(...(await profileColumns(engine, relation, columns.slice(start, start + COLUMNS_AT_ONCE), rowCount)));
  }
  return { rowCount, columns: profiles };
}

async function profileColumns(engine: Engine, relation: string, columns: Column[], rowCount: number) {
  const select = async (cells: string[]) => (await engine.run(`SELECT ${cells.join(", ")} FROM ${relation}`)).rows[0];
  const statistics = columns.map(({ name, type }) => {
    const cell = quoteName(name);
    return [
      `count(${cell})`,
      rowCount <= EXACT_ROWS ? `list_unique(list(${cell}))` : `approx_count_distinct(${cell})`,
      `min(${cell})`,
      `max(${cell})`,
      type === "number" ? `bool_and(${cell} = trunc(${cell}))` : type === "text" ? `max(strlen(${cell}))` : "NULL",
      type === "text" ? `min(strlen(${cell}))` : "NULL",
    ];
  });
  const row = (await select(statistics.flat())) ?? [];
  const profiles = statistics.map((cells): ColumnProfile => {
    const [filled, distinct, min, max, shape, shortest] = row.splice(0, cells.length);
    return {
      distinct: Math.min(Number(distinct), Number(filled)),
      missing: rowCount - Number(filled),
      min: boundOf(min),
      max: boundOf(max),
      whole: shape === true,
      longest: numberOf(shape),
      shortest: numberOf(shortest),
    };
  });
  const listed = columns.flatMap(({ name, type }, index) => {
    const profile = profiles[index];
    const few = Number(profile?.distinct) <= LISTED_VALUES && (profile?.longest ?? 0) <= LISTED_BYTES;
    return profile && type === "text" && few ? [{ cell: quoteName(name), profile }] : [];
  });
  if (listed.length === 0) return profiles;
  // Setting up a DISTINCT aggregate costs more than reading a small table does.
  const listOf = (cell: string) => (rowCount <= EXACT_ROWS ? `list_distinct(list(${cell}))` : `list(DISTINCT ${cell})`);
  const lists = await select(listed.map(({ cell }) => listOf(cell)));
  for (const [index, { profile }] of listed.entries()) {
    const list = lists?.[index];
    profile.values = (Array.isArray(list) ? list : []).filter((value) => typeof value === "string").sort();
    profile.distinct = profile.values.length;
  }
  return profiles;
}
