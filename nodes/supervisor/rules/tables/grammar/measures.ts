import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Aggregate, AggregateFunction } from "../../../../../state/query.js";
import { fieldOf, isAmount, isDate, operandOf, ownId, unitOf } from "../schema.js";
import { hasWord, is, type Noun, ofKind, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { type Rule, type Scope, typed } from "./cursor.js";
import { amountFor } from "./filters.js";
import { areLinesOf, BASKET, linesOf } from "./lines.js";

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
export function countOf(noun: Noun, span: Span, scope: Scope, distinct = false): Token<"measure"> {
  const { schema, home } = scope;
  const figure = { kind: "measure", counted: noun, start: span.start, end: span.end } as const;
  // A sheet with a row for each line of an order counts its orders by their id.
  const id =
    is(noun, "table") && noun.table.key.length === 0 && !/^(row|record|entr|line)/i.test(typed(scope, noun))
      ? ownId(noun.table)
      : undefined;
  if (
    id &&
    (distinct || (id.column.distinct ?? Infinity) < 0.9 * (id.table.rowCount ?? 0) - (id.column.missing ?? 0))
  ) {
    scope.notes.push(`I counted each ${id.column.label} once.`);
    return {
      ...figure,
      counted: { kind: "column", ...id, ...spanOf(noun) },
      table: id.table,
      measure: { fn: "distinct", column: fieldOf(id) },
    };
  }
  if (is(noun, "table") && !noun.via)
    return { ...figure, table: noun.table, measure: { fn: "count", table: noun.table.name } };
  const place = is(noun, "table") ? noun.via : is(noun, "column") ? noun : (noun.names ?? schema.dateOf(home));
  if (!place) throw new Unclear(noun, "The data has no date, so I cannot count {}.");
  const part = is(noun, "time") ? noun.part : undefined;
  return { ...figure, table: place.table, measure: { fn: "distinct", column: fieldOf(place), ...(part && { part }) } };
}

export const overOf = (fn: AggregateFunction) =>
  fn === "mean" || fn === "median" || fn === "min" || fn === "max" ? fn : undefined;

/** "correlation between height and weight", "is height correlated with weight" */
const correlation: Rule = (at) => {
  const first = at.take("column");
  at.words("is", "verb");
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

/** "the widest price range" ranks by the highest less the lowest. */
const rankedRange: Rule = (at) => {
  const leading = at.take("column");
  if (!at.word("range", "vary") || !(ofKind(at.tokens, "extreme", "bound").length > 0 || hasWord(at.tokens, "sort")))
    return undefined;
  at.words("of", "in");
  const column = leading ?? at.take("column");
  if (!column) throw new Unclear(at.span, 'Please put {} beside its column, as in "the largest price range".');
  const [highest, lowest] = [aggregate({ fn: "max" }, column, at.span), aggregate({ fn: "min" }, column, at.span)];
  return [{ ...highest, measure: { fn: "difference", left: highest.measure, right: lowest.measure } }];
};

/** "price range", "how much did the price vary" */
const range: Rule = (at) => {
  if (!at.word("range", "vary")) return undefined;
  return [
    { kind: "fn", fn: "min", ...at.span },
    { kind: "word", tag: "and", ...at.span },
    { kind: "fn", fn: "max", ...at.span },
  ];
};

/** "which depot has the maximum weight" ranks depots. */
const extremeByName: Rule = (at) => {
  const fn = at.take("fn")?.fn;
  if ((fn !== "min" && fn !== "max") || ofKind(at.tokens, "extreme", "bound").length > 0) return undefined;
  // So does "the price at maximum weight" rank rows.
  const amounts = new Set(ofKind(at.tokens, "column").flatMap(({ column }) => (isAmount(column) ? column : [])));
  const follows = tagged(at.before, "in") || (tagged(at.before, "is") && hasWord(at.earlier, "that"));
  const asks =
    (follows && amounts.size > 1 && ofKind(at.tokens, "fn").length === 1) ||
    hasWord(at.earlier, "who", "when") ||
    (ofKind(at.earlier, "table", "column", "time").length > 0 && tagged(at.before, "have", "with", "verb"));
  return asks && [{ kind: "extreme", direction: fn === "max" ? "desc" : "asc", ...at.span }];
};

/** "which is heavier", where nothing follows to compare with. */
const comparative: Rule = (at) => {
  const column = at.take("column");
  const op = at.take("compare")?.op;
  const asked = at.earlier.some(
    (token, index) =>
      tagged(token, "who") ||
      (tagged(token, "which") &&
        (is(at.tokens[index + Number(is(at.tokens[index + 1], "filter")) + 1], "table", "column", "time") ||
          hasWord(at.later, "or"))),
  );
  if ((op !== ">" && op !== "<") || !asked || hasWord(at.later, "than", "versus")) return undefined;
  return [
    { kind: "extreme", direction: op === ">" ? "desc" : "asc", amount: !column?.implied, ...at.span },
    ...(column ? [column] : []),
  ];
};

/** "how many tonnes", "total litres": the unit names the amount. */
const unitAsAmount: Rule = (at, scope) => {
  const opener = at.word("count", "much");
  const more = at.take("compare");
  const unit = at.take("unit");
  if (!unit) return undefined;
  if (!opener && /\b(an?|one) $/i.test(scope.text.slice(0, unit.start)))
    throw new Unclear(unit, 'For the figure of one {}, please ask as in "cost per kg".');
  const convert: Token = { kind: "convert", unit: unit.unit, start: unit.start, end: unit.end };
  const named = ofKind(at.tokens, "column").some(({ column }) => isAmount(column)) && !tagged(at.before, "per");
  const sum: Token[] =
    opener && ofKind(at.tokens, "fn", "extreme").length === 0 ? [{ kind: "fn", fn: "sum", ...at.span }] : [];
  const rest = [...(more ? [more] : []), ...sum];
  if (tagged(at.before, "in", "to", "is") && !opener && (named || scope.previous)) return [convert];
  if (named && (opener || is(at.before, "column") || is(at.next, "column") || is(at.later[1], "column")))
    return [convert, ...rest];
  return [convert, ...rest, amountFor(unit.unit, scope.home, unit, scope, (label, words) => `${label} in ${words}`)];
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

/** "average quantity per order", "average order value" and "median weight of an order" go by the totals of its lines. */
const perBasket: Rule = (at, scope) => {
  const fn = at.take("fn")?.fn;
  const modifiers = at.modifiers();
  const leading = at.take("table");
  const column = at.take("column");
  if (!fn || !overOf(fn) || !column?.column.additive) return undefined;
  const owner = column.owned && ({ kind: "table", table: column.table, ...spanOf(column) } as const);
  const named = owner && !tagged(at.next, "per", "by", "each") ? owner : leading;
  if (!named) at.attempt(() => at.word("of") && at.take("table")?.table === column.table);
  const link = named ? undefined : at.word("per", "of");
  if (link) modifiers.push(...at.modifiers());
  const by = named ?? (link && at.take("table", "column"));
  // The highest for each order is a list, and lines that run side by side do not add up to a length of time.
  if (!by || (link === "per" ? /min|max/.test(fn) : unitOf(column.column)?.dimension === "time")) return undefined;
  const id = is(by, "column") ? by : by.table === column.table ? ownId(by.table) : undefined;
  const hasLines = id
    ? BASKET.test(id.column.label) && (id.column.distinct ?? Infinity) < 0.9 * (id.table.rowCount ?? 0)
    : areLinesOf(column.table, by.table);
  const isFarther = (lines: TableInfo) =>
    scope.schema.toOne(lines, column.table) && !scope.schema.toOne(by.table, column.table);
  if (!hasLines && is(by, "table") && linesOf(by.table, scope.schema).some(isFarther))
    throw new Unclear(
      at.span,
      `The ${column.column.label} is that of one ${column.table.label}, so I cannot work out {}.`,
    );
  // "The average order line total" is that of a line.
  if (!hasLines || (link !== "per" && /\b(line|item)\b/i.test(typed(scope, at.span)))) return undefined;
  return [
    { ...aggregate({ fn: "sum" }, column, at.span), over: overOf(fn) },
    { kind: "group", by: id ? { kind: "column", ...id, ...spanOf(by) } : by, per: true, ...spanOf(by) },
    ...modifiers,
  ];
};

/** In "average daily peak power", the peak is each day's, and ranks nothing. */
const peakOfEach: Rule = (at, scope) => {
  const extreme = at.take("extreme");
  const outer = at.earlier.findLast((token) => !is(token, "time") && !tagged(token, "of"));
  if (!extreme || extreme.weak || extreme.amount || extreme.judged || !is(at.next, "column") || at.next.implied)
    return undefined;
  if (!is(outer, "fn") || !/mean|median/.test(outer.fn) || /^on /i.test(typed(scope, outer))) return undefined;
  return [{ kind: "fn", fn: extreme.direction === "desc" ? "max" : "min", ...at.span }];
};

/** In "what percentage of seats were booked", both are counts, and the first may or may not include the second. */
const shareOfCount: Rule = (at, scope) => {
  const whole = at.word("share") && at.word("of") && at.take("column");
  at.word("that");
  const part = at.word("is") && at.take("column");
  if (!whole || !part || !isAmount(whole.column) || !isAmount(part.column) || is(at.next, "bound", "compare"))
    return undefined;
  const total = (column: Token<"column">) => aggregate({ fn: "sum" }, column, at.span);
  const isNamed = typed(scope, whole).toLowerCase() === whole.column.label;
  if (!isNamed || whole.column === part.column || !whole.column.additive || !part.column.additive)
    throw new Unclear(whole, "I cannot tell which total {} stands for. Please name its column in full.");
  return [{ ...total(part), measure: { fn: "percent", left: total(part).measure, right: total(whole).measure } }];
};

/** "total weight", "min and max price", "average height and weight" */
const statistic: Rule = (at) => {
  const first = at.take("fn");
  const fns = first && [first, ...at.many(() => at.words("and", "comma").length > 0 && at.take("fn"))];
  const single = at.words("of", "value", "all", "their", "overall", "single").includes("single");
  const between = [
    ...at.many(() => at.take("convert") ?? (is(at.next, "time") && at.next.grouping && at.take("time"))),
    ...at.modifiers(),
  ];
  const column = at.take("column");
  if (
    !fns ||
    fns.some(({ fn }) => fn === "correlation") ||
    !column ||
    column.implied ||
    (!isAmount(column.column) && column.column.type !== "number" && !isDate(column.column))
  )
    return undefined;
  if (
    column.total &&
    !single &&
    first.fn === "mean" &&
    tagged(at.next, "per") &&
    !(is(at.later[1], "table") && at.later[1].table === column.table)
  ) {
    throw new Unclear(first, "Does {} mean the average of the totals, or of single rows?", [
      "average total",
      "average single-row",
    ]);
  }
  const others = at.many(() => {
    const other = at.words("and", "comma").length > 0 && at.take("column");
    return other && isAmount(other.column) && !is(at.next, "bound", "number") && other;
  });
  return [...[column, ...others].flatMap((each) => fns.map((fn) => aggregate(fn, each, at.span))), ...between];
};

export const STATISTICS: Rule[] = [
  correlation,
  extremeByName,
  peakOfEach,
  rankedRange,
  range,
  comparative,
  unitAsAmount,
  ofTotals,
  perBasket,
  shareOfCount,
  statistic,
];
