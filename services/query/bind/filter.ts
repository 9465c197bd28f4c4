import { AssayError } from "../../../state/errors.js";
import {
  Comparator,
  type Filter,
  type PeriodFilter,
  type RelatedFilter,
  type ValueFilter,
} from "../../../state/query.js";
import type { Condition, Value } from "../bound.js";
import { resolveTable } from "../paths.js";
import { describeValue } from "../words/values.js";
import { readLiteral, readTime } from "./literal.js";
import { bindQuery } from "./query.js";
import {
  bindField,
  bindOperand,
  converted,
  faulty,
  inUnitOf,
  isDated,
  noClock,
  type Place,
  scaleBetween,
} from "./value.js";

export const bindFilters = (place: Place, filters: Filter[] = []): Condition[] =>
  filters.map((filter) => bindFilter(place, filter));

function bindFilter(place: Place, filter: Filter): Condition {
  if ("any" in filter) return { kind: "any", conditions: bindFilters(place, filter.any) };
  if ("all" in filter) return { kind: "all", conditions: bindFilters(place, filter.all) };
  if ("not" in filter) return { kind: "not", conditions: bindFilters(place, [filter.not]) };
  if ("related" in filter) return bindRelated(place, filter);
  if ("period" in filter) return bindPeriod(place, filter);
  if (!("hours" in filter)) return bindComparison(place, filter);
  const value = bindField(place, filter.column);
  if (value.type === "date") throw noClock(describeValue(value));
  if (value.type !== "timestamp" && value.type !== "time") throw faulty(`${filter.column} holds no times of day.`);
  if (filter.hours.from === filter.hours.to)
    throw faulty("The hours begin and end at the same time; `to` is excluded.");
  return { kind: "hours", value, hours: filter.hours };
}

function bindRelated(place: Place, { related, where, count }: RelatedFilter): Condition {
  const { table, route: hops } = resolveTable(place.catalogue, place.table, related);
  if (hops.length === 0) throw faulty(`To relate ${table.name} to itself, name the key: key_column>${table.name}.`);
  const anchor = place.route;
  const inner = { catalogue: place.catalogue, table, route: [...anchor, ...hops], fixed: anchor.length + 1 };
  return { kind: "related", anchor, hops, table, conditions: bindFilters(inner, where), count };
}

function bindPeriod(place: Place, { column, period }: PeriodFilter): Condition {
  const value = bindField(place, column);
  const ends = [period.from, period.to].filter((end) => end !== undefined);
  const [start, end] = [period.from && readTime(period.from), period.to && endOf(period.to)];
  const impossible = (start && !start.isValid && period.from) || (end && !end.isValid && period.to);
  if (impossible) throw faulty(`There is no such date as ${impossible}.`);
  if (start && end && end <= start) {
    throw faulty(`The period from ${period.from} to ${period.to} ends before it begins.`);
  }
  if (value.type === "number" && value.field.column.calendar === "year") {
    if ([start, end].every((bound) => !bound || bound.equals(bound.startOf("year"))))
      return { kind: "period", value, period };
    throw new AssayError("unclear", `The ${describeValue(value)} holds only years. Ask about whole years instead.`);
  }
  if (!isDated(value.type)) throw faulty(`${column} is not a date, so it cannot lie in a period.`);
  if (value.type === "date" && ends.some((text) => /[1-9]/.test(text.slice(10)))) throw noClock(describeValue(value));
  return { kind: "period", value, period };
}

/** The first moment after a period that runs `to` a date or a time. */
export const endOf = (to: string) => readTime(to).plus({ days: to.length > 10 ? 0 : 1 });

const family = ({ type }: Pick<Value, "type">) => (type === "timestamp" ? "date" : type);

function bindComparison(place: Place, filter: ValueFilter): Condition {
  const value = bindOperand(place, filter.column, filter.part);
  const subject = describeValue(value);
  const sides = [filter.value, filter.other, filter.query].filter((side) => side !== undefined).length;
  if (filter.op === "missing" || filter.op === "present") {
    if (sides > 0) throw faulty(`"${filter.op}" on ${subject} takes no value.`);
    return { kind: "literal", value, op: filter.op, literals: [], given: [] };
  }
  if (sides !== 1) throw faulty(`The filter on ${subject} needs exactly one of value, other and query.`);
  if (filter.value !== undefined) return bindLiterals(value, filter);
  const op = Comparator.safeParse(filter.op === "in" ? "=" : filter.op === "not_in" ? "!=" : filter.op).data;
  if (!op) throw faulty(`"${filter.op}" on ${subject} needs a value.`);
  if (!filter.query) {
    const other = bindField(place, filter.other ?? "", filter.part);
    if (family(value) !== family(other)) throw faulty(`${subject} and ${filter.other} are of different types.`);
    return { kind: "other", value, op, other: inUnitOf(value, other) };
  }
  const query = bindQuery(filter.query, place.catalogue);
  const single = query.overGroups || query.values.length === 0 || (query.limit === 1 && query.limitPer.length === 0);
  if (!single && op !== "=" && op !== "!=") throw faulty(`"${op}" on ${subject} needs a query that gives one row.`);
  const [first] = query.overGroups ? [] : [...query.values, ...query.measures];
  const extreme = first?.measure?.kind === "aggregate" && /min|max/.test(first.measure.fn) && first.measure.values[0];
  if (family(value) !== family(first?.value ?? (extreme || { type: "number" }))) {
    throw faulty(`The first column of the inner query is not of the same type as ${subject}.`);
  }
  const unit = query.columns[0]?.unit;
  return { kind: "query", value: unit && value.unit ? converted(value, unit) : value, op, query };
}

function bindLiterals(value: Value, filter: ValueFilter): Condition {
  const given = [filter.value ?? []].flat();
  const listed = Array.isArray(filter.value);
  const op = listed && filter.op === "=" ? "in" : listed && filter.op === "!=" ? "not_in" : filter.op;
  const subject = describeValue(value);
  const wanted = op === "between" ? 2 : op === "in" || op === "not_in" ? given.length : 1;
  if (given.length !== wanted)
    throw faulty(`"${op}" on ${subject} needs ${wanted === 2 ? "two values" : "one value"}.`);
  if (op === "contains" || op === "starts_with" || op === "ends_with") {
    const literals = given.map((literal) => readLiteral(literal, { ...value, type: "text" }));
    return { kind: "literal", value, op, literals, given };
  }
  const isText = value.type === "text" && !(value.kind === "field" && value.part);
  if (isText && /[<>]|between/.test(op) && given.some((literal) => typeof literal === "number")) {
    throw faulty(`The ${subject} is text, so "${op}" cannot compare it with a number.`);
  }
  const scale = filter.unit ? scaleBetween(filter.unit, value.unit, value) : { factor: 1, offset: 0 };
  const scaled = (number: number) => Number((number * scale.factor + scale.offset).toPrecision(13));
  const read = given.map((literal) => readLiteral(literal, value));
  const literals = read.map((literal) => (filter.unit && typeof literal === "number" ? scaled(literal) : literal));
  const [low = 0, high = low] = literals;
  const recurs = value.type === "time" || (value.kind === "field" && /^weekday|_of_/.test(value.part ?? ""));
  const reversed = isText ? String(low).toLowerCase() > String(high).toLowerCase() : low > high;
  if (op === "between" && reversed && !recurs) {
    throw faulty(`"between" on ${subject} needs the lower end first.`);
  }
  return { kind: "literal", value, op, literals, given: read, unit: filter.unit ?? value.unit };
}
