import { conversion } from "../../../../../services/units/convert.js";
import type { Having } from "../../../../../state/query.js";
import { numberTest, unitFor } from "../grammar/filters.js";
import { aggregate, countOf } from "../grammar/measures.js";
import { is, spanOf, type Token, Unclear } from "../tokens.js";
import type { Draft } from "./draft.js";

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
  for (const token of draft.all("filter")) {
    const { loose, table } = token;
    if (!owner || !loose?.place.column.additive || draft.all("table").some((mention) => mention.table === table)) continue;
    if (is(owner, "table") && scope.schema.toOne(owner.table, table)) continue;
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
    const figure: Token[] = ownRows || draft.all("measure").length > 0 ? [] : [{ kind: "measure", table, measure, ...span }];
    draft.replace(token, ...figure, { kind: "filter", table, filter, ...span });
  }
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
    if (bound.op === "between") return [{ measure, op: ">=", value: low }, { measure, op: "<=", value: high }];
    if (bound.average === "median") throw new Unclear(token);
    const summed = ["count", "sum", "distinct"].includes(measure.fn);
    return [{ measure, op: bound.op, value: bound.average ? (summed ? "average" : "overall") : low }];
  });
}
