import { rowsOf } from "../../../../../services/query/words/values.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { typed } from "../grammar/cursor.js";
import { amountFor, numberTest } from "../grammar/filters.js";
import { linesOf } from "../grammar/lines.js";
import { aggregate, countOf } from "../grammar/measures.js";
import { isAmount, placesOf } from "../schema.js";
import { is, type Span, spanOf, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { columnsFor, eventsOf, namesPeople } from "../words/concepts.js";
import type { Draft } from "./draft.js";
import { isBareAmount } from "./subject.js";

export function rowCount(draft: Draft, span: Span): Token<"measure"> {
  const { subject, scope } = draft;
  const mention = draft.all("table").find(({ negated, count }) => !negated && !count);
  const table = mention?.table ?? tableOf(subject) ?? scope.home;
  return countOf({ kind: "table", table, ...spanOf(span) }, span, scope);
}

/** The column that a measure runs over, as if it were named at `span`. */
function columnOf(draft: Draft, figure: Token | undefined, span: Span): Token<"column"> | undefined {
  if (!is(figure, "measure") || !("column" in figure.measure) || figure.measure.fn === "distinct") return undefined;
  const place = draft.scope.schema.place(figure.measure.column, figure.table);
  return place && { kind: "column", ...place, ...spanOf(span) };
}

/** "The average tensile" names a kind of test, and so is not about some amount of another table. */
export function refuseValueAsAmount(draft: Draft, statistic: Token, table: TableInfo): void {
  const value = draft.beside(statistic, 1);
  if (!is(value, "filter") || value.table === table || (draft.subject?.start ?? 0) > value.start) return;
  const place = draft.scope.schema.place(value.picks?.column, value.table);
  if (!place || is(draft.beside(value, 1), "table")) return;
  const amounts = place.table.columns.filter(isAmount).map(({ label }) => `${label} of ${draft.typed(value)}`);
  throw new Unclear(
    value,
    `{} is a value of the ${place.column.label}, not an amount. Which amount do you mean?`,
    amounts,
  );
}

/** The amount that tells a row's size. Where a row has lines, a side amount of its own must not stand in for theirs. */
export function sizeOf(...[unit, table, span, scope, reword]: Parameters<typeof amountFor>): Token<"column"> {
  const own = amountFor(unit, table, span, scope, reword);
  const ofLines = linesOf(table, scope.schema).flatMap(({ columns }) => columns.filter(({ additive }) => additive));
  if (unit || ofLines.length === 0 || columnsFor(table, "total amount value price cost").length > 0) return own;
  const labels = [...ofLines, own.column].map(({ label }) => label);
  throw new Unclear(
    span,
    "Which column is {} about?",
    labels.map((label) => reword(label, typed(scope, span))),
  );
}

/** "Members over 65": the age, where people have no other amount and the number could be an age of theirs. */
function ageFor(draft: Draft, token: Token<"bound">, table: TableInfo): Token<"column"> | undefined {
  const [place, rival] = placesOf(table).filter(({ column }) => isAmount(column));
  if (!place || rival || place.column.label !== "age" || !namesPeople(table.label)) return undefined;
  const { values } = token.bound;
  const before = draft.earlier(token).findLast((each) => !tagged(each, "is", "that", "who", "not"));
  const fits = values.length > 0 && values.every((value) => value <= Number(place.column.max));
  if (!fits || !is(before, "table", "measure")) return undefined;
  draft.note(`I took "${draft.typed(token)}" to be about the age.`);
  return { kind: "column", ...place, ...spanOf(token) };
}

/** Finds what each bound tests, where no column stands beside it: "parcels over 5 kg", "only those above 500". */
export function completeBounds(draft: Draft): void {
  const { scope, subject } = draft;
  const inherited = draft.all("measure").find((figure) => figure.inherited);
  for (const token of draft.all("bound")) {
    const { bound } = token;
    const span = spanOf(token);
    const near = draft.earlier(token).findLast((each) => is(each, "table", "measure"));
    const total =
      subject && is(near, "measure") && !near.counted ? near : draft.all("group").length > 0 ? inherited : undefined;
    if (total) {
      draft.replace(token, { kind: "having", table: total.table, measure: total.measure, bound, ...span });
      continue;
    }
    const table = tableOf(near) ?? tableOf(subject) ?? scope.home;
    const sorted = scope.schema.place(scope.previous?.orderBy?.[0]?.column, table);
    const known =
      columnOf(draft, near ?? inherited, span) ??
      (sorted && isAmount(sorted.column) ? ({ kind: "column", ...sorted, ...span } as const) : undefined);
    const place =
      (!bound.unit && (known ?? ageFor(draft, token, table))) ||
      sizeOf(bound.unit, table, span, scope, (label, words) => `${words} in ${label}`);
    draft.replace(token, {
      kind: "filter",
      table: place.table,
      filter: numberTest(place, bound, span),
      loose: { place, bound },
      ...span,
    });
  }
}

/** "how many?", "how much?", "most common", "more than once": words that lack their noun. */
export function completeCounts(draft: Draft): void {
  const { scope, subject } = draft;
  const hasFigure = () => draft.tokens.some((token) => is(token, "measure") || isBareAmount(token));
  const count = draft.word("count");
  const tally = draft.all("column").find(({ column }) => column.counts);
  const next = count && draft.beside(count, 1);
  if (is(next, "measure") && next.measure.fn === "count" && !next.inherited) draft.drop(count);
  else if (count && tally && !subject && !draft.has("and")) {
    draft.drop(count);
    draft.replace(tally, aggregate({ fn: "sum" }, tally, tally));
  } else if (count && is(subject, "table") && !draft.ranks) {
    draft.replace(count, countOf(subject, count, scope));
    draft.subject = undefined;
  } else if (count) draft.replace(count, rowCount(draft, count));
  // "The busiest depot by number of vans" says itself what busy means.
  const busy = draft.word("common");
  if (busy && /^(busi|quiet)est$/i.test(draft.typed(busy)) && draft.has("by") && hasFigure()) draft.drop(busy);
  const common = draft.word("common");
  // The most popular kind of goods is the one most taken, which need not be the one most stocked.
  const stock = tableOf(subject);
  const uses = stock && eventsOf(stock, scope.schema.catalogue);
  if (common && uses && is(subject, "table") && !hasFigure()) {
    draft.note(`I ranked by the number of ${rowsOf(uses)}.`);
    draft.replace(common, countOf({ kind: "table", table: uses, ...spanOf(common) }, common, scope));
  }
  if (
    common &&
    uses &&
    is(subject, "column") &&
    /^popular/i.test(draft.typed(common)) &&
    !hasFigure() &&
    !subject.table.dateColumn &&
    draft.all("table").length === 0
  )
    throw new Unclear(
      { start: (draft.all("extreme")[0] ?? common).start, end: subject.end },
      `Does {} go by ${subject.table.name} or by ${uses.name}?`,
      [subject.table, uses].map(
        ({ name }) =>
          `${subject.column.label} with the ${draft.all("extreme")[0]?.direction === "asc" ? "fewest" : "most"} ${name.replaceAll("_", " ")}`,
      ),
    );
  if (common && subject && !is(subject, "table") && !hasFigure()) {
    // "The most common fault in red vans" counts faults.
    const own = stock && draft.all("table").some(({ table }) => table !== stock && scope.schema.toOne(stock, table));
    const rows = own && countOf({ kind: "table", table: stock, ...spanOf(common) }, common, scope);
    draft.replace(common, rows || rowCount(draft, common));
  }
  const repeated = draft.word("repeated");
  if (repeated && is(subject, "column")) {
    draft.replace(repeated, { ...rowCount(draft, repeated), kind: "having", bound: { op: ">", values: [1] } });
  }
  const much = draft.word("much");
  if (much && !hasFigure()) {
    draft.replace(
      much,
      amountFor(undefined, scope.home, much, scope, (label, words) => `${words} ${label}`),
      much,
    );
  }
}

/** What a measure becomes under statistics that stand apart from it, or nothing if they cannot be meant of it. */
function restated(draft: Draft, figure: Token<"measure">, fns: Token<"fn">[]): Token[] | undefined {
  const fn = fns.length === 1 ? fns[0]?.fn : undefined;
  const total = figure.measure.fn === "sum" || figure.counted !== undefined;
  const periodic = draft.all("group").some(({ per, by, inherited }) => (per || is(by, "time")) && !inherited);
  // "How many in total" says no more than "how many".
  if (fn === "sum" && total && !figure.inherited) return [figure];
  if (fn === "sum" && figure.measure.fn === "count") return [figure];
  if ((fn === "mean" || fn === "median") && total && periodic) return [{ ...figure, over: fn }];
  const column = columnOf(draft, figure, figure);
  const replaces = figure.inherited ? !draft.has("also") : fn === "mean" && total && !draft.has("and");
  if (!column || !(replaces || draft.has("and", "comma", "also"))) return undefined;
  return [...(replaces ? [] : [figure]), ...fns.map((each) => aggregate(each, column, each))];
}

/** Rows that are themselves a figure, so that their average is that of their amount. */
const MEASURED = /\b(rating|review|score|grade|mark|result|reading|measurement|price|salary|wage|bill|payment)$/;

/** "Average entries per class" may well ask for their number. */
function refuseAmountForCount(draft: Draft, statistic: Token<"fn">): void {
  const { subject } = draft;
  const perGroup = draft.all("group").some(({ per }) => per);
  if (statistic.fn !== "mean" || !is(subject, "table") || !subject.plural || !perGroup) return;
  const { table } = subject;
  if (MEASURED.test(table.label) || columnsFor(table, "=total =amount =principal").length > 0) return;
  throw new Unclear(
    statistic,
    `Is {} about the number of ${rowsOf(table)}, or about one of their amounts?`,
    ["number", ...table.columns.filter(isAmount).map(({ label }) => label)].map(
      (name) => `${draft.typed(statistic)} ${name} of`,
    ),
  );
}

/** A statistic that stands apart from its amount: "weight per month, summed", "and the minimum?". */
export function applyLooseStatistics(draft: Draft): void {
  const { subject, scope } = draft;
  const fns = draft.all("fn").filter(({ fn }) => fn !== "correlation");
  const [first] = fns;
  if (!first) return;
  const amounts = draft.all("column").filter(({ column }) => isAmount(column));
  const figure = draft.all("measure").at(-1);
  if (amounts.length > 0) {
    for (const column of amounts) draft.replace(column, ...fns.map((fn) => aggregate(fn, column, column)));
  } else if (figure) {
    const figures = restated(draft, figure, fns);
    if (!figures) return;
    draft.replace(figure, ...figures);
  } else {
    refuseAmountForCount(draft, first);
    refuseValueAsAmount(draft, first, tableOf(subject) ?? scope.home);
    const column = sizeOf(
      undefined,
      tableOf(subject) ?? scope.home,
      first,
      scope,
      (label, words) => `${words} ${label}${is(subject, "table") && subject.start > first.start ? " of" : ""}`,
    );
    draft.replace(first, ...fns.map((fn) => aggregate(fn, column, fn)));
  }
  draft.drop(...fns);
}

/** "Orders by month" and "compare 2019 and 2020" count rows. */
export function countByDefault(draft: Draft): void {
  const { subject, scope } = draft;
  if (draft.all("measure", "having", "column", "extreme").length > 0) return;
  const splits = draft.all("group").some(({ asked, inherited }) => !asked && !inherited);
  const contrasts = draft.has(
    "trend",
    "compare",
    "versus",
    "than",
    "change",
    "rise",
    "fall",
    "difference",
    "ratio",
    "share",
  );
  const listsValues = subject !== undefined && !is(subject, "table");
  if (listsValues ? !draft.has("split", "share", "trend") : !splits && !contrasts) return;
  const judged = /\b(getting (better|worse)( or worse)?|improving|worsening)\b/i.exec(scope.text);
  // More complaints are worse complaints, but a depot is no better for having more rows.
  if (judged && subject && !(is(subject, "table") && subject.table.dateColumn))
    throw new Unclear({ start: judged.index, end: judged.index + judged[0].length }, "By which figure is {} meant?");
  const start = { start: 0, end: 0 };
  // "Plan vs outturn" names no rows to count, and so compares what they amount to.
  const [amount, rival] = columnsFor(scope.home, "=total =amount");
  if (contrasts && !subject && draft.all("table").length === 0 && amount && !rival) {
    draft.note(`I compared the total ${amount.column.label}.`);
    draft.tokens.unshift(aggregate({ fn: "sum" }, { kind: "column", ...amount, ...start }, start));
    return;
  }
  draft.tokens.unshift(is(subject, "table") ? countOf(subject, start, scope) : rowCount(draft, start));
  if (!listsValues) draft.subject = undefined;
}
