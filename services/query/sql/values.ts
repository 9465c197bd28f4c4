import { DateTime } from "luxon";
import type { Literal } from "../../../state/query.js";
import { BUCKET_FORMATS, PART_NAMES, readTime } from "../bind/literal.js";
import type { Value } from "../bound.js";
import type { Dialect } from "./dialect.js";
import type { Scope } from "./scope.js";

const partOf = (value: Value) => (value.kind === "field" ? value.part : undefined);

/** The names that stand for 1, 2 and so on in a value's SQL. */
export const namesOf = (value: Value): string[] | undefined => PART_NAMES[partOf(value) ?? "year"];

/** What is grouped and compared. `labelSql` turns it into what is shown. */
export function valueSql(value: Value, scope: Scope): string {
  const { dialect } = scope.writer;
  if (value.kind === "field") {
    const column = scope.column(value.field);
    return value.part ? dialect.part(value.part, column) : column;
  }
  if (value.kind === "converted") {
    const scaled = scaledSql(dialect.wide(valueSql(value.from, scope)), value.factor);
    return `(${scaled}${value.offset === 0 ? "" : ` ${value.offset < 0 ? "-" : "+"} ${Math.abs(value.offset)}`})`;
  }
  const [left, right] = [valueSql(value.left, scope), valueSql(value.right, scope)];
  if (value.left.type !== "number") return `(${dialect.daysBetween(right, left)})`;
  return `(${value.op === "/" ? dialect.divide(left, right) : `${dialect.wide(left)} ${value.op} ${right}`})`;
}

/** Divides by 1000 where it can, since 0.001 has no exact binary form. */
function scaledSql(sql: string, factor: number): string {
  const divisor = Number((1 / factor).toPrecision(12));
  if (factor === 1) return sql;
  return Number.isInteger(divisor) && divisor > 1 ? `${sql} / ${divisor}.0` : `${sql} * ${floatSql(factor)}`;
}

/** A long decimal would be read as an exact one, whose products overflow. */
const floatSql = (number: number) => (/\.\d{5}/.test(String(number)) ? number.toExponential() : String(number));

export function labelSql(value: Value, sql: string, dialect: Dialect): string {
  const [part, names] = [partOf(value), namesOf(value)];
  if (names) return `CASE ${sql} ${names.map((name, index) => `WHEN ${index + 1} THEN '${name}'`).join(" ")} END`;
  return part && BUCKET_FORMATS[part] ? dialect.bucketLabel(part, sql) : sql;
}

/** What sorts labels in their own order: Monday before Friday. */
export function rankSql(value: Value | undefined, label: string): string {
  const names = value && namesOf(value);
  return names
    ? `CASE ${label} ${names.map((name, index) => `WHEN '${name}' THEN ${index + 1}`).join(" ")} END`
    : label;
}

export function timeSql(text: string): string {
  if (text.length <= 10) return `DATE '${readTime(text).toISODate()}'`;
  return `TIMESTAMP '${readTime(text)
    .toSQL({ includeOffset: false })
    ?.replace(/\.000$/, "")}'`;
}

export function literalSql(literal: Literal, value: Value, dialect: Dialect): string {
  if (typeof literal !== "string")
    return typeof literal === "number" ? floatSql(literal) : String(literal).toUpperCase();
  const names = namesOf(value);
  if (names) return String(names.indexOf(literal) + 1);
  const format = BUCKET_FORMATS[partOf(value) ?? "year"];
  if (format) return timeSql(DateTime.fromFormat(literal, format, { zone: "utc" }).toFormat("yyyy-MM-dd HH:mm"));
  if (value.type === "date" || value.type === "timestamp") return timeSql(literal);
  return `${value.type === "time" ? "TIME " : ""}${dialect.text(literal)}`;
}
