import { z } from "zod";
import { LIST_SEPARATOR } from "../../../state/catalogue.js";
import type { Cell } from "../../../state/table.js";
import { postgresText } from "../../query/sql/postgres.js";
import { type ColumnProfile, EXACT_ROWS, LISTED_BYTES, LISTED_VALUES } from "../catalogue/profile.js";
import type { Column, Table } from "./schema.js";

/** Gives undefined for a statement that fails or takes too long. What it was to find then stays unknown. */
type Attempt = (sql: string) => Promise<Cell[][] | undefined>;

export interface Facts {
  rowCount?: number;
  copies?: number;
  /** `unfit` counts the cells that are NaN or infinite. `isLong` marks numbers that a double cannot hold exactly. */
  columns: Map<string, ColumnProfile & { unfit?: number; isLong?: boolean }>;
}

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

/** The values in the first rows, and those that the server's own statistics find commonest. */
function commonSql(table: Table, column: Column): string {
  const first = distinctSql({ ...table, relation: sampleOf(table) }, column);
  const commonest = `SELECT unnest(most_common_vals::text::text[]) FROM pg_stats
    WHERE (schemaname, tablename) = (SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE c.oid = ${table.id}) AND attname = ${postgresText(column.header)}`;
  return column.list ? `${first} LIMIT ${LISTED_VALUES}` : `(${first} LIMIT ${LISTED_VALUES}) UNION ${commonest}`;
}

const sampleOf = ({ columns, relation }: Table) =>
  `(SELECT ${[...columns.values()].map(({ name }) => name)} FROM ${relation} LIMIT ${EXACT_ROWS + 1}) AS sample`;

const textsOf = (rows: Cell[][]) => rows.map(([value]) => String(value)).sort();

/** The server does the counting. Only `distinct` is ever an estimate, and `values` is whole or absent. */
export async function profile(table: Table, attempt: Attempt): Promise<Facts> {
  const columns = [...table.columns.values()];
  const count = async (from: string, isSample: boolean) => {
    const cells = columns.map((each) => countsSql(each, isSample));
    const [row] = (await attempt(`SELECT count(*), ${cells} FROM ${from}`)) ?? [];
    return row && { rowCount: Number(row[0]), counts: z.array(Counts).parse(row.slice(1)) };
  };
  const sample = await count(sampleOf(table), true);
  if (!sample) return { columns: new Map() };
  const isSmall = sample.rowCount <= EXACT_ROWS;
  const all = isSmall ? sample : await count(table.relation, false);
  // No index of a live table's values is built, so a small table lists them all.
  const most = isSmall ? EXACT_ROWS : LISTED_VALUES;

  const facts: Facts = { rowCount: all?.rowCount, columns: new Map() };
  for (const [index, [name, column]] of [...table.columns].entries()) {
    const { filled = 0, distinct: seen, longest = 0, whole, min, max } = sample.counts[index] ?? {};
    const counts = all?.counts[index];
    const growth = counts && seen && seen > 0.9 * filled ? counts.filled / filled : 1;
    const distinct = seen && Math.round(seen * growth);
    const isNamed = column.type === "text" && distinct !== undefined && (counts?.longest ?? longest) <= LISTED_BYTES;
    const isFew = isNamed && all && (distinct <= most || column.list);
    const listed = isFew ? await attempt(`${distinctSql(table, column)} LIMIT ${most + 1}`) : undefined;
    const values = listed && listed.length <= most ? textsOf(listed) : undefined;
    const common = isNamed && !values ? await attempt(commonSql(table, column)) : undefined;
    facts.columns.set(name, {
      ...(all && counts ? exactFacts(counts, all.rowCount, values?.length ?? distinct) : { whole }),
      isLong: [min, max, counts?.min, counts?.max].some((end) => Math.abs(Number(end)) > Number.MAX_SAFE_INTEGER),
      values,
      common: common && textsOf(common),
    });
  }
  if (all && table.key.length === 0) {
    const groups = `SELECT count(*) AS times FROM ${table.relation} GROUP BY ${columns.map(cellOf)}`;
    const [row] = (await attempt(`SELECT sum(times - 1) FROM (${groups}) AS alike`)) ?? [];
    facts.copies = row && Number(row[0]);
  }
  return facts;
}

function exactFacts({ filled, ...rest }: z.infer<typeof Counts>, rowCount: number, distinct?: number) {
  return { ...rest, missing: rowCount - filled, distinct };
}
