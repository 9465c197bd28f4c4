import { isAmount } from "../schema.js";
import { hasWord, is, type Noun, spanOf, type Token, tagged } from "../tokens.js";
import { type Cursor, type Rule, typed } from "./cursor.js";
import { countOf } from "./measures.js";

const groupOf = (by: Noun, more: Partial<Token<"group">> = {}): Token<"group"> => ({
  kind: "group",
  by,
  start: by.start,
  end: by.end,
  ...more,
});
const isFigure = (token: Token) =>
  is(token, "measure") || (is(token, "column") && isAmount(token.column)) || tagged(token, "count");

/** "top 5 depots by pickups" */
const rankedByCount: Rule = (at, scope) => {
  if (!at.word("by") || !at.earlier.some((token) => is(token, "extreme") || tagged(token, "sort"))) return undefined;
  const modifiers = at.modifiers();
  const table = at.take("table");
  return table?.plural && !at.tokens.some(isFigure) && [countOf(table, at.span, scope), ...modifiers];
};

function noun(at: Cursor, opener: string): Noun | undefined {
  const token = at.take("table", "column", "time");
  if (!is(token, "column") || !isAmount(token.column)) return token;
  // An amount is what to rank or divide by, unless something else is being measured.
  const ranks = at.earlier.some((each) => is(each, "extreme", "limit") || tagged(each, "sort"));
  const measured = at.tokens.some((each) => each !== token && (isFigure(each) || is(each, "table")));
  const few = (token.column.distinct ?? 0) <= 30 && !token.column.additive;
  return !ranks && measured && (opener !== "per" || few) ? token : undefined;
}

/** "by region and month", "for each depot" */
const by: Rule = (at, scope) => {
  if (tagged(at.next, "by") && hasWord(at.earlier, "sort")) return undefined;
  const opener = at.word("by", "per", "each");
  if (!opener) return undefined;
  at.words("distinct", "of", "their");
  const modifiers = at.modifiers();
  const first = noun(at, opener);
  const described = at.later.find((token) => !tagged(token, "from", "in", "with", "that", "who", "is", "verb"));
  const whose =
    is(first, "table") &&
    is(described, "filter") &&
    described.table === first.table &&
    at.earlier.some((token) => is(token, "table", "measure") && /^how many/i.test(typed(scope, token)));
  // "Bought by French customers" says whose they are.
  if (
    !first ||
    (opener === "by" &&
      is(first, "table") &&
      first.plural &&
      (modifiers.length > 0 ||
        whose ||
        (is(at.before, "table") && at.before.verbal) ||
        tagged(at.before, "verb", "act", "sold")))
  )
    return undefined;
  const others = at.many(() => {
    const next = at.words("and", "comma").length > 0 && noun(at, opener);
    return next && !isFigure(next) && !(is(next, "time") && next.grouping) && next;
  });
  return [...[first, ...others].map((each) => groupOf(each, { per: opener === "per" })), ...modifiers];
};

/** "monthly" */
const adverb: Rule = (at) => {
  const time = at.take("time");
  return time?.grouping && [groupOf(time, { per: true })];
};

/** "which depot", "which 3 open depots" */
const which: Rule = (at) => {
  if (!at.word("which") || at.earlier.some((token) => is(token, "table", "measure"))) return undefined;
  const limit = at.take("limit");
  at.words("of", "distinct");
  const modifiers = at.modifiers();
  const first = at.take("table", "column", "time");
  if (!first || (is(first, "column") && isAmount(first.column))) return undefined;
  const others = at.many(() => at.word("and") && at.take("column", "time"));
  return [...(limit ? [limit] : []), ...[first, ...others].map((each) => groupOf(each, { asked: true })), ...modifiers];
};

/** "Which van is the oldest", of a kind of vehicle, and "which of those" after a list, ask for a row. */
const whichRow: Rule = (at, scope) => {
  if (!at.word("which") || !/^which$/i.test(typed(scope, at.span)) || at.earlier.length > 0) return undefined;
  at.word("of");
  const listed = scope.previous && !scope.previous.measures && !scope.previous.groupBy;
  const kind = listed && tagged(at.next, "those") ? at.take("word") : at.take("filter");
  if (!kind || (is(kind, "filter") && (!kind.picks || kind.identifies || kind.timed))) return undefined;
  const table = is(kind, "filter") ? kind.table : scope.home;
  const ranks = at.later.some((token) => is(token, "extreme")) && !hasWord(at.later, "or");
  if (!ranks || !tagged(at.next, "have", "is", "verb") || table.labelColumns.length === 0) return undefined;
  return [groupOf({ kind: "table", table, ...spanOf(kind) }, { asked: true }), kind];
};

/** "no late orders", "never placed an order", "don't have any orders" */
const without: Rule = (at) => {
  const tag = at.word("no", "not", "missing");
  const words = at.words("have", "with", "verb", "act", "is", "in", "to", "from", "by", "sold", "contains");
  const modifiers = at.modifiers();
  const table = at.take("table");
  if (!tag || !table || (words.length === 0 && tag === "not" && modifiers.length > 0)) return undefined;
  const verb: Token[] = [
    { kind: "word", tag: tag === "no" && !tagged(at.before, "have") ? "with" : "have", ...at.span },
  ];
  return [...verb, ...modifiers, { ...table, negated: true, start: at.span.start }];
};

/** "customers whose orders were never late" have no late order. */
const never: Rule = (at, scope) => {
  const table = at.word("that") && at.take("table");
  at.words("is", "have");
  const word = at.next;
  if (!table || !word || !at.word("not") || !/^never$/i.test(typed(scope, word))) return undefined;
  at.words("is", "verb");
  const condition = at.take("filter");
  return condition && [{ kind: "word", tag: "with", ...at.span }, condition, { ...table, negated: true }];
};

export const GROUPS: Rule[] = [rankedByCount, by, adverb, which, whichRow, never, without];
