import { fieldOf, flagValue, isAmount, isFlag, namesRow, placesOf } from "../schema.js";
import { hasWord, is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { singular } from "../words/singular.js";
import { type Column, equals, link, not, test } from "./conditions.js";
import { type Cursor, type Rule, typed } from "./cursor.js";

/** "stocks both tea and rice": a list can hold several values at once. */
const allItems: Rule = (at) => {
  const column = at.take("column");
  const negated = link(at);
  at.word("both");
  const first = at.take("value");
  const others = at.many(() => at.words("and", "comma").length > 0 && at.take("value"));
  const items = first ? [first, ...others] : [];
  if (!column?.column.list || others.length === 0 || items.some((item) => item.column !== column.column))
    return undefined;
  if (tagged(at.next, "or") || tagged(at.later[1], "or")) return undefined;
  if (negated || tagged(at.before, "not")) throw new Unclear(at.span, 'Does {} mean none of them? Then say "or".');
  return [test(column, { all: items.map(({ values }) => equals(column, values, at.span).filter) }, at.span)];
};

/** In "which colours does the shop stock", the list says what the noun does. */
const listOverNoun: Rule = (at) => {
  const noun = at.word("which") && at.take("column");
  const head = noun && singular(noun.column.label.split(" ").at(-1) ?? "");
  const names = ({ label, synonyms }: Column["column"]) => [label, ...synonyms].map((name) => name.split(" ").at(-1));
  const lists = ofKind(at.later, "column").filter(({ column }) => column.list);
  return lists.some(({ column }) => names(column).some((last = "") => singular(last) === head)) && [];
};

/** "status is not open" */
const columnThenValue: Rule = (at) => {
  const column = at.take("column");
  const sign = at.attempt(
    () =>
      at.take("compare")?.op === "!=" || (!tagged(at.before, "by", "count", "distinct", "show") && at.word("except")),
  );
  const negated = link(at) || sign;
  at.word("by");
  const value = at.take("value");
  if (!column || value?.column !== column.column || tagged(at.before, "which", "per", "each")) return undefined;
  return [...(negated ? [not(at)] : []), { ...value, via: column.via ?? value.via, ...at.span }];
};

/** "open status" */
const valueThenColumn: Rule = (at, scope) => {
  const value = at.take("value");
  at.word("is");
  const column = at.take("column");
  if (!value || column?.column !== value.column) return undefined;
  // To have "no insured vans" is not to have a van whose `insured` is No.
  const denies = /^no$/i.test(typed(scope, value)) && is(at.next, "table");
  return denies ? [{ kind: "word", tag: "no", ...spanOf(value) }, column] : [{ ...value, ...at.span }];
};

/** "pass/fail" is either value, and "pass/fail counts" are those of each. */
const slashed: Rule = (at, scope) => {
  const first = at.take("value");
  const others = at.many(() => at.next && typed(scope, at.next) === "/" && at.word("divided") && at.take("value"));
  if (!first || others.length === 0 || others.some(({ column }) => column !== first.column)) return undefined;
  if (hasWord(at.tokens, "ratio", "rate", "share")) return undefined;
  const { table, column, via } = first;
  const both: Token = { ...first, values: [first, ...others].flatMap(({ values }) => values), ...at.span };
  const each: Token = { kind: "group", by: { kind: "column", table, column, via, ...at.span }, ...at.span };
  return tagged(at.next, "count", "split") ? [both, each] : [both];
};

/** In "the lowest strength of annealed material", the last word is only there for the value to describe. */
const describedNoun: Rule = (at) => {
  const [value, noun] = [at.take("value"), at.take("column")];
  if (!value || noun?.table !== value.table || noun.column.role !== "category" || noun.plural) return undefined;
  const measured = ofKind(at.earlier, "column").some(({ column }) => isAmount(column));
  const ends = !at.next || tagged(at.next, "by", "per") || is(at.next, "period");
  return measured && ends && !namesRow(value) && tagged(at.before, "in", "for", "of") && [value];
};

/** "Late deliveries", where the column is `minutes late`, are those with any. */
const lateAtAll: Rule = (at, scope) => {
  const amount = at.take("column");
  if (!amount || !isAmount(amount.column) || !/^(late|overdue|delayed|early)$/i.test(typed(scope, amount)))
    return undefined;
  const describes =
    is(at.next, "table") && at.next.table === amount.table && !(is(at.before, "fn") && at.before.fn !== "sum");
  const stated =
    tagged(at.before, "is", "not") &&
    ofKind(at.tokens, "bound", "number", "extreme", "fn", "compare").length === 0 &&
    !hasWord(at.tokens, "how", "much");
  if (!(describes || stated) || is(at.before, "bound", "number", "unit")) return undefined;
  scope.notes.push(`I took "${typed(scope, amount)}" to mean ${amount.column.label} above 0.`);
  return [test(amount, { column: fieldOf(amount), op: ">", value: 0 }, at.span)];
};

const value: Rule = (at) => {
  const token = at.take("value");
  return token && [equals(token, token.values, at.span)];
};

/** "name starts with A" */
const textTest: Rule = (at, { home }) => {
  const [free, rival] = placesOf(home).filter(({ column }) => column.role === "text" && !column.onlyWith);
  const named = at.take("column");
  const column = named ?? (!rival && tagged(at.next, "contains") ? free : undefined);
  const negated = link(at);
  const tag = at.word("contains", "starts", "ends");
  const text = at.take("text");
  if (!column || !tag || !text || column.column.type !== "text") return undefined;
  const op = tag === "contains" ? tag : tag === "starts" ? "starts_with" : "ends_with";
  return [test(column, { column: fieldOf(column), op, value: text.text }, at.span, negated)];
};

/** True inside "show the name, insured and age of ...", where a flag is one of the columns to show. */
function amongShown({ tokens, position }: Cursor): boolean {
  const start = tokens.findIndex((token) => !tagged(token, "show", "which", "is"));
  const end = tokens.findIndex(
    (token, index) => index >= start && !is(token, "column") && !tagged(token, "and", "comma"),
  );
  const run = tokens.slice(start, end);
  const apart = run.every((token, index) => !is(token, "column") || !is(run[index + 1], "column"));
  const plain = ofKind(run, "column").some(({ column }) => !isFlag(column));
  return position <= end && tagged(tokens[end], "of", "for", "each") && apart && plain;
}

/** "paid is false", "no discount", "is insured" */
const flag: Rule = (at) => {
  const non = at.word("non", "not");
  const column = at.take("column");
  if (!column || !isFlag(column.column)) return undefined;
  const stated = at.attempt(() => {
    const negated = link(at);
    const word = at.word("yes", "false", "no");
    return word && (word !== "no" || !is(at.next, "column", "table")) && { yes: (word === "yes") !== negated };
  });
  const grouped = tagged(at.before, "by", "per", "each", "distinct") && !is(at.next, "table");
  const listed =
    tagged(at.before, "and") &&
    is(at.earlier.at(-2), "column", "time") &&
    hasWord(at.earlier.slice(-3), "by", "per", "each");
  const test = at.later.find((token) => !tagged(token, "is", "of", "not"));
  const asNumber = column.column.type === "number" && (is(test, "number", "bound") || is(at.before, "fn"));
  if (!stated && (grouped || listed || amongShown(at) || asNumber || tagged(test, "missing"))) return undefined;
  return [equals(column, [flagValue(column, (stated?.yes ?? true) !== Boolean(non))], at.span)];
};

export const VALUES: Rule[] = [
  allItems,
  columnThenValue,
  valueThenColumn,
  slashed,
  describedNoun,
  value,
  listOverNoun,
  textTest,
  flag,
  lateAtAll,
];
