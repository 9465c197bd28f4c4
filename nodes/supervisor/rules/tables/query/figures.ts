import type { Measure } from "../../../../../state/query.js";
import { amountFor, numberTest, unitFor } from "../grammar/filters.js";
import { aggregate, countOf } from "../grammar/measures.js";
import { isAmount, isDate } from "../schema.js";
import { is, type Span, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { columnsFor } from "../words/concepts.js";
import type { Draft } from "./draft.js";
import { isBareAmount } from "./subject.js";

function rowCount(draft: Draft, span: Span): Token<"measure"> {
  const { subject, scope } = draft;
  const mention = draft.all("table").find(({ negated, count }) => !negated && !count);
  const table = mention?.table ?? tableOf(subject) ?? scope.home;
  return countOf({ kind: "table", table, start: span.start, end: span.end }, span, scope);
}

/** What an amount named without a statistic means for many rows. */
export function usualStatistic(draft: Draft, column: Token<"column">): Token<"measure"> {
  const { additive, label } = column.column;
  if (additive === undefined) throw new Unclear(column, "Do you want the total or the average of {}?", [`total ${label}`, `average ${label}`]);
  if (!additive) draft.note(`I took the average ${label}.`);
  return aggregate({ fn: additive ? "sum" : "mean" }, column, column);
}

/** "how many?", "how much?", "most common", "more than once", "over 5 kg": words that lack their noun. */
export function completeFigures(draft: Draft): void {
  const { scope, subject } = draft;
  for (const token of draft.all("bound")) {
    const earlier = draft.tokens.slice(0, draft.tokens.indexOf(token));
    const inherited = draft.all("measure").find((figure) => figure.inherited);
    const grouped = inherited && draft.all("group").length > 0;
    const figure = earlier.findLast((each) => is(each, "measure") && !each.counted && subject) ?? (grouped ? inherited : undefined);
    if (is(figure, "measure") && (!token.bound.unit || grouped)) {
      draft.replace(token, { ...token, kind: "having", table: figure.table, measure: figure.measure });
      continue;
    }
    const near = earlier.findLast((each) => is(each, "table", "measure"));
    const table = tableOf(near) ?? tableOf(subject) ?? scope.home;
    const last = is(near, "measure") ? near : inherited;
    const own = !token.bound.unit && last && "column" in last.measure && !last.counted ? scope.schema.place(last.measure.column, last.table) : undefined;
    const ordered = scope.previous && !token.bound.unit ? scope.schema.place(scope.previous.orderBy?.[0]?.column, table) : undefined;
    const known = own ?? (ordered && isAmount(ordered.column) ? ordered : undefined);
    const column: Token<"column"> = known ? { ...token, kind: "column", ...known } : amountFor(token.bound.unit, table, token, scope);
    const filter = numberTest(column, token.bound, token);
    draft.replace(token, { kind: "filter", table: column.table, filter, loose: { place: column, bound: token.bound }, start: token.start, end: token.end });
  }
  const figures = () => draft.tokens.some((token) => is(token, "measure") || isBareAmount(token));
  const count = draft.word("count");
  if (count) {
    // "How many of the orders" and "orders: how many?" count what would have been listed.
    const listed = subject && is(subject, "table") && draft.all("extreme").length === 0;
    draft.replace(count, listed ? countOf(subject, count, scope) : rowCount(draft, count));
    if (listed) draft.subject = undefined;
  }
  const common = draft.word("common");
  if (common && subject && !is(subject, "table") && !figures()) draft.replace(common, rowCount(draft, common));
  const repeated = draft.word("repeated");
  if (repeated && is(subject, "column")) {
    const { table, measure } = rowCount(draft, repeated);
    draft.replace(repeated, { kind: "having", table, measure, bound: { op: ">", values: [1] }, start: repeated.start, end: repeated.end });
  }
  const much = draft.word("much");
  if (much && !figures()) draft.replace(much, amountFor(undefined, scope.home, much, scope), much);
}

/** A statistic that stands apart from its amount: "weight per month, summed", "and the minimum?". */
export function applyLooseStatistics(draft: Draft): void {
  const { schema } = draft.scope;
  const fns = draft.all("fn").filter(({ fn }) => fn !== "correlation");
  const [first] = fns;
  if (!first) return;
  const amounts = draft.all("column").filter((column) => isBareAmount(column) && isAmount(column.column));
  const figure = draft.all("measure").at(-1);
  const measured = figure && "column" in figure.measure && !figure.counted ? figure.measure.column : undefined;
  const place = figure && schema.place(measured, figure.table);
  if (amounts.length > 0) {
    for (const column of amounts) draft.replace(column, ...fns.map((fn) => aggregate(fn, column, column)));
  } else if (figure && fns.length === 1 && first.fn === "sum" && (figure.measure.fn === "count" || figure.measure.fn === "sum" || figure.counted) && !figure.inherited) {
    // "How many in total" says no more than "how many".
  } else if (figure && fns.length === 1 && (first.fn === "mean" || first.fn === "median") && draft.all("group").some(({ per, by, inherited }) => (per || is(by, "time")) && !inherited) && (figure.measure.fn === "sum" || figure.counted)) {
    draft.replace(figure, { ...figure, over: first.fn });
  } else if (figure && place && (figure.inherited || draft.tokens.some((token) => tagged(token, "and", "comma")))) {
    const column: Token<"column"> = { kind: "column", ...place, start: first.start, end: first.end };
    draft.replace(figure, ...(figure.inherited && !draft.has("also") ? [] : [figure]), ...fns.map((fn) => aggregate(fn, column, fn)));
  } else if (figure?.measure.fn === "sum" && fns.length === 1 && first.fn === "mean" && place) {
    draft.replace(figure, { ...figure, measure: { ...figure.measure, fn: "mean" } });
  } else if (!figure) {
    const column = amountFor(undefined, tableOf(draft.subject) ?? draft.scope.home, first, draft.scope);
    draft.replace(first, ...fns.map((fn) => aggregate(fn, column, fn)));
    if (is(draft.subject, "table")) draft.subject = undefined;
  } else return;
  draft.drop(...fns);
}

/** "Customers who spent over 100" tests each customer's total; "orders over 100" tests each order. */
export function testTotals(draft: Draft): void {
  const counted = draft.all("measure")[0]?.counted;
  const owner = draft.subject ?? counted;
  for (const token of draft.all("filter")) {
    const { loose } = token;
    if (!owner || !loose?.place.column.additive || draft.all("table").some(({ table }) => table === token.table)) continue;
    if (is(owner, "table") && draft.scope.schema.toOne(owner.table, token.table)) continue;
    if (draft.all("measure").some((figure) => figure.counted !== owner && figure.table === token.table)) continue;
    const { table, measure } = aggregate({ fn: "sum" }, loose.place, token);
    draft.replace(token, { kind: "having", table, measure, bound: loose.bound, start: token.start, end: token.end });
  }
  for (const token of draft.all("having")) {
    // "Orders with a total price over 100" and "the sum of weights over 5" have no groups to test.
    const place = "column" in token.measure ? draft.scope.schema.place(token.measure.column, token.table) : undefined;
    const ownRows = is(owner, "table") && owner.table === token.table && token.measure.fn === "sum";
    if (!place || !(ownRows || (!owner && draft.all("group").length === 0))) continue;
    const span = { start: token.start, end: token.end };
    const filter: Token = { kind: "filter", table: token.table, filter: numberTest({ kind: "column", ...place, ...span }, token.bound, span), ...span };
    const figure: Token[] = ownRows || draft.all("measure").length > 0 ? [] : [{ kind: "measure", table: token.table, measure: token.measure, ...span }];
    draft.replace(token, ...figure, filter);
  }
}

/** Gives each amount that is still bare its statistic, unless the question lists or ranks single rows. */
export function measureAmounts(draft: Draft): void {
  const { subject, scope } = draft;
  const extremes = draft.all("extreme");
  const [extreme] = extremes;
  const groups = draft.all("group");
  const rowsOf = is(subject, "table") ? subject.table : undefined;
  if (extreme && !draft.tokens.some((token) => is(token, "measure") || isBareAmount(token) || (is(token, "column") && isDate(token.column)))) {
    const [main, rival] = rowsOf ? columnsFor(rowsOf, "=total =amount") : [];
    if (rowsOf && !draft.has("common")) {
      const column: Token<"column"> = main && !rival ? { ...extreme, kind: "column", ...main } : amountFor(undefined, rowsOf, extreme, scope);
      draft.replace(extreme, extreme, { ...column, implied: true });
    } else if (subject && !rowsOf && (extreme.amount || extreme.weak)) draft.tokens.push(rowCount(draft, extreme));
  }
  const named = draft.all("column").filter((column) => isBareAmount(column) || (extreme && isDate(column.column) && is(draft.beside(column, -1), "extreme")));
  // "What did the heaviest parcel weigh" names one column twice.
  const amounts = named.filter((column, index) => named.findIndex((other) => other.column === column.column) === index);
  draft.drop(...named.filter((column) => !amounts.includes(column)));
  const contrast = draft.has("compare", "versus", "than", "difference", "change", "rise", "fall", "ratio", "trend", "share", "together", "per", "divided", "minus");
  const identified = draft.all("filter").filter(({ identifies }) => identifies);
  const extremeOnly = extreme && !subject && draft.all("limit").length === 0 && !draft.has("when") && draft.all("measure").length === 0 && !extreme.weak;
  if (extremeOnly && !draft.has("change", "rise", "fall") && !draft.all("filter").some(({ picks }) => picks && draft.has("or"))) {
    for (const column of amounts) draft.replace(column, ...extremes.map(({ direction }) => aggregate({ fn: direction === "desc" ? "max" : "min" }, column, column)));
    if (amounts.length > 0) draft.drop(...extremes);
    return;
  }
  for (const column of amounts) {
    const ownRows = rowsOf ? scope.schema.toOne(rowsOf, column.table) : !subject;
    if (extreme && ownRows && (draft.all("measure").length === 0 || rowsOf) && !draft.has("change", "rise", "fall")) continue;
    if (extreme && subject && !ownRows) {
      const single = draft.all("table").some(({ table, plural }) => table === column.table && !plural);
      const peak = single || isDate(column.column) || (!column.column.additive && !column.implied && !extreme.weak && draft.beside(column, -1) === extreme && column.column.additive === false);
      if (peak) draft.replace(column, aggregate({ fn: extreme.direction === "desc" ? "max" : "min" }, column, column));
      else draft.replace(column, usualStatistic(draft, column));
      continue;
    }
    const oneRow = identified.some(({ table }) => scope.schema.toOne(table, column.table));
    const lists = (rowsOf && ownRows) || oneRow || draft.has("sort") && ownRows || draft.all("column").some((other) => !isBareAmount(other) && !isDate(other.column));
    const summary = groups.length > 0 || contrast || draft.all("measure").length > 0 || (subject && !ownRows);
    const wholly = column.column.additive && !(column.plural && !column.column.counts && !column.total && draft.has("show"));
    if (summary || (!lists && wholly)) draft.replace(column, usualStatistic(draft, column));
  }
}

/** "in tonnes" converts every measure of that kind. */
export function convertUnits(draft: Draft): void {
  for (const wanted of draft.take("convert")) {
    const problems: unknown[] = [];
    let fitted = false;
    const convert = (token: Token<"measure" | "having">, measure: Measure): Measure => {
      const field = "column" in measure && measure.fn !== "count" && measure.fn !== "distinct" ? measure.column : undefined;
      const place = draft.scope.schema.place(field, token.table);
      if (!place || !("column" in measure)) return measure;
      try {
        const unit = unitFor(place, wanted.unit, wanted);
        fitted = true;
        return { ...measure, unit };
      } catch (problem) {
        problems.push(problem);
        return measure;
      }
    };
    for (const token of draft.all("measure")) draft.replace(token, { ...token, measure: convert(token, token.measure) });
    const shown = draft.all("column").some((column) => isAmount(column.column) && column.column.unit === wanted.unit.symbol);
    if (!fitted && !shown) throw problems[0] ?? new Unclear(wanted, "I can convert totals and other statistics to {}, but not single rows.");
  }
}
