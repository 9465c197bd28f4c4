import type { Query } from "../../../../../state/query.js";
import { type Scope, typed } from "../grammar/cursor.js";
import { opposite } from "../grammar/filters.js";
import { fieldOf, placeIn } from "../schema.js";
import { hasWord, is, ofKind, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";

/** The rows that a ranking or a test of totals picked, as a condition for another query. */
export function pickedBy(query: Query, span: Span, { schema }: Scope): Token<"filter"> {
  const table = schema.table(query.table);
  const [group, second] = query.groupBy ?? [];
  const key = table?.key.length === 1 ? placeIn(table, table.key[0]) : undefined;
  const place = group && table ? schema.place(group.column, table) : key;
  if (!place || second || query.overGroups || (!group && query.measures)) {
    throw new Unclear(span, "I cannot tell which rows {} stands for. Please name them.");
  }
  const column = group?.column ?? fieldOf(place);
  const filter = {
    column,
    part: group?.part,
    op: "in",
    query: group ? query : { ...query, select: [column] },
  } as const;
  return { kind: "filter", table: place.table, filter, ...spanOf(span) };
}

/** A lone maximum or minimum, as the ranking of rows that it heads. */
function asRanking(query: Query): Query {
  const { measures: [peak, other] = [], ...rest } = query;
  if (other || query.groupBy || (peak?.fn !== "max" && peak?.fn !== "min")) return query;
  if (typeof peak.column !== "string" || peak.where || peak.unit) return query;
  return { ...rest, orderBy: [{ column: peak.column, direction: peak.fn === "max" ? "desc" : "asc" }], limit: 1 };
}

/** "The second highest" is the highest of what is left without the first. */
export function runnerUp(first: Query, place: Token, scope: Scope): Query {
  const query = asRanking(first);
  const shares = query.measures?.some(({ fn }) => fn === "share");
  if (query.limit !== 1 || query.limitPer || query.having || shares)
    throw new Unclear(place, 'I cannot pick the {} here. Try "top 3".');
  const ahead = tagged(place, "second") ? 1 : 2;
  const { filter } = pickedBy({ ...query, limit: ahead }, place, scope);
  scope.notes.push(`I left out the first ${ahead === 1 ? "place" : "two places"} to find the ${typed(scope, place)}.`);
  return { ...query, filters: [...(query.filters ?? []), opposite(filter)] };
}

/**
 * Where a ranking begins that only says which rows to measure: "the average pay of | the top 10 staff by age", "how many
 * parcels went to | the depot with the most vans". -1 if there is none.
 */
export function nestedRankingAt(tokens: Token[]): number {
  return tokens.findIndex((token, index) => {
    const [head, tail] = [tokens.slice(0, index), tokens.slice(index)];
    const measured = ofKind(head, "fn").length > 0 || hasWord(head, "count", "share", "by", "per");
    if (!measured || ofKind(head, "extreme").length > 0 || ofKind(head, "table", "column", "measure").length === 0)
      return false;
    if (!tagged(head.at(-1), "of", "for", "from", "to", "in", "by") || ofKind(tail, "extreme").length === 0)
      return false;
    const described = is(token, "table", "column", "time") && tagged(tail[1], "that", "with", "who", "which");
    const ranking = tail.slice(is(token, "number") ? 1 : 0);
    return described || (is(ranking[0], "extreme") && ofKind(ranking, "table", "column", "time").length > 0);
  });
}
