import { DateTime } from "luxon";
import { TIME_BUCKETS } from "../../../state/query.js";
import { endOf } from "../../query/bind/filter.js";
import { BUCKET_FORMATS, readTime } from "../../query/bind/literal.js";
import { type Condition, fieldsOf, flatten, type Value } from "../../query/bound.js";
import type { Range } from "./syntax.js";

// A span is a range of wall-clock time, counted as if the zone were UTC.

export const DAY_MS = 86_400_000;
export const HOUR_MS = 3_600_000;
const ALWAYS: Range = { from: -Infinity, to: Infinity };

const isTime = (value: Value): boolean => fieldsOf(value).some(({ column }) => column.type === "timestamp");

/** The least span outside which no row meets all of the conditions. */
export function spanOf(conditions: Condition[]): Range {
  const spans = conditions.map(spanOfOne);
  return { from: Math.max(...spans.map(({ from }) => from)), to: Math.min(...spans.map(({ to }) => to)) };
}

const around = (spans: Range[]): Range => ({
  from: spans.reduce((least, { from }) => Math.min(least, from), Infinity),
  to: spans.reduce((most, { to }) => Math.max(most, to), -Infinity),
});

function spanOfOne(condition: Condition): Range {
  if (condition.kind === "all") return spanOf(condition.conditions);
  if (condition.kind === "any") return around(condition.conditions.map(spanOfOne));
  if (condition.kind === "period" && isTime(condition.value)) {
    const { from, to } = condition.period;
    return { from: from ? readTime(from).toMillis() : -Infinity, to: to ? endOf(to).toMillis() : Infinity };
  }
  if (condition.kind !== "literal" || condition.value.kind !== "field" || !isTime(condition.value)) return ALWAYS;
  const { op, literals, value } = condition;
  const bucket = TIME_BUCKETS.find((each) => each === value.part);
  if (value.part && !bucket) return ALWAYS;
  const spans = literals.map(String).map((text): Range => {
    const start = bucket ? DateTime.fromFormat(text, BUCKET_FORMATS[bucket] ?? "y", { zone: "utc" }) : readTime(text);
    const length = bucket ?? (text.length <= 10 ? "day" : "millisecond");
    return start.isValid ? { from: start.toMillis(), to: start.plus({ [length]: 1 }).toMillis() } : ALWAYS;
  });
  const { from, to } = around(spans);
  if (op === "=" || op === "in" || op === "between") return { from, to };
  return op === ">" || op === ">="
    ? { from, to: Infinity }
    : op === "<" || op === "<="
      ? { from: -Infinity, to }
      : ALWAYS;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

/**
 * The longest bucket, counted from local midnight, within which none of the values and conditions changes.
 * Infinite when time plays no part, and undefined when only single rows will do.
 */
export function grainOf(values: Value[], conditions: Condition[]): number | undefined {
  const edges = [...values.flatMap(edgesOfValue), ...flatten(conditions).flatMap(edgesOf)];
  if (edges.length === 0) return Infinity;
  if (edges.some(Number.isNaN)) return undefined;
  return edges.reduce((grain, edge) => commonDivisor(grain, Math.abs(edge)), DAY_MS);
}

function edgesOfValue(value: Value): number[] {
  if (!isTime(value)) return [];
  return [value.kind !== "field" || !value.part ? NaN : value.part.startsWith("hour") ? HOUR_MS : DAY_MS];
}

function edgesOf(condition: Condition): number[] {
  if (!("value" in condition) || !isTime(condition.value)) return [];
  if (condition.kind === "period") return [DAY_MS, ...Object.values(spanOfOne(condition)).filter(Number.isFinite)];
  if (condition.kind === "hours")
    return Object.values(condition.hours).map((clock) => Date.parse(`1970-01-01T${clock}Z`));
  if (condition.kind !== "literal" || condition.value.kind !== "field" || condition.value.part)
    return edgesOfValue(condition.value);
  const { op, literals } = condition;
  const isWhole = literals.every((literal) => String(literal).length <= 10) && !/contains|_with/.test(op);
  if (isWhole) return [DAY_MS];
  return op === ">=" || op === "<" ? literals.map((literal) => readTime(String(literal)).toMillis()) : [NaN];
}
