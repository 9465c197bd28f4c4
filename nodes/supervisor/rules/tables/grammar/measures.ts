import type { Aggregate, AggregateFunction, Measure } from "../../../../../state/query.js";
import { fieldOf, isAmount, isDate, operandOf, placeIn } from "../schema.js";
import { hasWord, is, type Noun, ofKind, type Span, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";
import type { Cursor, Rule, Scope } from "./cursor.js";
import { amountFor } from "./filters.js";

type Statistic = { fn: AggregateFunction; percentile?: number };

export function aggregate({ fn, percentile }: Statistic, column: Token<"column">, span: Span): Token<"measure"> {
  const ordered = (fn === "min" || fn === "max") && column.column.role === "time";
  if (!ordered && (column.column.type !== "number" || column.column.role === "key")) {
    throw new Unclear(column, "{} does not hold amounts, so I cannot work that out.");
  }
  const measure: Aggregate = { fn, column: operandOf(column), ...(percentile !== undefined && { percentile }) };
  return { kind: "measure", table: column.table, measure, start: span.start, end: span.end };
}

/** The number of a table's rows, or of a column's different values. */
export function countOf(noun: Noun, span: Span, { schema, home }: Scope): Token<"measure"> {
  const figure = { kind: "measure", counted: noun, start: span.start, end: span.end } as const;
  if (is(noun, "table") && !noun.via) return { ...figure, table: noun.table, measure: { fn: "count", table: noun.table.name } };
  const place = is(noun, "table") ? noun.via : is(noun, "column") ? noun : (noun.names ?? schema.dateOf(home));
  if (!place) throw new Unclear(noun, "The data has no date, so I cannot count {}.");
  const part = is(noun, "time") ? noun.part : undefined;
  return { ...figure, table: place.table, measure: { fn: "distinct", column: fieldOf(place), ...(part && { part }) } };
}

const overOf = (fn: AggregateFunction) => (fn === "mean" || fn === "median" || fn === "min" || fn === "max" ? fn : undefined);

/** "correlation between height and weight", "is height correlated with weight" */
const correlation: Rule = (at) => {
  const first = at.take("column");
  at.word("is");
  const pair = first && at.attempt(() => at.word("and") && at.take("column"));
  if (at.take("fn")?.fn !== "correlation") return undefined;
  at.words("between", "of", "with", "to");
  const left = first ?? at.take("column");
  if (!first) at.word("and", "with", "versus", "to");
  const right = pair ?? at.take("column");
  if (!left || right?.column.type !== "number" || right.operand) return undefined;
  const token = aggregate({ fn: "correlation" }, left, at.span);
  return [{ ...token, measure: { fn: "correlation", column: operandOf(left), with: fieldOf(right) } }];
};

/** "which depot has the maximum weight" ranks depots. */
const extremeByName: Rule = (at) => {
  const fn = at.take("fn")?.fn;
  if ((fn !== "min" && fn !== "max") || ofKind(at.tokens, "extreme", "bound").length > 0) return undefined;
  const asks = hasWord(at.earlier, "who", "when") || (ofKind(at.earlier, "table", "column", "time").length > 0 && tagged(at.before, "have", "with", "verb"));
  return asks && [{ kind: "extreme", direction: fn === "max" ? "desc" : "asc", ...at.span }];
};

/** "which is heavier", where nothing follows to compare with. */
const comparative: Rule = (at) => {
  const column = at.take("column");
  const op = at.take("compare")?.op;
  const asked = at.earlier.some((token, index) => tagged(token, "who") || (tagged(token, "which") && (is(at.tokens[index + 1], "table", "column", "time") || hasWord(at.later, "or"))));
  if ((op !== ">" && op !== "<") || !asked || hasWord(at.later, "than", "versus")) return undefined;
  return [{ kind: "extreme", direction: op === ">" ? "desc" : "asc", amount: true, ...at.span }, ...(column ? [column] : [])];
};

/** "how many tonnes", "total litres": the unit names the amount. */
const unitAsAmount: Rule = (at, scope) => {
  const opener = at.word("count", "much");
  const more = at.take("compare");
  const unit = at.take("unit");
  if (!unit) return undefined;
  const convert: Token = { kind: "convert", unit: unit.unit, start: unit.start, end: unit.end };
  const named = ofKind(at.tokens, "column").some(({ column }) => isAmount(column)) && !tagged(at.before, "per");
  const sum: Token[] = opener && ofKind(at.tokens, "fn", "extreme").length === 0 ? [{ kind: "fn", fn: "sum", ...at.span }] : [];
  const rest = [...(more ? [more] : []), ...sum];
  if (tagged(at.before, "in", "to", "is") && !opener && (named || scope.previous)) return [convert];
  if (named && (opener || is(at.before, "column") || is(at.next, "column") || is(at.later[1], "column"))) return [convert, ...rest];
  return [convert, ...rest, amountFor(unit.unit, scope.home, unit, scope)];
};

/** "average monthly revenue" is a mean of totals, and "highest daily sales" the highest total. */
const ofTotals: Rule = (at) => {
  const outer = at.take("fn", "extreme");
  const time = at.take("time");
  const sum = at.attempt(() => at.take("fn")?.fn === "sum");
  const modifiers = at.modifiers();
  const column = at.take("column");
  if (!outer || !time?.grouping || !column || !(sum || column.column.additive)) return undefined;
  const total = aggregate({ fn: "sum" }, column, at.span);
  const group: Token = { kind: "group", by: time, per: true, start: time.start, end: time.end };
  if (is(outer, "extreme")) return [outer, total, group, ...modifiers];
  return overOf(outer.fn) && [{ ...total, over: overOf(outer.fn) }, group, ...modifiers];
};

/** "total weight", "min and max price", "average height and weight" */
const statistic: Rule = (at) => {
  const first = at.take("fn");
  const fns = first && [first, ...at.many(() => at.words("and", "comma").length > 0 && at.take("fn"))];
  at.words("of", "value", "all", "their", "overall");
  const between = [...at.many(() => at.take("convert") ?? (is(at.next, "time") && at.next.grouping && at.take("time"))), ...at.modifiers()];
  const column = at.take("column");
  if (!fns || !column || column.implied || (!isAmount(column.column) && column.column.type !== "number" && !isDate(column.column))) return undefined;
  const others = at.many(() => {
    const other = at.words("and", "comma").length > 0 && at.take("column");
    return other && isAmount(other.column) && !is(at.next, "bound", "number") && other;
  });
  return [...[column, ...others].flatMap((each) => fns.map((fn) => aggregate(fn, each, at.span))), ...between];
};

function counted(at: Cursor, scope: Scope, distinct: boolean): Token[] | undefined {
  const modifiers = at.modifiers();
  const noun = at.take("table", "column", "time");
  if (!noun || (is(noun, "time") && noun.grouping)) return undefined;
  if (is(noun, "column") && isAmount(noun.column) && !distinct) {
    const measure: Measure = { fn: "count", column: operandOf(noun) };
    return at.word("rows", "value") && [{ kind: "measure", table: noun.table, measure, ...at.span }, ...modifiers];
  }
  // A table that repeats its things, such as `order_id` in a sheet of order lines, counts them by their id.
  const id = is(noun, "table") && distinct && noun.table.key.length === 0 && placeIn(noun.table, noun.table.columns.find(({ label }) => label === `${noun.table.label} id`)?.name);
  return [countOf(id ? { ...noun, kind: "column", ...id } : noun, at.span, scope), ...modifiers];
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
  if (!opened && !(is(tokens?.[0], "measure") && tokens[0].counted?.kind === "table")) return undefined;
  const pronoun: Token[] = words.includes("those") || words.includes("their") ? [{ kind: "word", tag: "those", ...at.span }] : [];
  return tokens && [...(more ? [more] : []), ...tokens, ...pronoun];
};

/** "order count" */
const nounThenCount: Rule = (at, scope) => {
  const distinct = at.word("distinct");
  const noun = at.take("table", "column");
  if (!noun || tagged(at.before, "by", "per", "each", "which") && is(noun, "column") || !at.word("count")) return undefined;
  return (is(noun, "table") || distinct || !isAmount(noun.column)) && [countOf(noun, at.span, scope)];
};

/** "the most late orders", "more than 3 different cities" */
const amountOfThings: Rule = (at, scope) => {
  const opener = at.take("extreme", "bound");
  if (!opener || (is(opener, "extreme") && !opener.amount) || (is(opener, "bound") && opener.bound.unit)) return undefined;
  const distinct = at.word("distinct");
  const tokens = counted(at, scope, Boolean(distinct));
  const [figure, ...modifiers] = tokens ?? [];
  if (!is(figure, "measure")) return undefined;
  if (is(opener, "extreme")) return [opener, figure, ...modifiers];
  const noun = figure.counted;
  if (is(noun, "table") && !opener.bound.average) return [...modifiers, { ...noun, count: opener.bound, ...at.span }];
  return [{ kind: "having", table: figure.table, measure: figure.measure, bound: opener.bound, ...at.span }, ...modifiers];
};

/** "average number of orders", "average total weight" */
const overGroups: Rule = (at) => {
  const fn = at.take("fn")?.fn;
  at.word("of");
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
  if (is(noun, "column") && !amount && !noun.plural) return undefined;
  const figure = is(noun, "measure") ? noun : amount ? aggregate({ fn: "sum" }, noun, at.span) : countOf(noun, at.span, scope);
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

export const STATISTICS: Rule[] = [correlation, extremeByName, comparative, unitAsAmount, ofTotals, statistic];
export const COUNTS: Rule[] = [count, nounThenCount, amountOfThings, rate, overGroups, share, having];
