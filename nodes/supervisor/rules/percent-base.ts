import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Filter, Query } from "../../../state/query.js";
import type { ReadingContext } from "../../../state/reading.js";
import type { ThreadMemory } from "../../../state/turn.js";

const Steps = z.array(z.object({ params: Query }));

/** The history cuts a long plan short, and holds other tools' steps too. */
function queryIn(plan = ""): Query | undefined {
  try {
    return Steps.parse(JSON.parse(plan)).at(-1)?.params;
  } catch {
    return undefined;
  }
}

/** The conditions that "those" stood for, if the last question was about some of them. */
export function baseOfLast({ history }: ThreadMemory): Filter[] | undefined {
  const [earlier, last] = [history.at(-2), history.at(-1)];
  const narrowed = /\b(?:of|among) (?:those|these|them)\b|^how many (?:are|were|ha[ds]|have)\b/i;
  return last && narrowed.test(last.question) ? queryIn(earlier?.plan)?.filters : undefined;
}

/**
 * A bare "as a percentage?" sets the last answer against the rows that it was picked from: `base`, or else those of its
 * period. Any other query is given back as it is.
 */
export function againstBase(
  query: Query,
  text: string,
  { previous, catalogue }: Pick<ReadingContext, "previous" | "catalogue">,
  base: Filter[] = [],
): Query {
  const [measure, other] = query.measures ?? [];
  if (other || measure?.fn !== "percent" || query.filters || /\b(total|overall|all|every\w*)\b/i.test(text))
    return query;
  const { left } = measure;
  if (!("where" in left) || !left.where || !isDeepStrictEqual(left.where, previous?.filters)) return query;
  const inBase = (filter: Filter) => base.some((each) => isDeepStrictEqual(each, filter));
  // A period on another date, such as that of completion, has already picked the part.
  const main = `${query.table}.${catalogue.tables.find(({ name }) => name === query.table)?.dateColumn}`;
  const isWhole = left.where.some(inBase) ? inBase : (filter: Filter) => "period" in filter && filter.column === main;
  const [filters, where] = [left.where.filter(isWhole), left.where.filter((filter) => !isWhole(filter))];
  if (filters.length === 0 || where.length === 0) return query;
  return { ...query, measures: [{ ...measure, left: { ...left, where } }], filters };
}
