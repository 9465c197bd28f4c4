import { addsUp } from "../../../../services/query/bind/measure.js";
import { bindQuery } from "../../../../services/query/bind/query.js";
import { type BoundMeasure, type BoundQuery, flatten, testedFields } from "../../../../services/query/bound.js";
import { describeConditions } from "../../../../services/query/words/conditions.js";
import { describeMeasure } from "../../../../services/query/words/measures.js";
import { snakeCase } from "../../../../services/text/words.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import { AssayError } from "../../../../state/errors.js";
import type { Filter, Measure } from "../../../../state/query.js";
import type { Change } from "./input.js";

/** What changed, as a total or as a quotient of two totals. Totals add up over groups, so a change splits exactly. */
export interface Quantity {
  bound: BoundQuery;
  /** "number of loans where branch is East" */
  words: string;
  unit?: string;
  /** The rows among which the outcome occurs. */
  population: Filter[];
  amount: Measure;
  /** The divisor of a quotient. Otherwise the rows of the population. */
  size: Measure;
  /** For a quotient: what amount ÷ size is multiplied by. */
  scale?: number;
  /** True when `amount` counts rows. */
  counts: boolean;
  /** True when `amount` is over only those rows that have some outcome. */
  selective: boolean;
  /** True when `size` counts rows. */
  sizedByRows: boolean;
}

const OUTCOME = /\b(status|outcome|result|verdict|disposition)$/;

/** Throws `declined` for a measure whose change has no exact split, such as a median. */
export function quantityOf(change: Change, catalogue: Catalogue): Quantity {
  const { table, filters = [] } = change;
  const bound = bindQuery({ table, filters, measures: [change.measure] }, catalogue);
  const whole = bound.measures[0]?.measure;
  if (!whole) throw new AssayError("bad_query", "A change needs a measure.");
  const words = describeMeasure(whole) + describeConditions(bound.conditions);
  const { measure, where } = defined(change.measure, bound.table.name, catalogue);
  const all = [...filters, ...where];
  const base = { bound, words, unit: whole.unit, population: all };

  if (addsUp(whole)) {
    const outcome = "left" in measure ? [] : all.filter((filter) => isOutcome(filter, table, catalogue));
    const amount = narrowed(measure, outcome);
    const population = all.filter((filter) => !outcome.includes(filter));
    const selective = outcome.length > 0 || isSelective(whole);
    return { ...base, population, amount, size: { fn: "count" }, counts: isCount(whole), selective, sizedByRows: true };
  }
  if (measure.fn === "mean") {
    const size: Measure = { ...measure, fn: "count", unit: undefined };
    const amount: Measure = { ...measure, fn: "sum" };
    return { ...base, amount, size, scale: 1, counts: false, selective: false, sizedByRows: true };
  }
  if ("left" in measure && whole.kind === "combination" && /ratio|percent/.test(whole.fn)) {
    const { left, right, factor, fn } = whole;
    const scale = (fn === "percent" ? 100 : 1) / factor;
    const nature = { counts: isCount(left), selective: isSelective(left), sizedByRows: isCount(right) };
    if (addsUp(left) && addsUp(right)) return { ...base, amount: measure.left, size: measure.right, scale, ...nature };
  }
  throw new AssayError(
    "declined",
    `A change in the ${describeMeasure(whole)} cannot be split exactly among groups. Ask about a count of rows, a total, an average or a rate.`,
  );
}

const isCount = (measure: BoundMeasure) => measure.kind === "aggregate" && measure.fn === "count";

const isSelective = (measure: BoundMeasure) => measure.kind === "aggregate" && measure.conditions.length > 0;

/** What a named measure of this table stands for, and the conditions that were put on it. */
function defined(measure: Measure, table: string, catalogue: Catalogue): { measure: Measure; where: Filter[] } {
  if (measure.fn !== "named") return { measure, where: [] };
  const named = catalogue.measures.find((each) =>
    [each.name, ...(each.synonyms ?? [])].some((spelling) => snakeCase(spelling) === snakeCase(measure.name)),
  );
  if (!named || snakeCase(named.table) !== table) return { measure, where: [] };
  const inner = defined(named.measure, table, catalogue);
  return { measure: inner.measure, where: [...(measure.where ?? []), ...inner.where] };
}

function narrowed(measure: Measure, where: Filter[]): Measure {
  if (where.length === 0 || "left" in measure || measure.fn === "share") return measure;
  return { ...measure, where: [...(measure.where ?? []), ...where] };
}

/** A condition on what became of a row, as opposed to which rows are meant. */
function isOutcome(filter: Filter, table: string, catalogue: Catalogue): boolean {
  const fields = flatten(bindQuery({ table, filters: [filter] }, catalogue).conditions).flatMap(testedFields);
  return (
    fields.length > 0 &&
    fields.every(({ column, route }) => route.length === 0 && (column.role === "flag" || OUTCOME.test(column.label)))
  );
}
