import { DateTime } from "luxon";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { type Filter, type Measure, type Query, TIME_BUCKETS } from "../../../../../state/query.js";
import { placeIn, type Schema } from "../schema.js";
import { is, type Noun, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";
import type { Draft } from "./draft.js";
import { pickedBy } from "./nested.js";
import { bareSuperlative, onlyDescribes } from "./points-back.js";
import { relate } from "./related.js";
import { isBareAmount } from "./subject.js";
import { swapBound, swapNoun } from "./swaps.js";

/** After a maximum, "when was that?" asks for its row. */
export function whenWasThat(words: Token[], previous: Query | undefined, schema: Schema): Token[] {
  const [measure, other] = previous?.measures ?? [];
  const [when] = words.filter((token) => !tagged(token, "and"));
  const bare = tagged(when, "when") && words.every((token) => is(token, "word"));
  if (!when || !bare || other || previous?.groupBy || (measure?.fn !== "min" && measure?.fn !== "max")) return words;
  const table = previous && schema.table(previous.table);
  const place = table && schema.place(measure.column, table);
  if (!place) return words;
  const direction = measure.fn === "max" ? "desc" : "asc";
  return [when, { kind: "extreme", direction, ...spanOf(when) }, { kind: "column", ...place, ...spanOf(when) }];
}

const END = { start: 0, end: 0 };

function carriedFilters(previous: Query, table: TableInfo): Token<"filter">[] {
  return (previous.filters ?? []).map((filter) => ({
    kind: "filter",
    table,
    filter,
    inherited: true,
    local: true,
    ...END,
  }));
}

/** The conditions that pick the part, where the whole answer was one percentage of some rows. */
function partIn({ measures = [], groupBy }: Query): Filter[] {
  const [measure, other] = measures;
  if (other || groupBy || measure?.fn !== "percent") return [];
  return "where" in measure.left ? (measure.left.where ?? []) : [];
}

function carriedMeasures(measures: Measure[], table: TableInfo): Token<"measure">[] {
  return measures.map((measure) => ({ kind: "measure", table, measure, inherited: true, ...END }));
}

/** "And the month before?" counts from the period of the last question, which must be one such month. */
function stepPeriod(draft: Draft, previous: Query, table: TableInfo): void {
  const [time, word] = draft.tokens.filter((token) => !tagged(token, "that", "those")).slice(-2);
  const last = previous.filters?.find((filter) => "period" in filter);
  if (!is(time, "time") || time.plural || !word || !tagged(word, "before", "after") || !last) return;
  const unit = TIME_BUCKETS.find((bucket) => bucket === time.part);
  const start = DateTime.fromISO(last.period.from ?? "", { zone: "utc" });
  const day = (date: DateTime) => date.toFormat("yyyy-MM-dd");
  if (!unit || day(start.startOf(unit)) !== last.period.from || day(start.endOf(unit)) !== last.period.to)
    throw new Unclear(spanOf(time, word), "The last question was not about one such period, so please name {}.");
  const moved = start.plus({ [unit]: tagged(word, "before") ? -1 : 1 });
  const filter = { column: last.column, period: { from: day(moved), to: day(moved.endOf(unit)) } };
  draft.drop(word);
  draft.replace(time, { kind: "filter", table, filter, timed: true, ...spanOf(time, word) });
}

/** After one figure, "who are they?" and "which ones are late?" ask for the rows behind it. */
function asksForRows({ tokens, scope }: Draft, { measures, groupBy }: Query): boolean {
  const plain = (token: Token) =>
    is(token, "filter", "when", "bound") || tagged(token, ...GLUE, "which", "who", "those", "and", "or", "not");
  const opens = /^\W*(and )?(which|who (are|were) (they|those|these))\b/i.test(scope.text);
  return opens && measures !== undefined && !groupBy && tokens.every(plain);
}

/** Adds to a follow-up whatever it leaves unsaid. Gives the clauses of the last query that still hold. */
export function inherit(draft: Draft): Partial<Query> {
  const { previous: last, schema } = draft.scope;
  const table = last && schema.table(last.table);
  if (!last || !table) return {};
  const previous = swapNoun(draft, last, table);
  swapBound(draft, previous, [...(previous.filters ?? []), ...partIn(previous)], table);
  const pronoun = draft.word("those", "their");
  const [first] = draft.tokens;
  // After the mean weight of each group, "lightest" ranks by that mean.
  const superlative = bareSuperlative(draft.tokens);
  const [shown, further] = previous.measures ?? [];
  const measured = shown && "column" in shown ? schema.place(shown.column, table) : undefined;
  if (previous.groupBy && superlative) {
    if (further || superlative.column !== measured?.column)
      throw new Unclear(
        superlative,
        "The last answer has no one figure that {} could rank. Please ask the whole question.",
      );
    draft.drop(superlative);
  }
  const describes = onlyDescribes(draft.tokens);
  const narrows =
    describes || tagged(first, "only", "except") || draft.has("only") || (tagged(first, "again") && !draft.has("show"));
  const rows = draft.all("table").find(({ negated, count }) => !negated && !count);
  // "Only late orders" narrows the last question, and does not ask for a list of them.
  const described = rows && draft.all("filter").length > 0 && schema.toOne(table, rows.table) && !pronoun;
  const resumes = narrows || (tagged(first, "and") && previous.measures && !draft.has("show", "which"));
  if ((rows?.table === table && narrows) || (described && resumes)) draft.drop(rows);
  stepPeriod(draft, previous, table);
  if (tagged(first, "next")) draft.drop(first);
  const opening = draft.tokens.find((token) => is(token, "table", "measure", "column", "group"));
  const lists =
    (is(opening, "table") && !opening.negated && !opening.count && !describes) ||
    (is(opening, "column") && !isBareAmount(opening) && opening.column.role !== "time" && !draft.has("sort"));
  const asks = draft.all("group").some(({ asked }) => asked) || draft.has("who", "when");
  const ownFigure = draft.tokens.some((token) => is(token, "measure") || isBareAmount(token) || tagged(token, "count"));
  const shows =
    asksForRows(draft, previous) ||
    (draft.has("show", "which") &&
      !draft.has("count", "share") &&
      pronoun &&
      draft.tokens.every((token) => is(token, "word")) &&
      !previous.groupBy);
  const picked = previous.limit !== undefined || previous.having !== undefined;
  const reranks = draft.all("extreme", "limit").length > 0 || draft.has("sort", "ascending", "descending");
  if (pronoun && picked && !reranks && (lists || asks || ownFigure || draft.all("group", "fn").length > 0)) {
    // "Their orders" are all of them; "those" are the rows that were counted.
    const sameRows = previous.groupBy && !draft.has("their") && draft.all("when").length === 0;
    draft.tokens.push(pickedBy(previous, pronoun, draft.scope), ...(sameRows ? carriedFilters(previous, table) : []));
    if (!lists && !ownFigure) draft.tokens.push(...carriedMeasures(previous.measures ?? [], table));
    return {};
  }
  draft.tokens.push(...carriedFilters(previous, table));
  // After a percentage, "those" and a bare "how many?" are about the part that it counted.
  const recounts = draft.has("count") && draft.tokens.every((token) => is(token, "word") || token.end === 0);
  if ((pronoun && (lists || shows || ownFigure)) || (recounts && !draft.has("overall", "all")))
    draft.tokens.push(...carriedFilters({ ...previous, filters: partIn(previous) }, table));
  // What was counted once each is listed once each.
  if (
    shows &&
    measured &&
    shown?.fn === "distinct" &&
    !shown.part &&
    !/\brows?\b/i.test(draft.scope.text) &&
    !draft.has("show")
  )
    draft.tokens.push({ kind: "word", tag: "distinct", ...END }, { kind: "column", ...measured, plural: true, ...END });
  if (lists || shows) return {};
  if (!ownFigure) {
    const measures = previous.measures ?? previous.orderBy?.flatMap(({ measure }) => measure ?? []) ?? [];
    draft.tokens.push(...carriedMeasures(measures, table));
    const sorted = schema.place(previous.orderBy?.[0]?.column, table);
    if (sorted && measures.length === 0 && draft.all("extreme").length > 0)
      draft.tokens.push({ kind: "table", table, ...END }, { kind: "column", ...sorted, implied: true, ...END });
  }
  const regroups = draft.all("group").length > 0 && (!draft.has("split") || picked) && !draft.has("also");
  const overall =
    draft.has("overall") ||
    (pronoun && ownFigure && draft.has("those")) ||
    (draft.has("count") && draft.tokens.every((token) => is(token, "word", "filter")));
  const keepsGroups = !regroups && !asks && !overall;
  for (const { column, part } of keepsGroups ? (previous.groupBy ?? []) : []) {
    const place = schema.place(column, table);
    const via = column.includes(">")
      ? schema.catalogue.tables.flatMap((each) => placeIn(each, column.split(">")[0]) ?? [])[0]
      : undefined;
    const by: Noun | undefined =
      place && (part ? { kind: "time", part, names: place, ...END } : { kind: "column", ...place, via, ...END });
    if (by) draft.tokens.unshift({ kind: "group", by, inherited: true, ...END });
  }
  const { having, orderBy, limit, limitPer, overGroups, select } = previous;
  const [figure, another] = draft.all("measure");
  // "And by weight?" ranks the same groups by another figure.
  if (ownFigure && figure && !another && keepsGroups && limit && !having && !reranks && draft.has("by"))
    return {
      orderBy: orderBy?.map((order) => (order.measure ? { ...order, measure: figure.measure } : order)),
      limit,
      limitPer,
    };
  if (ownFigure || draft.all("fn").length > 0 || asks || overall) return {};
  return keepsGroups
    ? { having, orderBy, limit, limitPer, overGroups, select }
    : previous.groupBy
      ? { orderBy: orderBy?.filter(({ measure }) => measure), limit }
      : {};
}

/** What a filter is about, so that "and in May?" can replace the period and leave the rest. */
function topicOf(filter: Filter, table: TableInfo, schema: Schema): string | undefined {
  if ("not" in filter) return topicOf(filter.not, table, schema);
  if ("related" in filter)
    return filter.where?.length === 1 && filter.where[0]
      ? topicOf(filter.where[0], schema.table(filter.related) ?? table, schema)
      : undefined;
  if (!("column" in filter)) {
    const [first] = "any" in filter ? filter.any : filter.all;
    return first && topicOf(first, table, schema);
  }
  const place = schema.place(filter.column, table);
  if ("period" in filter || place?.column.calendar === "year") return "period";
  if ("hours" in filter) return "hours";
  const name =
    place?.table.labelColumns.includes(place.column.name) || place?.table.key.includes(place.column.name)
      ? ""
      : place?.column.name;
  const side = /^[<>]/.exec(filter.op)?.[0] ?? "";
  return `${place?.table.name}.${name} ${filter.part ? "part" : ""}${side}`;
}

/** True for two limits on one column that no number meets, as "over 30" and "under 5". */
function contradicts(one: Filter, other: Filter): boolean {
  if (!("op" in one && "op" in other) || one.column !== other.column || one.unit !== other.unit) return false;
  const [low, high] = [">", "<"].map((side) => [one, other].find(({ op }) => op.startsWith(side))?.value);
  return typeof low === "number" && typeof high === "number" && low >= high;
}

/** After "what percentage are red", "and blue?" names another part, and not the whole. */
function replacePart(draft: Draft): void {
  const { schema } = draft.scope;
  for (const figure of draft.all("measure")) {
    const { measure, table, inherited } = figure;
    if (!inherited || measure.fn !== "percent" || !("where" in measure.left) || !measure.left.where) continue;
    const where = measure.left.where.flatMap((old) => {
      const topic = topicOf(old, table, schema);
      const stated = draft
        .all("filter")
        .filter((each) => !each.inherited && !each.negated)
        .filter(
          (each) => (topic && topicOf(each.filter, each.table, schema) === topic) || contradicts(old, each.filter),
        );
      draft.drop(...stated);
      return stated.length > 0 ? relate(table, stated, schema) : [old];
    });
    draft.replace(figure, { ...figure, measure: { ...measure, left: { ...measure.left, where } } });
  }
}

/** Drops each earlier condition that the follow-up states anew. An exclusion only narrows. */
export function dropReplaced(draft: Draft): void {
  replacePart(draft);
  const topic = ({ filter, table }: Token<"filter">) => topicOf(filter, table, draft.scope.schema);
  const stated = draft.all("filter").filter(({ inherited, negated }) => !inherited && !negated);
  const replaces = (each: Token<"filter">, old: Token<"filter">) =>
    (topic(each) !== undefined && topic(each) === topic(old)) ||
    (!draft.has("those", "only") && contradicts(each.filter, old.filter));
  const replaced = draft.all("filter").filter((old) => old.inherited && stated.some((each) => replaces(each, old)));
  const [old] = replaced;
  const current = old && stated.find((each) => topic(each) === topic(old));
  // After "excluding A", a bare "and B" goes on with the list.
  const excludes = old && ("not" in old.filter || ("op" in old.filter && ["!=", "not_in"].includes(old.filter.op)));
  const said = draft.tokens.filter(({ end }) => end > 0);
  if (excludes && current && said.length === 2 && tagged(said[0], "and")) {
    draft.note(`I left out "${draft.typed(current)}" as well.`);
    draft.replace(current, { ...current, negated: true });
    return;
  }
  draft.drop(...replaced);
  // "How does that compare with 2019?" keeps the earlier side.
  if (old && current && !current.sides && draft.has("compare", "versus", "difference", "change")) {
    const sides = [old.filter, current.filter];
    const whole = (filter: Filter) =>
      "period" in filter
        ? [
            filter.period.from?.slice(current.picks?.part === "year" ? 4 : 7),
            filter.period.to?.slice(4, 7) === filter.period.from?.slice(4, 7),
          ].join()
        : "";
    const picks = whole(old.filter) === whole(current.filter) ? current.picks : undefined;
    draft.replace(current, { ...current, filter: { any: sides }, sides, joiner: "versus", picks });
  }
}
