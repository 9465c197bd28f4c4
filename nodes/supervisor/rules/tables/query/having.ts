import { conversion } from "../../../../../services/units/convert.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, Having } from "../../../../../state/query.js";
import { numberTest, unitFor } from "../grammar/filters.js";
import { aggregate, countOf } from "../grammar/measures.js";
import { fieldOf } from "../schema.js";
import { is, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";
import type { Draft } from "./draft.js";
import { relate } from "./related.js";
import { isBareAmount } from "./subject.js";

/** Amounts that are borne one at a time: whoever waited over an hour did so on one occasion. */
const EACH_TIME = /\b(wait|waiting|delay|late|lateness)\b/;

/** In "depots that took over 500 in total" and "with an average of over 5", the statistic belongs to the test. */
export function testStatistics(draft: Draft): void {
  const owner = draft.subject ?? draft.all("measure")[0]?.counted;
  if (!owner) return;
  for (const statistic of draft.all("fn")) {
    const phrases = draft.tokens.filter((token) => !is(token, "when", "dated") && !tagged(token, ...GLUE, "comma"));
    const at = phrases.indexOf(statistic);
    const sides = [phrases[at - 1], phrases[at + 1]];
    if (is(sides[1], "column", "measure")) continue;
    if (statistic.fn === "sum" && sides.some((side) => is(side, "having") || (is(side, "table") && side.count))) {
      draft.drop(statistic);
      continue;
    }
    const tests = draft
      .all("filter")
      .filter(({ loose, table }) => loose && !(is(owner, "table") && draft.scope.schema.toOne(owner.table, table)));
    const test = tests.find((each) => sides.includes(each));
    const unattached = !draft.ranks && !draft.tokens.some(isBareAmount) && draft.all("measure").length === 0;
    if (!test?.loose && tests.length > 0 && unattached) throw new Unclear(statistic);
    if (!test?.loose || draft.ranks) continue;
    // "Per day" would make it a statistic of totals, and "orders over 5 in total" may test each order.
    const before = phrases[phrases.indexOf(test) - 1];
    if (draft.all("group").length > 0 || (statistic.fn === "sum" && is(before, "table") && before.table === test.table))
      throw new Unclear(spanOf(test, statistic), "I cannot tell whether {} tests each row or all of them together.");
    draft.replace(test, { ...aggregate(statistic, test.loose.place, test), kind: "having", bound: test.loose.bound });
    draft.drop(statistic);
  }
}

/** Tells tests of each group's total ("customers who spent over 100") from tests of each row ("orders over 100"). */
export function separateTotals(draft: Draft): void {
  const { scope } = draft;
  const owner = draft.subject ?? draft.all("measure")[0]?.counted;
  const grouped = owner !== undefined || draft.all("group").length > 0;
  for (const mention of draft.all("table")) {
    if (!mention.count || !grouped || (is(owner, "table") && owner.table !== mention.table)) continue;
    if (mention.negated) throw new Unclear(mention);
    draft.replace(mention, { ...countOf(mention, mention, scope), kind: "having", bound: mention.count });
  }
  // What "ever" happened, happened in one row.
  for (const token of /\bever\b/i.test(scope.text) ? [] : draft.all("filter")) {
    const { loose, table } = token;
    if (!owner || !loose?.place.column.additive || draft.all("table").some((mention) => mention.table === table))
      continue;
    if (is(owner, "table") && scope.schema.toOne(owner.table, table)) continue;
    if (EACH_TIME.test(loose.place.column.label)) continue;
    if (draft.all("measure").some((figure) => figure.counted !== owner && figure.table === table)) continue;
    draft.replace(token, { ...aggregate({ fn: "sum" }, loose.place, token), kind: "having", bound: loose.bound });
  }
  for (const token of draft.all("having")) {
    const { table, measure, bound } = token;
    const place = "column" in measure ? scope.schema.place(measure.column, table) : undefined;
    // "Orders with a total price over 100" and "the sum of weights over 5" have no groups to test.
    const ownRows = is(owner, "table") && owner.table === table && measure.fn === "sum";
    if (!place || (grouped && !ownRows)) continue;
    const span = spanOf(token);
    const filter = numberTest({ kind: "column", ...place, ...span }, bound, span);
    const figure: Token[] =
      ownRows || draft.all("measure").length > 0 ? [] : [{ kind: "measure", table, measure, ...span }];
    draft.replace(token, ...figure, { kind: "filter", table, filter, ...span });
  }
}

function counting(table: TableInfo, where: Filter[], op: "=" | ">", span: Span): Token<"having"> {
  return { kind: "having", table, measure: { fn: "count", where }, bound: { op, values: [0] }, ...spanOf(span) };
}

/** "Depots that never took glass" and "depots that took both glass and paper" test all of a group's rows together. */
export function readAbsence(draft: Draft, root: TableInfo): void {
  const [figure, second] = draft.all("measure");
  const owner = draft.subject ?? figure?.counted;
  if (!owner || is(owner, "table") || second || (draft.subject && figure) || draft.ranks) return;
  // A key has one row to each value, so there is no group to test.
  if (is(owner, "column") && owner.table === root && root.key.join() === owner.column.name) return;
  const both = draft.all("filter").find(({ joiner }) => joiner === "both");
  if (both?.sides) {
    draft.replace(both, ...both.sides.map((side) => counting(root, [side], ">", both)));
    return;
  }
  const mention = draft.all("table").find(({ table }) => table === root);
  const denies = (token: Token<"filter">) =>
    token.negated && token.start > owner.start && /^(never|no|not|without|\w+n['’]?t)\b/i.test(draft.typed(token));
  const denial = mention ? mention.negated && mention : draft.all("filter").find(denies);
  if (
    !denial ||
    (is(owner, "column") && is(denial, "filter") && JSON.stringify(denial.filter).includes(`"${fieldOf(owner)}"`))
  )
    return;
  const conditions = draft.all("filter").filter(({ start }) => start >= denial.start);
  // Groups come from rows, so none is without rows altogether.
  if (conditions.length === 0 || (is(owner, "time") && conditions.every(({ timed }) => timed)))
    throw new Unclear(denial, "I can only see values that some row has, so I cannot answer {}.");
  const inside = conditions.filter(({ timed }) => !(timed && is(owner, "time")));
  const where = relate(
    root,
    inside.map((each) => (each === denial ? { ...each, negated: false } : each)),
    draft.scope.schema,
  );
  draft.drop(denial, ...inside);
  draft.tokens.push(counting(root, where, "=", denial));
}

/** The bound's numbers in the unit of the measure that they test. */
function valuesOf(draft: Draft, token: Token<"having">): number[] {
  const { measure, bound, table } = token;
  const { unit, values } = bound;
  const place = "column" in measure ? draft.scope.schema.place(measure.column, table) : undefined;
  if (unit && !place && unit.symbol !== "%" && unit.dimension !== "money") throw new Unclear(token);
  if (!unit || !place) return values;
  unitFor(place, unit, token);
  const wanted = ("unit" in measure && measure.unit) || place.column.unit;
  const { factor, offset } = (wanted && conversion(unit.symbol, wanted)) || { factor: 1, offset: 0 };
  return values.map((value) => value * factor + offset);
}

export function readHaving(draft: Draft): Having[] {
  return draft.take("having").flatMap((token): Having[] => {
    const { measure, bound } = token;
    const [low = 0, high = 0] = valuesOf(draft, token);
    if (bound.op === "between")
      return [
        { measure, op: ">=", value: low },
        { measure, op: "<=", value: high },
      ];
    if (bound.average === "median") throw new Unclear(token);
    const summed = ["count", "sum", "distinct"].includes(measure.fn);
    return [{ measure, op: bound.op, value: bound.average ? (summed ? "average" : "overall") : low }];
  });
}
