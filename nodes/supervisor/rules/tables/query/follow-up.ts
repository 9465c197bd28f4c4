import { DateTime } from "luxon";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { type Filter, type Measure, type Query, TIME_BUCKETS } from "../../../../../state/query.js";
import { isFlag, placeIn, type Schema } from "../schema.js";
import { hasWord, is, type Noun, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";
import type { Draft } from "./draft.js";
import { pickedBy } from "./nested.js";
import { relate } from "./related.js";
import { isBareAmount } from "./subject.js";
import { swapBound, swapNoun } from "./swaps.js";

/** "Who checked it?" and "when was it sent?" name nothing that the pronoun could stand for. */
export const asksAboutIt = (tokens: Token[]): boolean =>
  tagged(tokens[0], "who", "when") &&
  tokens.length <= 4 &&
  hasWord(tokens, "those") &&
  ofKind(tokens, "period", "extreme").length === 0;

/** "For late orders" is a condition and its noun, and asks nothing. */
const onlyDescribes = ([first, ...rest]: Token[]): boolean =>
  tagged(first, "for", "in", "from") &&
  is(rest.at(-1), "table") &&
  rest.length > 1 &&
  rest
    .slice(0, -1)
    .every(
      (token) =>
        is(token, "value", "filter") || (is(token, "column") && isFlag(token.column)) || tagged(token, "and", "or"),
    );

/** The amount inside the superlative of "which is lightest?", which does not say of what. */
function bareSuperlative(tokens: Token[]): Token<"column"> | undefined {
  const [which, verb, extreme, amount, more] = tokens.filter((token) => !tagged(token, "and", "ones", "those", "of"));
  const fits = tagged(which, "which") && tagged(verb, "is") && is(extreme, "extreme") && !more;
  return fits && is(amount, "column") && amount.implied ? amount : undefined;
}

/** True when the words point back at an earlier question: "and in May?", "only those", "their orders". */
export function pointsBack(tokens: Token[], text: string): boolean {
  const [first] = tokens;
  const noun = tokens.findIndex((token) => is(token, "table", "column", "value", "measure"));
  const early = noun < 0 ? tokens : tokens.slice(0, noun);
  const demonstrative = tokens.some(
    (token, index) => tagged(token, "those") && tagged(tokens[index - 1], "of", "for", "in", "from"),
  );
  // In "how many vans do they have", nothing before "they" can be what it stands for.
  const they =
    /^(?:how many|how much|which|what)(?: [\w-]+){1,3} (?:do|does|did|have|had|are|were) (?:they|those|these|it have)\b/i;
  // With one noun before it, as in "which vans carried them", a pronoun cannot stand for that noun.
  const pronoun = tokens.findIndex((token) => tagged(token, "those") && /^the[my]/i.test(text.slice(token.start)));
  const lead = tokens.slice(0, Math.max(pronoun, 0));
  const foreign =
    ofKind(lead, "table", "column").length === 1 && !hasWord(lead, "and", "comma", "when", "that", "who", "with");
  // A bare "which depots?" asks about the rows just shown.
  const bare =
    tagged(first, "which") &&
    is(tokens[1], "table", "column") &&
    (tokens.length === 2 || (tokens.length === 4 && /\b(involved|affected)\W*$/i.test(text)));
  // "Which depot had the most?" does not say of what.
  const last = tokens.at(-1);
  const unranked = tagged(first, "which", "who") && is(last, "extreme") && last.amount && tagged(tokens.at(-2), "have");
  return (
    foreign ||
    unranked ||
    onlyDescribes(tokens) ||
    bareSuperlative(tokens) !== undefined ||
    (tagged(first, "for", "in") && tagged(tokens[1], "all") && tokens.length === 3) ||
    (hasWord(tokens, "gaps") && ofKind(tokens, "value", "period", "column").length === 0) ||
    asksAboutIt(tokens) ||
    (bare && !/^what/i.test(text) && !/\b(do|there)\b/i.test(text)) ||
    (they.test(text) && !hasWord(tokens, "and", "comma")) ||
    tagged(first, "and", "only", "except", "next") ||
    (hasWord(tokens, "ones") && !tokens.some((token) => is(token, "table"))) ||
    hasWord(early, "again", "those", "their") ||
    demonstrative ||
    hasWord(tokens.slice(-1), "again") ||
    (hasWord(early, "split", "sort") && hasWord(early, "that"))
  );
}

/** True when the words cannot stand alone: "by month", "in 2020", "top 3". */
export function isFragment(tokens: Token[]): boolean {
  const head = (token: Token, index: number) =>
    is(token, "table", "column", "measure", "filter", "unit") &&
    !hasWord(tokens.slice(0, index), "by", "per", "each") &&
    !(is(token, "column") && is(tokens[index + 1], "value", "compare", "number")) &&
    !(is(token, "unit") && index > 0);
  // "How many were late?" leaves out what it counts.
  const [figure, verb] = tokens.slice(tagged(tokens[0], "which") ? 1 : 0);
  const elided =
    tagged(figure, "count", "share") &&
    (tagged(verb, "is", "have") || (is(verb, "column") && isFlag(verb.column) && verb === tokens.at(-1)));
  if (elided && ofKind(tokens, "table").length === 0 && !hasWord(tokens, "rows")) return true;
  return (
    !tokens.some(head) &&
    !hasWord(tokens, "rows") &&
    !(hasWord(tokens, "count", "much") && tokens.some((token) => is(token, "value", "period")))
  );
}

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
