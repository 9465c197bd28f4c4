import type { ColumnType, TableInfo } from "../../../state/catalogue.js";
import type { TimePart } from "../../../state/query.js";
import type { BoundAggregate, Condition } from "../bound.js";

/** A table that a database keeps under names and types of its own, and whose rows may change at any time. */
export interface Layout {
  /** What follows FROM. */
  relation: string;
  /** By their names in the catalogue. */
  columns: Map<string, StoredColumn>;
}

export interface StoredColumn {
  /** As SQL names it there. */
  name: string;
  /** Columns of one family are joined as they are stored, which lets the database use its indexes. */
  family: string;
  /** The stored cell as a value of the catalogue's type. */
  read(cell: string): string;
}

/** All that differs between databases. The rest of the compiler writes standard SQL. */
export interface Dialect {
  /** A table, column or alias. */
  name(name: string): string;
  /** On one line, since statements are indented. */
  text(text: string): string;
  lower(text: string): string;
  /** A number whose sums and products cannot overflow. */
  wide(number: string): string;
  /** A missing cell that can stand in a union beside cells of `type`. */
  nothing(type: ColumnType): string;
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
  /** Absent when tables and columns are just as the catalogue has them. */
  layoutOf?(table: TableInfo): Layout;
  /** For rows that a source has already aggregated in part: the whole aggregate, or undefined for the usual call. */
  merge?(aggregate: BoundAggregate, write: (conditions: Condition[]) => string[]): string | undefined;
}
