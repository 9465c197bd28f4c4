import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Query } from "../../../../../state/query.js";
import { BLANKS } from "../grammar/blanks.js";
import { BOUNDS } from "../grammar/bounds.js";
import { COMPARISONS } from "../grammar/comparisons.js";
import { COMPOUNDS } from "../grammar/compounds.js";
import { COUNTS } from "../grammar/counts.js";
import { rewrite, type Scope } from "../grammar/cursor.js";
import { GROUPS } from "../grammar/groups.js";
import { LISTS } from "../grammar/lists.js";
import { STATISTICS } from "../grammar/measures.js";
import { NOUNS } from "../grammar/nouns.js";
import { ROLES } from "../grammar/roles.js";
import { STATES } from "../grammar/states.js";
import { TIMES } from "../grammar/times.js";
import { VALUES } from "../grammar/values.js";
import { is, ofKind, spanOf, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { convertUnits, measureAmounts } from "./amounts.js";
import { refuseBorrowed } from "./borrowed.js";
import { combineFigures, readContrast } from "./contrast.js";
import { chooseDates } from "./dates.js";
import { Draft, Unanswerable } from "./draft.js";
import { applyLooseStatistics, completeBounds, completeCounts, countByDefault } from "./figures.js";
import { dropReplaced, inherit } from "./follow-up.js";
import { readGrouping } from "./grouping.js";
import { refuseBoundOnBoth, refuseMisreadings } from "./guards.js";
import { readAbsence, readHaving, separateTotals, testStatistics } from "./having.js";
import { chooseRoles, followRole } from "./links.js";
import { readMoneyWords } from "./money.js";
import { dropRateAsNoun, narrowNamedRates } from "./named-rate.js";
import { nestedRankingAt, pickedBy, runnerUp } from "./nested.js";
import { markIntegral, marksIntegral } from "./over-time.js";
import { perSensor } from "./per-sensor.js";
import { readRanking } from "./ranking.js";
import { relate } from "./related.js";
import { countGoods, readSales, timesQuantity } from "./sales.js";
import { readSampledWords } from "./sampled.js";
import { readSelection } from "./selection.js";
import { readShare } from "./share.js";
import { takeSubject } from "./subject.js";
import { settleNamedHours } from "./working-hours.js";

/** Each joins neighbouring words into a phrase. */
const RULES = [
  ...STATES,
  ...ROLES,
  ...NOUNS,
  ...COMPOUNDS,
  ...BOUNDS,
  ...VALUES,
  ...TIMES,
  ...STATISTICS,
  ...COMPARISONS,
  ...BLANKS,
  ...COUNTS,
  ...GROUPS,
];

/** Each settles something about what is measured, from phrases that may lie far apart. */
const FIGURE_STEPS = [
  dropRateAsNoun,
  readSales,
  countGoods,
  takeSubject,
  completeBounds,
  completeCounts,
  testStatistics,
  applyLooseStatistics,
  separateTotals,
  measureAmounts,
  countByDefault,
  convertUnits,
  timesQuantity,
];

/** The table whose rows the query runs over. */
function rootOf(draft: Draft): TableInfo {
  const [[figure, divisor], [tested]] = [draft.all("measure"), draft.all("having")];
  // "Divided by the number of depots" takes in the depots that have no rows on the other side.
  const whole = !draft.subject && draft.all("filter", "when", "group", "having", "table").length === 0;
  const divides = whole && draft.has("divided", "ratio") && is(divisor?.counted, "table");
  if (figure && divisor && divides && draft.scope.schema.toOne(figure.table, divisor.table)) return divisor.table;
  const measured = figure?.counted && tested ? tested : (figure ?? tested);
  return measured?.table ?? tableOf(draft.subject) ?? draft.all("column")[0]?.table ?? draft.scope.home;
}

function withNestedRanking(words: Token[], scope: Scope): Token[] {
  const at = nestedRankingAt(words);
  if (at < 0) return words;
  const inner = words.slice(at);
  const home = ofKind(inner, "table", "column")[0]?.table ?? scope.home;
  return [
    ...words.slice(0, at),
    pickedBy(buildQuery(inner, { ...scope, home, previous: undefined }), spanOf(...inner), scope),
  ];
}

/** The query that one reading of the words asks for. Throws `Unclear` at the first word that has no place in it. */
export function buildQuery(words: Token[], scope: Scope): Query {
  const place = words.find((token, index) => tagged(token, "second", "third") && is(words[index + 1], "extreme"));
  if (place) {
    const rest = words.filter((token) => token !== place);
    if (nestedRankingAt(rest) >= 0) throw new Unclear(place);
    return runnerUp(buildQuery(rest, scope), place, scope);
  }
  const spelled = readSampledWords(words, scope);
  const unmarked = spelled.filter((token) => !marksIntegral(token));
  const settled = chooseRoles(readMoneyWords(withNestedRanking(unmarked, scope), scope), scope);
  const draft = new Draft(rewrite(settled, RULES, scope), scope);
  const [verb, last] = draft.tokens.slice(-2);
  // Each van that the rows name was used.
  const inUse =
    /\bwere used\W*$/i.test(scope.text) && draft.all("measure").some(({ measure }) => measure.fn === "distinct");
  if (last && tagged(last, "act") && tagged(verb, "is", "all") && !inUse)
    throw new Unclear(last, "I found no column or value that says {}.");
  const carried = inherit(draft);
  for (const step of FIGURE_STEPS) step(draft);
  const root = rootOf(draft);
  chooseDates(draft, root);
  settleNamedHours(draft);
  draft.tokens = rewrite(draft.tokens, LISTS, scope);
  dropReplaced(draft);
  refuseBoundOnBoth(draft);
  narrowNamedRates(draft);
  readAbsence(draft, root);
  combineFigures(draft);
  readShare(draft);
  refuseMisreadings(draft, root);
  refuseBorrowed(draft, root);
  followRole(draft, root);

  const { groupBy, within, counted } = readGrouping(draft, root, readContrast(draft, root));
  const [tested] = draft.all("having");
  if (tested && groupBy.length === 0) throw new Unclear(tested);
  const having = readHaving(draft);
  const { ranks } = draft;
  const ranking = readRanking(draft, groupBy, within);
  const figures = draft.take("measure");
  const stated = figures.length > 0 ? figures : having.slice(0, 1);
  const measures = [...new Map(stated.map(({ measure }) => [JSON.stringify(measure), measure])).values()];
  const reduced = figures.find(({ over }) => over);
  if (reduced && groupBy.length > 1)
    throw new Unanswerable(reduced, "I can give {} for all rows or for one group, but not for each group at once.");
  if (reduced && (groupBy.length !== 1 || figures.length > 1 || ranks)) {
    throw new Unclear(reduced, 'I cannot tell what {} is taken over. Try adding "per day" or the like.');
  }
  if (measures.length > 0) draft.takeWords("much", "together", "split", "how");
  const select = measures.length + groupBy.length === 0 ? readSelection(draft, root, ranks) : undefined;
  const filters = relate(root, draft.take("table", "filter"), scope.schema);
  draft.finish();
  const overGroups = counted ? "count" : reduced?.over;
  const clauses = Object.entries({ select, measures, filters, groupBy, having, overGroups, ...ranking });
  const filled = clauses.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value !== undefined));
  const query = { table: root.name, ...carried, ...Object.fromEntries(filled) };
  return markIntegral(perSensor(query, spelled, scope), spelled, scope);
}
