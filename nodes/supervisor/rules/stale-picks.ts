import { isDeepStrictEqual } from "node:util";
import { quoteName } from "../../../services/query/quote.js";
import type { Run } from "../../../services/runtime.js";
import type { Filter, Query } from "../../../state/query.js";
import type { ReadingContext } from "../../../state/reading.js";
import { namesRow, type Schema } from "./tables/schema.js";
import type { Place } from "./tables/tokens.js";
import { lexiconOf } from "./tables/words/lexicon.js";

const TURNS_TO = /^\W*(and|(what|how) about|same for)\b/i;
const NARROWS = /\b(only|just|those|these|them|their|ones)\b/i;

/** The column whose values a condition picks, unless a role such as "manager" leads to it. */
function pickedBy(filter: Filter, { table }: Query, schema: Schema): Place | undefined {
  const root = schema.table(table);
  if (!root || !("op" in filter) || filter.part || !["=", "in"].includes(filter.op)) return undefined;
  return String(filter.column).includes(">") ? undefined : schema.place(filter.column, root);
}

/** True when each value of one column goes with a single value of the other, as a town does with its county. */
async function areNested(one: Place, other: Place, schema: Schema, { data, signal }: Run): Promise<boolean> {
  const settles = (part: Place, whole: Place) => namesRow(part) && schema.toOne(part.table, whole.table);
  if (settles(one, other) || settles(other, one)) return true;
  const { name, remote } = one.table;
  // A table that stays in its source is not fetched for this.
  if (other.table !== one.table || remote) return false;
  const [a, b] = [one, other].map(({ column }) => quoteName(column.name));
  const counts = `count(*), count(DISTINCT (${a}, ${b})), count(DISTINCT ${a}), count(DISTINCT ${b})`;
  const sql = `SELECT ${counts} FROM ${quoteName(name)} WHERE ${a} IS NOT NULL AND ${b} IS NOT NULL`;
  const [rows = 0, pairs = 0, ...values] = (await data.select(sql, [name], { signal })).rows.flat().map(Number);
  const wholes = Math.min(...values);
  // Values that seldom recur may agree by chance, the more so when there are few to agree on.
  const recur = rows >= 3 * pairs || (rows - pairs >= 5 && wholes > 5);
  return wholes > 1 && values.includes(pairs) && recur;
}

/**
 * After a question about one town, "what about Kent?" picks the rows in another way, and does not narrow them.
 * Gives the last query without the conditions that such a follow-up replaces, or nothing if all of them hold.
 */
export async function withoutStalePicks(
  query: Query,
  text: string,
  { previous, catalogue }: ReadingContext,
  run: Run,
): Promise<Query | undefined> {
  if (!previous?.filters || !TURNS_TO.test(text) || NARROWS.test(text)) return undefined;
  const { schema } = lexiconOf(catalogue);
  const among = (filter: Filter, filters: Filter[] = []) => filters.some((each) => isDeepStrictEqual(each, filter));
  const stated = (query.filters ?? [])
    .filter((filter) => !among(filter, previous.filters))
    .flatMap((filter) => pickedBy(filter, query, schema) ?? []);
  const filters: Filter[] = [];
  for (const filter of previous.filters) {
    const kept = among(filter, query.filters) && pickedBy(filter, previous, schema);
    const nested = kept ? await Promise.all(stated.map((place) => areNested(kept, place, schema, run))) : [];
    if (!nested.includes(true)) filters.push(filter);
  }
  return filters.length < previous.filters.length ? { ...previous, filters } : undefined;
}
