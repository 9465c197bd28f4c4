import pluralize from "pluralize";
import { plural } from "../../../../../services/sources/catalogue/lexicon.js";
import type { Measure } from "../../../../../state/query.js";
import { Unanswerable } from "../query/draft.js";
import { isAmount, isDate, operandOf, unitOf } from "../schema.js";
import { hasWord, is, ofKind, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { columnsFor, recordsSales } from "../words/concepts.js";
import { GLUE } from "../words/english.js";
import { type Cursor, type Rule, type Scope, typed } from "./cursor.js";
import { aggregate, countOf, overOf } from "./measures.js";

function counted(at: Cursor, scope: Scope, distinct: boolean): Token[] | undefined {
  const modifiers = at.modifiers();
  const noun = at.take("table", "column", "time");
  if (!noun || (is(noun, "time") && noun.grouping)) return undefined;
  if (is(noun, "column") && isAmount(noun.column) && !distinct) {
    const measure: Measure = { fn: "count", column: operandOf(noun) };
    return at.word("rows", "value") && [{ kind: "measure", table: noun.table, measure, ...at.span }, ...modifiers];
  }
  // "Hires" are the rows that have a hire date.
  if (is(noun, "column") && isDate(noun.column) && !/date|day|time/i.test(typed(scope, noun))) {
    // "Test runs" are the table's rows, and no second reading of them by the `run date`.
    if (noun.table.label.endsWith(` ${pluralize.singular(typed(scope, noun).toLowerCase())}`)) return undefined;
    const measure: Measure = { fn: "count", column: operandOf(noun) };
    return [
      { kind: "measure", table: noun.table, measure, ...at.span },
      { kind: "dated", date: noun, ...spanOf(noun) },
      ...modifiers,
    ];
  }
  return [countOf(noun, at.span, scope, distinct), ...modifiers];
}

/** The "total value" of rows is their one sum of money, and never their number. */
function valueOfRows(rows: Token<"table">, span: Span, { notes }: Scope): Token {
  const money = columnsFor(rows.table, "total amount price cost fare").filter(
    ({ column }) => column.additive && (unitOf(column)?.dimension ?? "money") === "money",
  );
  const [place, rival] = money;
  if (!place || rival) throw new Unanswerable(span, "I cannot tell which amount {} is about. Please name its column.");
  notes.push(`I took the value to be the ${place.column.label}.`);
  return aggregate({ fn: "sum" }, { kind: "column", ...place, ...span }, span);
}

/** "how many late orders", "number of different cities", "total orders" */
const count: Rule = (at, scope) => {
  const total = at.attempt(() => at.take("fn")?.fn === "sum");
  const distinct = at.word("distinct");
  const opened = at.word("count");
  if (!opened && !(total && !ofKind(at.tokens, "column").some(({ column }) => isAmount(column)))) return undefined;
  const more = opened && at.take("compare");
  at.attempt(() => at.take("fn")?.fn === "sum");
  const words = at.words("of", "all", "distinct", "those", "their", "value");
  const tokens = counted(at, scope, Boolean(distinct) || words.includes("distinct"));
  // "The total load of the vans" is an amount, where "total loads" are a number.
  const noun = is(tokens?.[0], "measure") ? tokens[0].counted : undefined;
  if (
    !opened &&
    is(noun, "table") &&
    !noun.plural &&
    plural(noun.table.label) !== noun.table.label &&
    tagged(at.next, "of", "in", "by")
  )
    throw new Unclear(at.span, "I found no amount that {} could be about.");
  // "Total order value" is a sum of money.
  if (!opened && tagged(at.next, "value")) return undefined;
  if (!opened && !(is(tokens?.[0], "measure") && tokens[0].counted?.kind === "table")) return undefined;
  // So is "the total amount of orders".
  if (!opened && words.includes("value") && ofKind(tokens ?? [], "measure").some(({ table }) => recordsSales(table)))
    return undefined;
  const pronoun: Token[] =
    words.includes("those") || words.includes("their") ? [{ kind: "word", tag: "those", ...at.span }] : [];
  if (!opened && tokens && is(noun, "table") && /\bvalue of\b/i.test(typed(scope, at.span)))
    return [valueOfRows(noun, at.span, scope), ...tokens.slice(1), ...pronoun];
  return tokens && [...(more ? [more] : []), ...tokens, ...pronoun];
};

/** "order count" */
const nounThenCount: Rule = (at, scope) => {
  const distinct = at.word("distinct");
  const noun = at.take("table", "column");
  if (!noun || (tagged(at.before, "by", "per", "each", "which") && is(noun, "column")) || !at.word("count"))
    return undefined;
  return (is(noun, "table") || distinct || !isAmount(noun.column)) && [countOf(noun, at.span, scope)];
};

/** "the most late orders", "more than 3 different cities" */
const amountOfThings: Rule = (at, scope) => {
  const opener = at.take("extreme", "bound");
  if (!opener || (is(opener, "extreme") && !opener.amount) || (is(opener, "bound") && opener.bound.unit))
    return undefined;
  const distinct = at.word("distinct");
  const tokens = counted(at, scope, Boolean(distinct));
  const [figure, ...modifiers] = tokens ?? [];
  if (!is(figure, "measure")) return undefined;
  if (is(opener, "extreme")) return [opener, figure, ...modifiers];
  const noun = figure.counted;
  if (is(noun, "table") && !opener.bound.average) return [...modifiers, { ...noun, count: opener.bound, ...at.span }];
  return [
    { kind: "having", table: figure.table, measure: figure.measure, bound: opener.bound, ...at.span },
    ...modifiers,
  ];
};

/** Rows that happen, as opposed to "ratings" or "bills", whose average is that of their amounts. */
const OCCURRENCES =
  /\b(trip|ride|journey|flight|loan|rental|booking|visit|call|ticket|shipment|delivery|admission|job|order|test|run|inspection|repair|incident|request|complaint|appointment|session|event|pickup)$/;

/** "average visits per day" */
const averageOfRows: Rule = (at, scope) => {
  const [fn, rows] = [at.take("fn"), at.take("table")];
  if (fn?.fn !== "mean" || !rows?.plural || !tagged(at.next, "per")) return undefined;
  const amounts = rows.table.columns.filter(isAmount);
  const happens =
    OCCURRENCES.test(rows.table.label) ||
    (rows.table.dateColumn && amounts.every((column) => unitOf(column)?.dimension === "time"));
  if (!happens) return undefined;
  const sized = columnsFor(rows.table, "=total =amount =principal").length > 0;
  return (
    !sized && !ofKind(at.tokens, "column").some(({ column }) => isAmount(column)) && [fn, countOf(rows, rows, scope)]
  );
};

/** "average number of orders", "average total weight" */
const overGroups: Rule = (at) => {
  const fn = at.take("fn")?.fn;
  at.words("of", "count");
  const time = at.attempt(() => is(at.next, "time") && at.next.grouping && at.take("time"));
  const figure = at.take("measure");
  if (!fn || !figure) return undefined;
  const group: Token[] = time ? [{ kind: "group", by: time, per: true, start: time.start, end: time.end }] : [];
  if (figure.measure.fn === "named" && !time) return (fn === "sum" || fn === "mean") && [figure];
  return (fn === "sum" || overOf(fn)) && [{ ...figure, over: overOf(fn), ...at.span }, ...group];
};

/** "return rate", where a condition says which rows are returned. */
const rate: Rule = (at) => {
  const condition = at.take("filter");
  at.attempt(() => at.take("table")?.start === condition?.start);
  if (!condition || !at.word("rate")) return undefined;
  const rows = { fn: "count", table: condition.table.name } as const;
  const measure: Measure = { fn: "percent", left: { ...rows, where: [condition.filter] }, right: rows };
  return [{ kind: "measure", table: condition.table, measure, ...at.span }];
};

/** "what percentage of late orders", "share of the weight" */
const share: Rule = (at, scope) => {
  if (!at.word("share", "rate") || hasWord(at.tokens, "change", "rise", "fall", "difference", "than")) return undefined;
  const words = at.words("of", "all", "overall", "those", "their");
  const modifiers = at.modifiers();
  const noun = at.take("measure", "table", "column", "time");
  if (!noun) return undefined;
  const amount = is(noun, "column") && isAmount(noun.column);
  // "Tips as a percentage of fares" sets one total against another.
  const part = tagged(at.before, "is") ? at.earlier.at(-2) : undefined;
  if (amount && is(part, "column") && isAmount(part.column) && part.column !== noun.column) return undefined;
  if (is(noun, "column") && !amount && !noun.plural) return undefined;
  const figure = is(noun, "measure")
    ? noun
    : amount
      ? aggregate({ fn: "sum" }, noun, at.span)
      : countOf(noun, at.span, scope);
  const pronoun: Token[] = words.includes("those") ? [{ kind: "word", tag: "those", ...at.span }] : [];
  return [{ ...figure, share: true, ...at.span }, ...modifiers, ...pronoun];
};

/** "total weight over 500", "more than 500 total weight" */
const having: Rule = (at) => {
  const leading = at.take("bound");
  at.word("of", "in");
  const figure = at.take("measure");
  if (!figure || figure.share || (!leading && at.span.start !== figure.start)) return undefined;
  const between = at.many(() => (leading ? undefined : at.take("convert")));
  const words = leading ? [] : at.words(...GLUE);
  const bound = leading ?? at.take("bound");
  // "How many parcels are over 5 kg" tests each parcel.
  const asked = figure.counted && ofKind(at.earlier, "table", "column", "time").length === 0;
  if (!bound || asked || (words.includes("have") && figure.counted)) return undefined;
  return [{ kind: "having", table: figure.table, measure: figure.measure, bound: bound.bound, ...at.span }, ...between];
};

export const COUNTS: Rule[] = [count, nounThenCount, amountOfThings, rate, averageOfRows, overGroups, share, having];
