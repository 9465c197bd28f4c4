import type { Catalogue } from "../../../state/catalogue.js";
import type { Group, Order, Query } from "../../../state/query.js";
import { snakeCase } from "../../text/words.js";
import {
  type BoundQuery,
  type FieldValue,
  fieldsOf,
  hasShare,
  type Output,
  type Sort,
  signatureOf,
  type Value,
  type ValueOutput,
} from "../bound.js";
import { findTable, hopsFrom, type Route } from "../paths.js";
import { determines, extend, sameRoute, startsWith } from "../routes.js";
import { STATISTICS } from "../words/measures.js";
import { describeValue } from "../words/values.js";
import { bindFilters } from "./filter.js";
import { bindMeasure } from "./measure.js";
import { isTimeline, Outputs } from "./outputs.js";
import { bindField, bindOperand, faulty, type Place } from "./value.js";

/** Throws `bad_query` for a query that is faulty in itself, and `unclear` for one that asks for what the data lacks. */
export function bindQuery(query: Query, catalogue: Catalogue): BoundQuery {
  const place: Place = { catalogue, table: findTable(catalogue, query.table), route: [] };
  const { groupBy = [], measures = [], having = [], orderBy = [], limit } = query;
  const aggregated = groupBy.length > 0 || measures.length > 0;
  checkShape(query);

  const outputs = new Outputs(aggregated);
  const bindGroup = ({ column, part }: Group) => bindField(place, column, part);
  const groups = [...groupBy, ...(query.limitPer ?? [])].map(bindGroup);
  const identified = aggregated ? identifiedRows(place, groups) : [];
  if (aggregated) {
    for (const group of groups) {
      const { column } = outputs.addValue(group);
      for (const row of identified.filter(({ by }) => by === group)) {
        for (const name of row.table.labelColumns) outputs.addValue(bindField(row, name), true);
        const isName = row.table === group.field.table && row.table.labelColumns.includes(group.field.column.name);
        if (row.table.labelColumns.length > 0 && !isName) column.spare = true;
      }
    }
  } else {
    const names = query.select?.length ? query.select : place.table.columns.map(({ name }) => name);
    for (const value of [...names.map((name) => bindField(place, name)), ...groups]) outputs.addValue(value);
  }

  /** A further column may be shown only if it splits no group and repeats no row. */
  const show = (value: Value): ValueOutput => {
    const known = outputs.find(value) ?? outputs.values.find((output) => aggregated && isPartOf(output.value, value));
    if (known) return known;
    const shown = outputs.values.flatMap((output) => fieldsOf(output.value));
    const follows = (route: Route) =>
      aggregated
        ? identified.some((row) => startsWith(route, row.route) && determines(row.route, route))
        : [place, ...shown].some((field) => determines(field.route, route));
    if (fieldsOf(value).every(({ route }) => follows(route))) return outputs.addValue(value, true);
    const advice = aggregated ? "Put it in groupBy, or use a measure." : "Use groupBy and a measure.";
    throw faulty(`The ${describeValue(value)} has many values for one row of the result. ${advice}`);
  };
  if (aggregated) for (const name of query.select ?? []) show(bindField(place, name));

  const asked = measures.map((measure) => outputs.addMeasure(bindMeasure(place, measure), { as: measure.as }));
  const sortedBy = ({ measure, column = "" }: Order): Output => {
    if (measure) return outputs.addMeasure(bindMeasure(place, measure));
    const named = asked.find((output, index) => measures[index]?.as === column || output.column.name === column);
    const group = aggregated && outputs.values.find((output) => output.column.name === column);
    return named ?? (group || show(bindOperand(place, column)));
  };
  const order = orderBy.map((entry): Sort => ({ output: sortedBy(entry), direction: entry.direction }));
  const tests = having.map(({ measure, ...test }) => ({
    ...test,
    output: outputs.addMeasure(bindMeasure(place, measure)),
  }));
  for (const { measure } of [...outputs.measures]) {
    if (hasShare(measure) && groups.length === 0) throw faulty('A share needs groupBy. For one figure, use "percent".');
    const sides =
      measure.kind === "aggregate" ? [] : measure.kind === "share" ? [measure.of] : [measure.left, measure.right];
    // Rates that are compared carry their counts too.
    const counts = sides.flatMap((side) =>
      side.kind === "combination" && side.fn === "percent" && side.named ? [side.left, side.right] : [],
    );
    for (const side of [...sides, ...counts]) outputs.addMeasure(side, { implied: true });
  }
  if (tests.some(({ value, output }) => value === "overall" && hasShare(output.measure))) {
    throw faulty('A share over all groups is always 100. Compare it with "average" or a number.');
  }

  const picks = limit !== undefined || tests.length > 0 || query.overGroups || outputs.measures.length === 0;
  const keys = aggregated ? outputs.values.filter(({ implied }) => !implied) : [];
  const overGroups = query.overGroups && reduction(query.overGroups, outputs);
  return {
    table: place.table,
    conditions: bindFilters(place, query.filters),
    aggregated,
    values: outputs.values,
    measures: outputs.measures,
    having: tests,
    order: order.length > 0 || !aggregated ? order : defaultOrder(outputs, keys, query),
    limit,
    limitPer: (query.limitPer ?? []).map((group) => outputs.addValue(bindGroup(group))),
    overGroups,
    filled: keys.filter(({ value }) => (picks || isTimeline(value)) && mayBeBlank(value)),
    columns: overGroups ? [overGroups.column] : [...outputs.values, ...outputs.measures].map(({ column }) => column),
  };
}

function checkShape({ groupBy, having, overGroups, orderBy = [], limit, limitPer }: Query): void {
  if (orderBy.some(({ measure, column }) => !measure === !column)) {
    throw faulty("Each entry of orderBy needs exactly one of measure and column.");
  }
  if (limitPer?.length && limit === undefined) throw faulty("limitPer needs a limit.");
  if (!groupBy?.length && (having?.length || overGroups || orderBy.some(({ measure }) => measure))) {
    throw faulty("having, overGroups and an order by a measure need groupBy. To rank rows, order by a column.");
  }
}

const isPartOf = (group: Value, value: Value) =>
  group.kind === "field" &&
  value.kind === "field" &&
  group.field.column === value.field.column &&
  signatureOf(group.field.route) === signatureOf(value.field.route);

const mayBeBlank = (value: Value) =>
  fieldsOf(value).some(({ column, route }) => column.missing !== 0 || route.length > 0);

/** The rows that the groups single out, by their table's key or by a key that refers to them. */
function identifiedRows({ catalogue }: Place, groups: FieldValue[]): (Place & { by: FieldValue })[] {
  const whole = groups.filter(({ part }) => !part);
  return whole.flatMap((by) => {
    const { table, column, route } = by.field;
    const grouped = (name: string) =>
      whole.some(({ field }) => field.column.name === name && sameRoute(field.route, route));
    const completes = (key: string[]) => key.at(-1) === column.name && key.every(grouped);
    const referred = hopsFrom(catalogue, table).filter(({ many, link }) => !many && completes(link.columns));
    return [
      ...(completes(table.key) ? [{ catalogue, table, route, by }] : []),
      ...referred.map((hop) => ({ catalogue, table: hop.to, route: extend(route, [hop]), by })),
    ];
  });
}

function defaultOrder({ measures: [first] }: Outputs, keys: ValueOutput[], { limit, limitPer = [] }: Query): Sort[] {
  const inTime = keys.filter(({ value }) => isTimeline(value) || (value.kind === "field" && value.part));
  const byTime = (limit !== undefined && limitPer.length > 0 ? [] : inTime).map(
    (output): Sort => ({ output, direction: "asc" }),
  );
  return first && keys.length > byTime.length ? [...byTime, { output: first, direction: "desc" }] : byTime;
}

function reduction(
  fn: NonNullable<Query["overGroups"]>,
  { values, measures: [first] }: Outputs,
): BoundQuery["overGroups"] {
  const per = values.flatMap(({ column, implied }) => (implied ? [] : column.name)).join("_and_");
  if (fn === "count") return { fn, column: { name: `${per}_count`, role: "measure" } };
  if (first?.column.role !== "measure") throw faulty(`overGroups "${fn}" needs a measure that is a number.`);
  const name = `${snakeCase(STATISTICS[fn])}_${first.column.name}_per_${per}`;
  return { fn, column: { ...first.column, name, additive: false } };
}
