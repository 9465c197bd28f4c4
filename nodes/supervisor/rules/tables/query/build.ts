import { conversion } from "../../../../../services/units/convert.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Group, Having, Query } from "../../../../../state/query.js";
import { BOUNDS } from "../grammar/bounds.js";
import { TESTS, VALUES } from "../grammar/conditions.js";
import { rewrite, type Scope } from "../grammar/cursor.js";
import { unitFor } from "../grammar/filters.js";
import { GROUPS } from "../grammar/groups.js";
import { LISTS } from "../grammar/lists.js";
import { COUNTS, countOf, STATISTICS } from "../grammar/measures.js";
import { NOUNS } from "../grammar/nouns.js";
import { fieldOf, isDate, placeIn, placesOf } from "../schema.js";
import { is, type Noun, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { combineFigures, readContrast, readShare } from "./contrast.js";
import { chooseDates } from "./dates.js";
import { Draft } from "./draft.js";
import { applyLooseStatistics, completeFigures, convertUnits, measureAmounts, testTotals } from "./figures.js";
import { dropReplaced, inherit } from "./follow-up.js";
import { readRanking } from "./ranking.js";
import { relate } from "./related.js";
import { readSales, takeSubject } from "./subject.js";

const RULES = [...NOUNS, ...BOUNDS, ...VALUES, ...STATISTICS, ...TESTS, ...COUNTS, ...GROUPS];

function groupsOf(noun: Noun): Group[] {
  if (is(noun, "column")) return [{ column: fieldOf(noun), ...(noun.column.type === "timestamp" && { part: "day" }) }];
  if (is(noun, "table")) {
    const names = noun.table.key.length > 0 ? noun.table.key : noun.table.labelColumns;
    if (names.length === 0) throw new Unclear(noun, "No column tells one {} from another.");
    return names.flatMap((name) => placeIn(noun.table, name) ?? []).map((place) => ({ column: fieldOf({ ...place, via: noun.via }) }));
  }
  const { names, part } = noun;
  const hourly = part === "hour" || part === "hour_of_day";
  const fits = names && placesOf(names.table).find(({ column }) => (hourly ? column.type === "timestamp" || column.type === "time" : column.calendar === part));
  const place = names && isDate(names.column) && !(hourly && names.column.type === "date") ? names : fits;
  if (!place) throw new Unclear(noun, "The data has no dates fine enough for {}.");
  return [{ column: fieldOf(place), ...(!place.column.calendar && { part: place.column.type === "time" ? "hour_of_day" : part }) }];
}

function havingOf(draft: Draft, token: Token<"having">): Having[] {
  const { measure, bound, table } = token;
  if (bound.average === "median" || (bound.average && bound.op === "between")) throw new Unclear(token);
  if (bound.average && bound.op !== "between") {
    const summed = ["count", "sum", "distinct"].includes(measure.fn);
    return [{ measure, op: bound.op, value: summed ? "average" : "overall" }];
  }
  const place = "column" in measure ? draft.scope.schema.place(measure.column, table) : undefined;
  if (bound.unit && !place && bound.unit.symbol !== "%" && bound.unit.dimension !== "money") throw new Unclear(token);
  const given = place && unitFor(place, bound.unit, token) ? bound.unit?.symbol : place?.column.unit;
  const wanted = ("unit" in measure && measure.unit) || place?.column.unit;
  const { factor, offset } = (bound.unit && given && wanted && conversion(given, wanted)) || { factor: 1, offset: 0 };
  const [low = 0, high = 0] = bound.values.map((value) => value * factor + offset);
  if (bound.op !== "between") return [{ measure, op: bound.op, value: low }];
  return [{ measure, op: ">=", value: low }, { measure, op: "<=", value: high }];
}

/** Settles what is measured, and gives the table whose rows the query runs over. */
function settleFigures(draft: Draft): TableInfo {
  readSales(draft);
  takeSubject(draft);
  completeFigures(draft);
  applyLooseStatistics(draft);
  // "Sites with over 100 visits", where a site is a column of the visits.
  const owner = draft.subject ?? draft.all("measure")[0]?.counted;
  for (const mention of draft.all("table")) {
    if (!mention.count || (is(owner, "table") && owner.table !== mention.table) || (!owner && draft.all("group").length === 0)) continue;
    draft.replace(mention, { ...countOf(mention, mention, draft.scope), kind: "having", bound: mention.count });
  }
  testTotals(draft);
  const summarises = draft.all("group").length > 0 || draft.has("trend", "compare", "versus", "than", "change", "rise", "fall", "difference", "ratio", "share");
  measureAmounts(draft);
  const ranksRows = draft.all("extreme").length > 0 && draft.all("column").length > 0;
  const listing = draft.all("column").length > 0 && !draft.has("trend") && draft.all("group").length === 0;
  if (summarises && !ranksRows && !listing && draft.all("measure", "having").length === 0 && !draft.all("group").every(({ asked, inherited }, _, all) => (asked || inherited) && all.length > 0 ) || (summarises && !ranksRows && !listing && draft.all("measure", "having", "group").length === 0)) {
    const { subject, scope } = draft;
    const noun = is(subject, "table") ? subject : (draft.all("table")[0] ?? { kind: "table", table: scope.home, start: 0, end: 0 });
    if (!is(subject, "column")) draft.tokens.unshift({ ...countOf(noun, noun, scope), start: 0, end: 0 });
    if (is(subject, "table")) draft.subject = undefined;
  }
  convertUnits(draft);
  const tested = draft.all("having")[0];
  const [figure] = draft.all("measure");
  const mention = is(draft.subject, "table") ? undefined : draft.all("table").find(({ table, negated }) => !negated && draft.scope.schema.toOne(table, tableOf(draft.subject) ?? table) && !(draft.subject && tableOf(draft.subject)));
  return (figure?.counted && tested ? tested : (figure ?? tested))?.table ?? mention?.table ?? tableOf(draft.subject) ?? draft.scope.home;
}

/** The columns to show of single rows: those named, after whatever names the row. */
function selection(draft: Draft, root: TableInfo, ranked: boolean): string[] | undefined {
  const columns = draft.take("column");
  const when = draft.takeWords("when") ? draft.scope.schema.dateOf(root) : undefined;
  const asked = columns.filter(({ implied }) => !implied);
  const sortsOnly = ranked && asked.length <= 1 && asked.length === columns.length && root.columns.length <= 8;
  if (!when && (asked.length === 0 || sortsOnly)) return undefined;
  const far = columns.find(({ table, via }) => !draft.scope.schema.toOne(root, via?.table ?? table));
  if (far) throw new Unclear(far, `A ${root.label} has many of {}, so I cannot show one.`);
  const names = root.labelColumns.length > 0 ? root.labelColumns : root.key;
  if (ranked && !when && names.length === 0) return columns.every(({ table }) => table === root) ? undefined : [...placesOf(root), ...columns].map(fieldOf);
  const labels = names.flatMap((name) => placeIn(root, name) ?? []);
  const computed = columns.find(({ operand }) => operand && !ranked);
  if (computed) throw new Unclear(computed, "I can total or average {}, but not list it for each row.");
  return [...new Set([...labels, ...(when ? [when] : []), ...columns].map(fieldOf))];
}

/** The query that one reading of the words asks for. Throws `Unclear` at the first word that has no place in it. */
export function buildQuery(words: Token[], scope: Scope): Query {
  const draft = new Draft(rewrite(words, RULES, scope), scope);
  const last = draft.tokens.at(-1);
  if (last && tagged(last, "act") && tagged(draft.tokens.at(-2), "is")) throw new Unclear(last, "I found no column or value that says {}.");
  const carried = inherit(draft);
  const root = settleFigures(draft);
  chooseDates(draft, root);
  draft.tokens = rewrite(draft.tokens, LISTS, scope);
  dropReplaced(draft);
  combineFigures(draft);
  readShare(draft);
  const sides = readContrast(draft, root);

  const { subject } = draft;
  const tests = draft.take("having");
  const having = tests.flatMap((token) => havingOf(draft, token));
  const figures = draft.all("measure");
  const ranks = draft.all("extreme").length > 0 || draft.has("sort", "ascending", "descending");
  const [figure] = figures;
  const countsGroups = having.length > 0 && !subject && figures.length === 1 && draft.all("group").length === 0 ? figure?.counted : undefined;
  const measures = [...new Map((countsGroups ? [] : figures).map(({ measure }) => [JSON.stringify(measure), measure])).values()];
  const summary = measures.length > 0 || having.length > 0;
  const ownRows = is(subject, "table") && subject.table === root && !subject.via;
  const grouping = countsGroups ?? (subject && (is(subject, "table") ? summary && (ranks || having.length > 0 || (!ownRows && (draft.has("their", "with", "and") || draft.all("filter").length === 0))) : true) ? subject : undefined);
  // "Average weight per parcel" is the plain average.
  const splits = draft.take("group").filter(({ by, per }) => !(per && is(by, "table") && by.table === root && !by.via && figure?.measure.fn === "mean"));
  const others = splits.flatMap(({ by }) => groupsOf(by.kind === "time" && !by.names ? { ...by, names: scope.schema.dateOf(root) } : by));
  if (!grouping && is(subject, "table") && !ownRows) draft.tokens.push(subject);
  const rowsOnly = !summary && (!grouping || draft.all("column").length > 0 || (is(grouping, "column") && draft.all("filter").some(({ identifies, table }) => identifies && table === root)));
  if (rowsOnly && is(grouping, "column")) draft.tokens.unshift(grouping);
  if (rowsOnly && is(grouping, "time")) throw new Unclear(grouping);
  const own = grouping && !rowsOnly ? groupsOf(is(grouping, "time") && !grouping.names ? { ...grouping, names: scope.schema.dateOf(root) } : grouping) : [];
  const shown = summary && own.length > 0 ? draft.all("column").filter(({ table, column }) => is(grouping, "table") && table === grouping.table && !isDate(column)) : [];
  draft.drop(...shown);
  const groupBy = [...new Map([...(rowsOnly ? [] : others), ...own, ...shown.flatMap(groupsOf), ...sides].map((group) => [JSON.stringify(group), group])).values()];
  const within = grouping || rowsOnly ? splits.filter(({ asked }) => !asked).length > 0 ? others : [] : [];
  const ranking = readRanking(draft, measures, groupBy, within);
  if (rowsOnly && others.length > 0 && !ranking.limitPer) throw new Unclear(splits[0] ?? { start: 0, end: scope.text.length });
  const over = figure?.over;
  if (figure && over && (groupBy.length !== 1 || figures.length > 1 || ranks)) throw new Unclear(figure, 'I cannot tell what {} is taken over. Try adding "per day" or the like.');
  if (over) draft.note("Groups with no rows are left out of this figure.");
  draft.drop(...figures);
  if (summary) draft.takeWords("much", "together", "split", "how", "when" );
  if (groupBy.length > 0) draft.takeWords("distinct", "split");
  const select = rowsOnly ? selection(draft, root, ranks) : undefined;
  if (rowsOnly && (select || ranks)) draft.takeWords("much");
  const filters = relate(root, draft.take("table", "filter"), scope.schema);
  draft.finish();
  const query: Query = {
    table: root.name,
    ...carried,
    ...(select && { select }),
    ...(measures.length > 0 && { measures }),
    ...(filters.length > 0 && { filters }),
    ...(groupBy.length > 0 && { groupBy }),
    ...(having.length > 0 && { having }),
    ...((countsGroups || over) && { overGroups: over ?? "count" }),
    ...ranking,
  };
  if (having.length > 0 && groupBy.length === 0) throw new Unclear(tests[0] ?? { start: 0, end: scope.text.length });
  if (!query.measures && having[0]) query.measures = [having[0].measure];
  return query;
}
