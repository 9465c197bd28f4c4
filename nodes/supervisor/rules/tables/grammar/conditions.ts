import type { Filter, Literal } from "../../../../../state/query.js";
import { fieldOf, flagValue, isAmount, isDate, isFlag, namesRow, placesOf } from "../schema.js";
import { hasWord, is, ofKind, type Place, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { elapsed } from "../words/durations.js";
import { ENGLISH, GLUE } from "../words/english.js";
import { singular } from "../words/lexicon.js";
import { isPast } from "../words/verbs.js";
import { type Cursor, type Rule, typed } from "./cursor.js";
import { numberTest, opposite } from "./filters.js";

type Column = Place & { via?: Place };

function test(place: Column, filter: Filter, span: Span, negated = false): Token<"filter"> {
  return {
    kind: "filter",
    table: place.via?.table ?? place.table,
    filter: negated ? opposite(filter) : filter,
    ...spanOf(span),
  };
}

function equals(place: Column, values: Literal[], span: Span): Token<"filter"> {
  const column = fieldOf(place);
  const filter: Filter =
    values.length > 1 ? { column, op: "in", value: values } : { column, op: "=", value: values[0] };
  return { ...test(place, filter, span), picks: { column }, identifies: namesRow(place) && !place.via };
}

/** The words between a column and its test. True if they negate it. */
export const link = (at: Cursor): boolean =>
  at.words("is", "of", "in", "that", "value", "not", "either", "verb", "have").includes("not");
export const not = (at: Cursor): Token => ({ kind: "word", tag: "not", ...at.span });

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
const valueThenColumn: Rule = (at) => {
  const value = at.take("value");
  at.word("is");
  return value && at.take("column")?.column === value.column && [{ ...value, ...at.span }];
};

const value: Rule = (at) => {
  const token = at.take("value");
  return token && [equals(token, token.values, at.span)];
};

/** "weight over 5 and under 9", "rating 4 or 5" */
const columnThenNumber: Rule = (at, scope) => {
  const column = at.take("column");
  if (!column || isDate(column.column)) return undefined;
  const negated = link(at);
  const first = at.take("bound", "number");
  if (!first || (column.column.type !== "number" && (is(first, "number") || column.plural))) {
    if (is(first, "number") && !tagged(at.before, "which", "by", "per", "each"))
      throw new Unclear(at.span, "There is no {} in the data.", column.column.values);
    return undefined;
  }
  // In "which depots have over 5 vans", the number belongs to what follows.
  if (
    is(first, "bound") &&
    !first.bound.unit &&
    !isAmount(column.column) &&
    (is(at.next, "table", "column", "filter", "measure") || tagged(at.next, "distinct"))
  )
    return undefined;
  if (column.column.type !== "number") return undefined;
  if (is(first, "number") && !first.unit) {
    const others = at.many(() => at.words("or", "and", "comma", "versus").length > 0 && at.take("number"));
    const joiner = at.tokens.slice(at.tokens.indexOf(first), at.position);
    const listed = joiner.map((token) => (is(token, "number") ? equals(column, [token.value], token) : token));
    return [...(negated ? [not(at)] : []), ...(others.length > 0 ? listed : [equals(column, [first.value], at.span)])];
  }
  const bound = is(first, "bound")
    ? first.bound
    : ({ op: "=", values: [first.value], unit: first.unit } satisfies Token<"bound">["bound"]);
  const own = test(column, numberTest(column, bound, at.span), at.span, negated);
  const more = at.many(() => {
    const joiner = tagged(at.next, "and", "or") && at.take("word");
    const next = at.take("bound");
    const free =
      !is(at.next, "column", "table", "measure") &&
      (!next?.bound.unit || next.bound.unit.dimension === bound.unit?.dimension);
    return joiner && next && free && [joiner, test(column, numberTest(column, next.bound, next), next)];
  });
  const lead = at.earlier.findLast((token) => !tagged(token, ...GLUE));
  const denial = negated ? column : tagged(lead, "not", "no", "except") && lead;
  if (denial && more.length > 0 && !/\bneither\b/i.test(typed(scope, own)))
    throw new Unclear(spanOf(denial, at.span), 'I cannot tell how much {} denies. Try "between", or "neither ... nor".');
  const loose = column.owned || negated || more.length > 0 ? undefined : { place: column, bound };
  return [{ ...own, loose }, ...more.flat()];
};

/** "more than 100 seats", "over 5 kg in weight" */
const numberThenColumn: Rule = (at) => {
  const bound = at.take("bound")?.bound;
  if (!at.word("of", "in") && bound?.unit?.dimension === "time") at.word("for");
  const column = at.take("column");
  if (!bound || !column || !(isAmount(column.column) || (column.column.type === "number" && bound.op === "=")))
    return undefined;
  return [{ ...test(column, numberTest(column, bound, at.span), at.span), loose: { place: column, bound } }];
};

/** "cost is higher than price", "shipped after the due date" */
const twoColumns: Rule = (at) => {
  const left = at.take("column");
  const negated = link(at);
  const order = left && isDate(left.column) ? at.word("after", "before") : undefined;
  const op =
    (order && (order === "after" ? ">" : "<")) ??
    at.take("compare")?.op ??
    (tagged(at.tokens[at.position - 1], "is") && !tagged(at.before, "which") ? "=" : undefined);
  at.word("than");
  at.word("their");
  const right = at.take("column");
  if (!left || !op || left.operand) return undefined;
  if (left.column.calendar === "year" && right && isDate(right.column) && (op === "=" || op === "!=")) {
    return [test(left, { column: fieldOf(right), part: "year", op, other: fieldOf(left) }, at.span, negated)];
  }
  if (!right || right.operand || right.column === left.column) return undefined;
  const alike = isDate(left.column) ? isDate(right.column) : left.column.type === right.column.type;
  return alike && [test(left, { column: fieldOf(left), op, other: fieldOf(right) }, at.span, negated)];
};

/** "delivered more than 3 days after the order date" */
const datesApart: Rule = (at, { notes }) => {
  const left = at.take("column");
  const negated = link(at);
  const [bound, order, right] = [at.take("bound")?.bound, at.word("after", "before"), at.take("column")];
  if (!left || !right || !order || bound?.unit?.dimension !== "time") return undefined;
  if (!isDate(left.column) || !isDate(right.column)) return undefined;
  const gap = { ...(order === "after" ? elapsed(right, left) : elapsed(left, right)), ...at.span };
  if (gap.note) notes.push(gap.note);
  return [test(gap, numberTest(gap, bound, at.span), at.span, negated)];
};

/** "earns more than Ann" */
const thanNamedRow: Rule = (at) => {
  const left = at.take("column");
  const negated = link(at);
  const [op, than, row] = [at.take("compare")?.op, at.word("than"), at.take("filter")];
  if (!left || !isAmount(left.column) || left.operand || !than || (op !== ">" && op !== "<")) return undefined;
  const rival = at.earlier.some((token) => is(token, "filter") && token.identifies);
  if (!row?.identifies || row.table !== left.table || left.table.key.length === 0 || rival) return undefined;
  const names = [row, ...at.many(() => is(at.next, "filter") && at.next.identifies && at.take("filter"))];
  const column = fieldOf(left);
  const measures = [{ fn: op === ">" ? "max" : "min", column } as const];
  const query = { table: left.table.name, measures, filters: names.map(({ filter }) => filter) };
  return [test(left, { column, op, query }, at.span, negated)];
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

/** "email is missing" */
const columnThenBlank: Rule = (at) => {
  const column = at.take("column");
  const negated = link(at);
  const tag = at.word("missing", "present");
  if (!column || !tag || (is(at.next, "column") && !negated)) return undefined;
  return [test(column, { column: fieldOf(column), op: tag === "missing" ? tag : "present" }, at.span, negated)];
};

/** "no email", "missing a weight". Of an amount that can be 0 and is never empty, "no" means zero. */
const blankThenColumn: Rule = (at, scope) => {
  const word = at.next;
  const tag = at.word("no", "missing", "present");
  const words = at.words("value", "for", "in", "of", "their", "verb");
  const column = at.take("column");
  if (!word || !tag || !column) return undefined;
  const field = fieldOf(column);
  const zero: Filter = { column: field, op: "=", value: 0 };
  const missing: Filter = { column: field, op: tag === "present" ? tag : "missing" };
  const { min, missing: blanks, counts, label } = column.column;
  const saysZero = /^zero$/i.test(typed(scope, word));
  const saysBlank = tag !== "no" || words.length > 0 || tagged(at.next, "value", "verb");
  const mayBeZero = !saysBlank && isAmount(column.column) && Number(min) <= 0;
  if (mayBeZero && blanks && !saysZero) {
    if (counts)
      throw new Unclear(at.span, "Does {} mean zero, or an empty cell?", [`zero ${label}`, `missing ${label}`]);
    scope.notes.push(`I took "${typed(scope, at.span)}" to mean an empty cell, not zero.`);
  }
  return [test(column, saysZero || (mayBeZero && !blanks) ? zero : missing, at.span)];
};

/** "have an email", "were shipped", "with a discount" */
const filled: Rule = (at, scope) => {
  const column = at.take("column");
  if (!column || column.implied || column.operand || hasWord(at.later.slice(0, 1), "by", "per")) return undefined;
  const happened =
    isDate(column.column) &&
    (/(ed|[^o]n)$/i.test(typed(scope, column)) ||
      (isPast(typed(scope, column)) && !/date|time/i.test(typed(scope, column)))) &&
    ofKind(at.tokens, "when", "time", "extreme", "dated").length === 0 &&
    !hasWord(at.tokens, "when");
  const ends = at.later.every(
    (token) => is(token, "when", "filter") || (is(token, "word") && !tagged(token, "and", "comma", "their")),
  );
  const owns =
    ends &&
    (tagged(tagged(at.before, "verb") ? at.earlier.at(-2) : at.before, "have") ||
      (tagged(at.before, "verb", "act") && /\b(use|uses|used) an? $/i.test(scope.text.slice(0, column.start))) ||
      (tagged(at.before, "with") &&
        (hasWord(at.earlier, "count", "share") || /\ban? $/i.test(scope.text.slice(0, column.start))))) &&
    !is(at.next, "extreme");
  if (!happened && !owns) return undefined;
  const field = fieldOf(column);
  const some =
    isAmount(column.column) && Number(column.column.min) === 0 && !column.column.missing && !tagged(at.before, "verb");
  return [test(column, some ? { column: field, op: ">", value: 0 } : { column: field, op: "present" }, at.span)];
};

/** "shipped by Ann", "billed per depot": the verb says that the event took place, and by which date periods go. */
const pastEvent: Rule = (at, scope) => {
  const date = at.take("column");
  if (!date || date.implied || !isDate(date.column) || !tagged(at.next, "by", "per")) return undefined;
  const verb = typed(scope, date).toLowerCase();
  if (!isPast(verb) || /date|time| (at|on)$/.test(verb) || hasWord(at.tokens, "when", "sort", "not")) return undefined;
  if (ofKind(at.tokens, "extreme", "dated").length > 0 || ofKind(at.tokens, "when").some(({ names }) => names))
    return undefined;
  if (ENGLISH.get(verb)?.some((meaning) => meaning.kind === "word" && meaning.tag === "sold"))
    return [{ kind: "word", tag: "sold", ...at.span }];
  const always = !date.column.missing && date.table === scope.home;
  const happened = always ? [] : [test(date, { column: fieldOf(date), op: "present" }, at.span)];
  return [{ kind: "dated", date, ...at.span }, ...happened];
};

export const VALUES: Rule[] = [allItems, columnThenValue, valueThenColumn, value, listOverNoun, textTest, flag];
export const TESTS: Rule[] = [
  datesApart,
  thanNamedRow,
  columnThenNumber,
  numberThenColumn,
  twoColumns,
  columnThenBlank,
  blankThenColumn,
  filled,
  pastEvent,
];
