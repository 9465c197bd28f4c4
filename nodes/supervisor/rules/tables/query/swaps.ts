import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, Operand, Query } from "../../../../../state/query.js";
import { numberTest } from "../grammar/filters.js";
import { aggregate, countOf } from "../grammar/measures.js";
import { fieldOf, isAmount, placeIn } from "../schema.js";
import { is, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import type { Draft } from "./draft.js";

/** The one noun of "and the weight?" or "what about depots?". */
function loneNoun(draft: Draft): Token<"column" | "table"> | undefined {
  const [noun, other] = draft.tokens.filter((token) => !tagged(token, "and", "again", "for", "by"));
  if (other || !tagged(draft.tokens[0], "and", "again") || !is(noun, "column", "table")) return undefined;
  return is(noun, "table") && (noun.negated || noun.count || noun.verbal) ? undefined : noun;
}

/** Another amount keeps the statistic. After a count there is none to keep. */
function swapAmount(draft: Draft, amount: Token<"column">, { measures: [measure, other] = [] }: Query): void {
  const words = draft.typed(amount);
  if (!measure || other || /^(total|sum|average|mean|min|max)/i.test(words)) return;
  if (measure.fn === "count" && !amount.column.additive)
    throw new Unclear(amount, "The last answer was a count. What do you want to know about {}?", [
      `average ${words}`,
      `highest ${words}`,
      `lowest ${words}`,
    ]);
  const kept = ["mean", "median", "min", "max", "stddev", "percentile"].includes(measure.fn);
  if ("column" in measure && (kept || (measure.fn === "sum" && amount.column.additive)))
    draft.replace(amount, aggregate(measure, amount, amount));
}

/** Other rows are counted as the last were, by their own date and by their own column of the same name and value. */
function swapRows(draft: Draft, rows: Token<"table">, previous: Query, table: TableInfo): Query {
  const likeOf = (field: Operand, value?: unknown): string | undefined => {
    const old = draft.scope.schema.place(field, table);
    if (old?.table !== table) return undefined;
    const own = placeIn(rows.table, old.column.name === table.dateColumn ? rows.table.dateColumn : old.column.name);
    const fits = own && (value === undefined || own.column.values?.includes(String(value)));
    return fits ? fieldOf(own) : undefined;
  };
  const moved = (previous.filters ?? []).flatMap((filter) => {
    const column = "column" in filter && likeOf(filter.column, "value" in filter ? filter.value : undefined);
    return column ? [{ old: filter, filter: { ...filter, column } }] : [];
  });
  draft.replace(rows, countOf(rows, rows, draft.scope));
  for (const { filter } of moved)
    draft.tokens.push({ kind: "filter", table: rows.table, filter, inherited: true, start: 0, end: 0 });
  return {
    ...previous,
    filters: previous.filters?.filter((filter) => !moved.some(({ old }) => old === filter)),
    groupBy: previous.groupBy?.map((group) => ({ ...group, column: likeOf(group.column) ?? group.column })),
  };
}

/** After a count of rows above some limit, "and below 5?" tests the same column. */
export function swapBound(draft: Draft, previous: Query, tests: Filter[], table: TableInfo): void {
  const [opener, bound, more] = draft.tokens;
  const counts = previous.measures?.every(({ fn }) => fn === "count" || fn === "percent");
  if (more || !tagged(opener, "and", "again") || !is(bound, "bound") || !counts || previous.groupBy) return;
  const columns = tests.flatMap((filter) => ("op" in filter && /^[<>]/.test(filter.op) ? filter.column : []));
  const place = new Set(columns).size === 1 ? draft.scope.schema.place(columns[0], table) : undefined;
  if (!place || !isAmount(place.column) || bound.bound.unit) return;
  const span = spanOf(bound);
  const filter = numberTest({ kind: "column", ...place, ...span }, bound.bound, span);
  draft.replace(bound, { kind: "filter", table: place.table, filter, ...span });
}

/** "For all depots" lifts the condition on the depot. */
function lift(draft: Draft, previous: Query, table: TableInfo): Query {
  const [all, noun, more] = draft.tokens.filter((token) => !tagged(token, "and", "again", "for", "in", "from"));
  if (more || !tagged(all, "all") || !is(noun, "column", "table") || !previous.measures) return previous;
  const filters = previous.filters?.filter((filter) => {
    const place = "op" in filter ? draft.scope.schema.place(filter.column, table) : undefined;
    return is(noun, "column") ? place?.column !== noun.column : place?.table !== noun.table;
  });
  if (filters?.length === previous.filters?.length) return previous;
  draft.drop(all, noun);
  return { ...previous, filters };
}

/** Puts a follow-up's only noun in the place of its like in the last query. Gives what is left of that query to carry. */
export function swapNoun(draft: Draft, previous: Query, table: TableInfo): Query {
  const noun = loneNoun(draft);
  const [measure, other] = previous.measures ?? [];
  if (!noun || !measure) return lift(draft, previous, table);
  const [group, second] = previous.groupBy ?? [];
  const splits = is(noun, "column")
    ? noun.column.role === "category"
    : noun.table !== table && draft.scope.schema.toOne(table, noun.table);
  if (is(noun, "column") && isAmount(noun.column)) swapAmount(draft, noun, previous);
  else if (splits && group && !group.part && !second && noun.plural)
    draft.replace(noun, { kind: "group", by: noun, ...spanOf(noun) });
  else if (is(noun, "table") && noun.table !== table && measure.fn === "count" && !other && !previous.limit)
    return swapRows(draft, noun, previous, table);
  return previous;
}
