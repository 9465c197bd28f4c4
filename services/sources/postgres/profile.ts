import { z } from "zod";
import { LIST_SEPARATOR } from "../../../state/catalogue.js";
import type { Cell } from "../../../state/table.js";
import { type ColumnProfile, LISTED_VALUES } from "../catalogue/profile.js";
import type { Column, Table } from "./schema.js";

/** Gives undefined for a statement that fails or takes too long. What it was to find then stays unknown. */
export type Attempt = (sql: string) => Promise<Cell[][] | undefined>;

export interface Facts {
  rowCount?: number;
  copies?: number;
  /** `unfit` counts the cells that are NaN or infinite. */
  columns: Map<string, ColumnProfile & { unfit?: number }>;
}

/** Up to here distinct values are counted; beyond, they are estimated from this many rows. */
const COUNTED_ROWS = 20_000;
const LISTED_BYTES = 500;

const Bound = z.union([z.number(), z.string()]).optional();
const Counts = z.object({
  filled: z.number(),
  unfit: z.number().optional(),
  distinct: z.number().optional(),
  min: Bound,
  max: Bound,
  whole: z.boolean().optional(),
  longest: z.number().optional(),
});

export const cellOf = ({ name, read }: Column): string => read(name);

/** Each value of a text column once, or each item of a column of lists. */
export function distinctSql({ relation }: Table, column: Column): string {
  const cell = column.list ? `unnest(string_to_array(${cellOf(column)}, '${LIST_SEPARATOR}'))` : cellOf(column);
  return `SELECT DISTINCT value FROM (SELECT ${cell} AS value FROM ${relation}) AS cells WHERE value IS NOT NULL`;
}

function countsSql(column: Column, isSample: boolean): string {
  const { type, name, role } = column;
  const cell = cellOf(column);
  const facts = {
    filled: `count(${cell})`,
    ...(isSample && role !== "text" && { distinct: `count(DISTINCT ${cell})` }),
    ...(type !== "boolean" && role !== "text" && { min: `min(${cell})`, max: `max(${cell})` }),
    ...(type === "text" ? { longest: `max(octet_length(${cell}))` } : { unfit: `count(${name}) - count(${cell})` }),
    ...(type === "number" && { whole: column.family === "whole" ? "true" : `bool_and(${cell} = trunc(${cell}))` }),
  };
  return `json_strip_nulls(json_build_object(${Object.entries(facts).map(([key, sql]) => `'${key}', ${sql}`)}))`;
}

/** The server does the counting. Only `distinct` is ever an estimate, and a list of values is whole or absent. */
export async function profile(table: Table, attempt: Attempt): Promise<Facts> {
  const columns = [...table.columns.values()];
  const count = async (from: string, isSample: boolean) => {
    const [row] =
      (await attempt(`SELECT count(*), ${columns.map((each) => countsSql(each, isSample))} FROM ${from}`)) ?? [];
    return row && { rowCount: Number(row[0]), counts: z.array(Counts).parse(row.slice(1)) };
  };
  const first = `(SELECT ${columns.map(({ name }) => name)} FROM ${table.relation} LIMIT ${COUNTED_ROWS + 1}) AS sample`;
  const sample = await count(first, true);
  if (!sample) return { columns: new Map() };
  const isSmall = sample.rowCount <= COUNTED_ROWS;
  const all = isSmall ? sample : await count(table.relation, false);

  const facts: Facts = { rowCount: all?.rowCount, columns: new Map() };
  for (const [index, [name, column]] of [...table.columns].entries()) {
    const [seen, counts] = [sample.counts[index], all?.counts[index]];
    if (!seen || !counts || !all) continue;
    const { filled, ...rest } = counts;
    const growth = (seen.distinct ?? 0) > 0.9 * seen.filled ? filled / seen.filled : 1;
    const distinct = seen.distinct === undefined ? undefined : Math.round(seen.distinct * growth);
    // No index of a live table's values is built, so a small table lists them all.
    const most = isSmall ? COUNTED_ROWS : LISTED_VALUES;
    const isListed = column.type === "text" && distinct !== undefined && (rest.longest ?? 0) <= LISTED_BYTES;
    const wanted = isListed && (distinct <= most || column.list);
    const rows = wanted ? await attempt(`${distinctSql(table, column)} LIMIT ${most + 1}`) : undefined;
    const values = rows && rows.length <= most ? rows.map(([value]) => String(value)).sort() : undefined;
    facts.columns.set(name, { ...rest, missing: all.rowCount - filled, distinct: values?.length ?? distinct, values });
  }
  if (all && table.key.length === 0) {
    const groups = `SELECT count(*) AS times FROM ${table.relation} GROUP BY ${columns.map(cellOf)}`;
    const [row] = (await attempt(`SELECT sum(times - 1) FROM (${groups}) AS alike`)) ?? [];
    facts.copies = row && Number(row[0]);
  }
  return facts;
}
