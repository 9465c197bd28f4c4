import { AssayError } from "../../../state/errors.js";
import type { Aggregate, Combination, Filter, Measure, Named } from "../../../state/query.js";
import { nearestNames } from "../../sources/catalogue/names.js";
import { snakeCase } from "../../text/words.js";
import { conversion } from "../../units/convert.js";
import { readUnit } from "../../units/spellings.js";
import { type BoundMeasure, type Condition, fieldsOf, hasShare, type Value } from "../bound.js";
import { findRoute, findTable, resolveTable } from "../paths.js";
import { determines, extend } from "../routes.js";
import { describeMeasure } from "../words/measures.js";
import { describeValue } from "../words/values.js";
import { bindFilters } from "./filter.js";
import { bindField, bindOperand, converted, faulty, isTally, type Place, quotientUnit } from "./value.js";

/** The named measures that are being expanded, and the conditions that were put on them. */
interface Within {
  names: string[];
  conditions: Condition[];
}

export function bindMeasure(
  place: Place,
  measure: Measure,
  within: Within = { names: [], conditions: [] },
): BoundMeasure {
  if (measure.fn === "named") return bindNamed(place, measure, within);
  if ("left" in measure) {
    return combine(measure.fn, bindMeasure(place, measure.left, within), bindMeasure(place, measure.right, within));
  }
  if (measure.fn !== "share") return bindAggregate(place, measure, within);
  const of = bindMeasure(place, measure.of, within);
  if (hasShare(of) || !(addsUp(of) || (of.kind === "aggregate" && of.fn === "distinct"))) {
    throw faulty(`A share needs a sum or a count: the ${describeMeasure(of)} does not add up over groups.`);
  }
  return { kind: "share", of, unit: "%" };
}

export function addsUp(measure: BoundMeasure): boolean {
  if (measure.kind === "aggregate") return measure.fn === "sum" || measure.fn === "count";
  if (measure.kind === "share") return false;
  return (measure.fn === "add" || measure.fn === "difference") && addsUp(measure.left) && addsUp(measure.right);
}

function bindNamed(place: Place, { name, where }: Named, within: Within): BoundMeasure {
  const { catalogue } = place;
  const defined = catalogue.measures.find((each) =>
    [each.name, ...(each.synonyms ?? [])].some((spelling) => snakeCase(spelling) === snakeCase(name)),
  );
  const names = catalogue.measures.map((each) => each.name);
  if (!defined) throw new AssayError("unclear", `There is no measure "${name}". ${nearestNames(name, names)}`);
  if (within.names.includes(defined.name)) throw faulty(`The measure "${defined.name}" is defined by itself.`);
  const table = findTable(catalogue, defined.table);
  const route = extend(place.route, findRoute(catalogue, place.table, table, { towardMany: true }));
  const home = { catalogue, table, route, outer: place };
  const conditions = bindFilters(home, where);
  const inner = { names: [...within.names, defined.name], conditions: [...within.conditions, ...conditions] };
  return { ...bindMeasure(home, defined.measure, inner), named: { name: defined.name, conditions } };
}

function combine(fn: Combination["fn"], left: BoundMeasure, right: BoundMeasure): BoundMeasure {
  for (const side of [left, right]) {
    const [value] = side.kind === "aggregate" && /min|max/.test(side.fn) ? side.values : [];
    if (value && !isNumeric(value)) throw faulty(`The ${describeMeasure(side)} is not a number, so it has no ${fn}.`);
  }
  const scale = left.unit && right.unit ? conversion(right.unit, left.unit) : { factor: 1, offset: 0 };
  const base = { kind: "combination", fn, left, right, factor: scale?.factor ?? 1 } as const;
  const perThing = right.kind === "aggregate" && (/count|distinct/.test(right.fn) || right.values.every(isTally));
  if (fn === "ratio" && !(scale && right.unit)) return { ...base, unit: quotientUnit(left.unit, right.unit, perThing) };
  if (scale?.offset !== 0) {
    throw faulty(`A ${fn} needs both sides in one unit, not ${left.unit} and ${right.unit}. Give one of them a unit.`);
  }
  if (fn === "ratio") return base;
  if (fn === "percent" || fn === "change") return { ...base, unit: "%" };
  return { ...base, unit: fn === "difference" && left.unit === "%" ? "percentage points" : (left.unit ?? right.unit) };
}

const isNumeric = ({ type }: Value) => type === "number" || type === "boolean";

function bindAggregate(place: Place, aggregate: Aggregate, within: Within): BoundMeasure {
  const { fn, column, percentile } = aggregate;
  if (!column && fn !== "count") throw faulty(`"${fn}" needs a column.`);
  if ((fn === "correlation") !== (aggregate.with !== undefined))
    throw faulty('A correlation, and only that, has "with".');
  if ((fn === "percentile") !== (percentile !== undefined))
    throw faulty('A percentile, and only that, has "percentile".');
  if (aggregate.part && fn !== "distinct")
    throw faulty('Only "distinct" takes a part. Put other time parts in groupBy.');

  const stated =
    aggregate.table === undefined ? undefined : resolveTable(place.catalogue, place.table, aggregate.table);
  const home = stated ? placeAt(place, { table: stated.table, route: extend(place.route, stated.route) }) : place;
  let values = column ? [bindOperand(home, column, aggregate.part)] : [];
  if (aggregate.with) values.push(bindField(home, aggregate.with));
  const unfit = /count|distinct|min|max/.test(fn) ? undefined : values.find((value) => !isNumeric(value));
  if (unfit) throw new AssayError("unclear", `The ${describeValue(unfit)} is not a number, so it has no ${fn}.`);

  const fields = values.flatMap(fieldsOf);
  const candidates = stated || fields.length === 0 ? [home] : [...fields, place];
  const rows = candidates.find(({ route }) => fields.every((field) => determines(route, field.route)));
  if (!rows)
    throw faulty(`One row of ${home.table.name} has many values of ${values.map(describeValue).join(" and ")}.`);

  const hasUnit = !/count|distinct|correlation/.test(fn);
  const { unit } = aggregate;
  if (unit && hasUnit) values = values.map((value) => converted(value, readUnit(unit)?.symbol ?? unit));
  return {
    kind: "aggregate",
    fn,
    table: rows.table,
    route: rows.route,
    values,
    percentile,
    conditions: [...within.conditions, ...bindWhere(placeAt(place, rows), aggregate.where)],
    unit: hasUnit ? values[0]?.unit : undefined,
    source: within.names.length === 0 ? aggregate : undefined,
  };
}

const placeAt = (outer: Place, { table, route }: Pick<Place, "table" | "route">): Place => ({
  catalogue: outer.catalogue,
  table,
  route,
  outer,
});

/** A measure's own table is never "related" to itself, so such a filter is about the query's row. */
function bindWhere(place: Place, filters: Filter[] = []): Condition[] {
  const isOuter = (filter: Filter) => "related" in filter && filter.related === place.table.name;
  return filters.flatMap((filter) => bindFilters((isOuter(filter) && place.outer) || place, [filter]));
}
