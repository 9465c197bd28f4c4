import type { Group, Order, Query } from "../../../../../state/query.js";
import { fieldOf, isDate, operandOf } from "../schema.js";
import { type Direction, is, tagged, Unclear } from "../tokens.js";
import { BETTER_WHEN_HIGH } from "../words/polarity.js";
import type { Draft } from "./draft.js";

const ROWS_WHEN_NOT_SAID = 10;

/** Order and limit. `within` are the groups that a ranked subject is ranked inside. */
export function readRanking(
  draft: Draft,
  groups: Group[],
  within: Group[],
): Pick<Query, "orderBy" | "limit" | "limitPer"> {
  const { subject, scope } = draft;
  const measures = draft.all("measure");
  const extremes = draft.all("extreme");
  const strong = extremes.filter(({ weak }) => !weak);
  const extreme = strong[0] ?? extremes[0];
  const rival = (strong.length > 0 ? strong : extremes)[1];
  if (rival) throw new Unclear(rival, "I can rank one way at a time, so please ask for {} on its own.");
  const [limit, second] = draft.all("limit");
  if (second) throw new Unclear(second);
  const sort = draft.word("sort");
  const said = draft.word("ascending", "descending");
  const opener = extreme ?? sort ?? said;
  draft.drop(limit);
  if (!opener) return limit ? { limit: limit.limit } : {};

  const keys = draft.all("column", "measure");
  // In "when the weight was highest, what was the price", the ranking ends with its clause.
  const ends = tagged(draft.beside(opener, 1), "comma", "which", "and") && tagged(draft.beside(opener, -1), "is", "in");
  const key =
    (ends ? keys.findLast(({ start }) => start < opener.start) : undefined) ??
    keys.find(({ start }) => start >= opener.start) ??
    keys.find(({ start }) => start === keys.findLast((each) => each.start < opener.start)?.start);
  const alphabetical = is(key, "column") && key.column.type !== "number";
  const name = is(key, "measure") && key.measure.fn === "named" && key.measure.name;
  const better = scope.schema.catalogue.measures.find((measure) => measure.name === name)?.better;
  const stated = said ? (tagged(said, "ascending") ? "asc" : "desc") : extreme?.direction;
  const reversed = extreme?.judged && better === "lower" && !said;
  const direction: Direction = reversed
    ? stated === "asc"
      ? "desc"
      : "asc"
    : (stated ?? (alphabetical ? "asc" : "desc"));
  let order: Order | undefined;
  if (is(key, "measure")) order = { measure: key.measure, direction };
  else if (key && (measures.length === 0 || groups.some(({ column }) => column === fieldOf(key))))
    order = { column: operandOf(key), direction };
  else if (!key && scope.previous?.orderBy?.[0]) order = { ...scope.previous.orderBy[0], direction };
  if (
    !order ||
    (order.measure && groups.length === 0) ||
    (extreme && is(key, "column") && (key.column.type === "text" || (extreme.amount && isDate(key.column))))
  )
    throw new Unclear(opener, "I cannot tell what to rank, or by what, in {}.");
  if (
    extreme?.judged &&
    !better &&
    !BETTER_WHEN_HIGH.test(
      key ? `${draft.typed(key)} ${is(key, "column") ? key.column.label : JSON.stringify(key.measure)}` : "",
    )
  ) {
    throw new Unclear(extreme, "Does {} mean the highest or the lowest?", ["highest", "lowest"]);
  }
  if (is(key, "column") && groups.length > 0) draft.drop(key);
  draft.drop(...extremes, sort, said);
  // "Which of the vans is oldest" asks for one.
  const verb = subject && /^\s*(\w+)/.exec(scope.text.slice(subject.end))?.[1];
  const picksOne = /^\W*which (one )?of\b/i.test(scope.text) && /^\w*[^s]s$/i.test(verb ?? "");
  const plural = subject?.plural && !picksOne;
  const unsaid =
    extreme?.weak && !subject
      ? undefined
      : plural
        ? groups.length > 0 && !extreme?.weak
          ? undefined
          : ROWS_WHEN_NOT_SAID
        : (scope.previous?.limit ?? 1);
  const count = limit?.limit ?? (extreme && unsaid);
  if (!limit && count === ROWS_WHEN_NOT_SAID) draft.note(`No number was given, so I show ${count}.`);
  return { orderBy: [order], limit: count, ...(count && within.length > 0 && { limitPer: within }) };
}
