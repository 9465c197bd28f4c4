import type { TimePart } from "../../../state/query.js";
import type { BoundAggregate, Condition } from "../bound.js";

/** All that differs between databases. The rest of the compiler writes standard SQL. */
export interface Dialect {
  /** A table, column or alias. */
  name(name: string): string;
  text(text: string): string;
  /** What rows are grouped and compared by: the start of a bucket, or the number of a part that recurs. */
  part(part: TimePart, time: string): string;
  /** The label of a bucket that starts at `start`, for those in `BUCKET_FORMATS`. */
  bucketLabel(part: TimePart, start: string): string;
  daysBetween(earlier: string, later: string): string;
  /** Division that keeps fractions. */
  divide(dividend: string, divisor: string): string;
  /** Interpolated. `fraction` runs from 0 to 1. */
  percentile(value: string, fraction: number): string;
  /** Without the noise that adding fractions leaves in the last digits. */
  steady(value: string): string;
  match(op: "contains" | "starts_with" | "ends_with", text: string, piece: string): string;
  /** For rows that a source has already aggregated in part: the whole aggregate, or undefined for the usual call. */
  merge?(aggregate: BoundAggregate, write: (conditions: Condition[]) => string[]): string | undefined;
}
