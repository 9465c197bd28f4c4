import type { ColumnInfo } from "../../../state/catalogue.js";

/** InfluxDB holds no time outside these, and refuses a statement that names one. */
const EARLIEST = Date.UTC(1678, 0);
const LATEST = Date.UTC(2262, 0);

export type Column = Pick<ColumnInfo, "name" | "header" | "type">;

/** A measurement, with its columns as the catalogue names them. */
export interface Layout {
  measurement: string;
  time: Column;
  tags: Column[];
  fields: Column[];
}

/** Milliseconds since 1970. `to` is excluded, and an open end is infinite. */
export interface Range {
  from: number;
  to: number;
}

const escaped = (text: string, quote: string) =>
  `${quote}${text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`).replaceAll("\n", "\\n")}${quote}`;

const identifier = (name: string): string => escaped(name, '"');

/** For use within a regular expression: whatever is not a letter or a digit is written as its code. */
export const patternOf = (text: string): string =>
  text.replace(/[^a-z\d ]/giu, (character) => `\\x{${character.codePointAt(0)?.toString(16)}}`);

/** A quoted string cannot hold every control character, and a pattern can. */
export const equals = (name: string, text: string, negated = false): string =>
  /\p{Cc}/u.test(text)
    ? `${name} ${negated ? "!~" : "=~"} /^${patternOf(text)}$/`
    : `${name} ${negated ? "!=" : "="} ${escaped(text, "'")}`;

/** InfluxQL has no exponents, and reads a number without a point as a 64-bit integer. */
export function numeral(number: number): string {
  const digits = number.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 17 });
  return Number.isSafeInteger(number) || digits.includes(".") ? digits : `${digits}.0`;
}

/** A tag and a field may share a name. */
export function referTo({ tags, fields }: Layout, { name, header }: Column): string {
  const isShared = [tags, fields].every((columns) => columns.some((column) => column.header === header));
  return identifier(header) + (!isShared ? "" : tags.some((tag) => tag.name === name) ? "::tag" : "::field");
}

export const joined = (terms: string[], word: "AND" | "OR"): string =>
  terms.length > 1 ? `(${terms.join(` ${word} `)})` : (terms[0] ?? "");

export function timeTerms({ from, to }: Range): string[] {
  const instant = (time: number) =>
    `'${new Date(Math.min(Math.max(time, EARLIEST), LATEST)).toISOString().replace(".000", "")}'`;
  return [
    ...(from > -Infinity ? [`time >= ${instant(from)}`] : []),
    ...(to < Infinity ? [`time < ${instant(to)}`] : []),
  ];
}

export interface Clauses {
  /** Another statement to read in place of the measurement. */
  inner?: string;
  where?: string[];
  by?: Column[];
  /** The arguments of `GROUP BY time()`. Empty buckets are left out. */
  buckets?: string;
  newestFirst?: boolean;
  /** For each group. */
  limit?: number;
}

/** The one way in which a SELECT is written, so none has INTO or a second statement. */
export function select(layout: Layout, cells: string[], clauses: Clauses = {}): string {
  const { inner, where = [], by = [], buckets, newestFirst, limit } = clauses;
  const groups = [...(buckets ? [`time(${buckets})`] : []), ...by.map(({ header }) => identifier(header))];
  return [
    `SELECT ${cells.join(", ")} FROM ${inner ? `(${inner})` : identifier(layout.measurement)}`,
    where.length > 0 && `WHERE ${where.join(" AND ")}`,
    groups.length > 0 && `GROUP BY ${groups.join(", ")}`,
    buckets && "fill(none)",
    newestFirst && "ORDER BY time DESC",
    limit !== undefined && `LIMIT ${limit}`,
  ]
    .filter(Boolean)
    .join(" ");
}
