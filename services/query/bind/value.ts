import type { Catalogue, ColumnType, TableInfo } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { Operand, TimePart } from "../../../state/query.js";
import { conversion } from "../../units/convert.js";
import { readUnit } from "../../units/spellings.js";
import type { FieldValue, Value } from "../bound.js";
import { columnNamed, type Route, resolveField } from "../paths.js";
import { extend } from "../routes.js";
import { describeValue } from "../words/values.js";

/** Where names are looked up. A bare column that `table` lacks is sought in the `outer` place. */
export interface Place {
  catalogue: Catalogue;
  table: TableInfo;
  route: Route;
  /** See `extend`. */
  fixed?: number;
  outer?: Place;
}

const NUMBERED_PARTS: TimePart[] = ["year", "hour_of_day", "day_of_month", "quarter_of_year"];

export const faulty = (message: string) => new AssayError("bad_query", message);

export const isDated = (type: ColumnType): boolean => type === "date" || type === "timestamp";

export function bindField(place: Place, name: string, part?: TimePart): FieldValue {
  const { catalogue, table, route, fixed, outer } = place;
  if (outer && !columnNamed(table, name) && columnNamed(outer.table, name)) return bindField(outer, name, part);
  const found = resolveField(catalogue, table, name);
  const field = { ...found, route: extend(route, found.route, fixed) };
  const { type, unit, calendar } = field.column;
  if (!part || (!isDated(type) && calendar && part.startsWith(calendar))) return { kind: "field", field, type, unit };
  const ofClock = part === "hour" || part === "hour_of_day";
  if (ofClock && type === "date") throw noClock(field.column.label);
  if (!isDated(type) && !(type === "time" && part === "hour_of_day")) {
    throw faulty(`${field.column.name} is not a date, so it has no ${part}.`);
  }
  return { kind: "field", field, part, type: NUMBERED_PARTS.includes(part) ? "number" : "text" };
}

export const noClock = (label: string) =>
  new AssayError("unclear", `The ${label} holds no time of day. Ask about whole days instead.`);

export function bindOperand(place: Place, operand: Operand, part?: TimePart): Value {
  if (typeof operand === "string") return bindField(place, operand, part);
  if (part) throw faulty("A time part needs a date column, not arithmetic.");
  const { op } = operand;
  const [left, right] = [bindField(place, operand.left), bindField(place, operand.right)];
  const result = { kind: "arithmetic", type: "number", left, op, right } as const;
  if (op === "-" && isDated(left.type) && isDated(right.type)) return { ...result, unit: "days" };
  if (left.type !== "number" || right.type !== "number") {
    throw faulty(`"${operand.left} ${op} ${operand.right}" needs two numbers, or one date minus another.`);
  }
  if (op === "*") return { ...result, unit: productUnit(left, right) };
  if (op === "/" && !(left.unit && right.unit && conversion(right.unit, left.unit))) {
    return { ...result, unit: quotientUnit(left.unit, right.unit, isTally(right)) };
  }
  return { ...result, right: inUnitOf(left, right), unit: op === "/" ? undefined : (left.unit ?? right.unit) };
}

/** Whether a value counts things, so that it leaves a unit as it is. Any other number without one has an unknown unit. */
export const isTally = (value: Value): boolean => value.kind === "field" && value.field.column.counts === true;

function productUnit(left: Value, right: Value): string | undefined {
  const unitOf = ({ unit }: Value, other: Value) => {
    if (unit && other.unit) return unit.endsWith(`/${other.unit}`) ? unit.slice(0, -other.unit.length - 1) : undefined;
    return isTally(other) || (unit && readUnit(unit)?.dimension === "money") ? unit : undefined;
  };
  return unitOf(left, right) ?? unitOf(right, left);
}

export const quotientUnit = (left: string | undefined, right: string | undefined, perThing: boolean) =>
  left && right ? `${left}/${right}` : perThing ? left : undefined;

/** `value` in the unit of `model`, where both have one. */
export const inUnitOf = (model: Value, value: Value): Value =>
  model.unit && value.unit ? converted(value, model.unit) : value;

export function converted(value: Value, unit: string): Value {
  const { factor, offset } = scaleBetween(value.unit, unit, value);
  return factor === 1 && offset === 0
    ? value
    : { kind: "converted", type: "number", unit, from: value, factor, offset };
}

export function scaleBetween(from: string | undefined, to: string | undefined, value: Value) {
  const scale = from && to && conversion(from, to);
  if (scale) return scale;
  const subject = describeValue(value);
  if (from && to) throw new AssayError("declined", `The ${subject} cannot be converted between ${from} and ${to}.`);
  const advice = `Ask without "${from ?? to}", or give the column a unit in the catalogue setting.`;
  throw new AssayError("unclear", `The data does not say what unit the ${subject} is in. ${advice}`);
}
