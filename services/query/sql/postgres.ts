import type { ColumnType } from "../../../state/catalogue.js";
import type { TimePart } from "../../../state/query.js";
import { quoteName, quoteText } from "../quote.js";
import type { Dialect } from "./dialect.js";
import { duckdb } from "./duckdb.js";

/** Words that need quotes here and not in DuckDB. A test compares them with PostgreSQL's own list. */
const KEYWORDS = new Set(
  `current_catalog current_date current_role current_schema current_time current_timestamp current_user grant
  localtime localtimestamp session_user system_user user`.split(/\s+/),
);

const NUMBERS: Partial<Record<TimePart, string>> = {
  year: "YEAR",
  weekday: "ISODOW",
  hour_of_day: "HOUR",
  day_of_month: "DAY",
  month_of_year: "MONTH",
  quarter_of_year: "QUARTER",
};

const FORMATS: Partial<Record<TimePart, string>> = {
  quarter: 'YYYY-"Q"Q',
  month: "YYYY-MM",
  hour: 'YYYY-MM-DD"T"HH24:MI',
};

const TYPES: Record<ColumnType, string> = {
  number: "INTEGER",
  text: "TEXT",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP",
  time: "TIME",
};

export function postgresName(name: string): string {
  // A line break would be indented with the statement.
  if (name.includes("\n")) return `U&${quoteName(name).replaceAll("\\", "\\\\").replaceAll("\n", "\\000A")}`;
  return KEYWORDS.has(name) ? quoteName(name) : duckdb.name(name);
}

/** Means the same whatever `standard_conforming_strings` is. */
export const postgresText = (text: string): string =>
  /[\\\n]/.test(text) ? `E${quoteText(text).replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}` : quoteText(text);

const wide = (number: string) => `CAST(${number} AS DOUBLE PRECISION)`;
/** A date would otherwise be taken for an instant, and meet the changes of the clocks. */
const clock = (time: string) => `CAST(${time} AS TIMESTAMP)`;

/** Text compares by code point, as in DuckDB. That collation lowers only ASCII, so `caseCollation` does the lowering. */
export function postgres(caseCollation: string, layoutOf: Dialect["layoutOf"]): Dialect {
  return {
    name: postgresName,
    text: postgresText,
    lower: (text) => `(lower((${text}) COLLATE ${quoteName(caseCollation)}) COLLATE "C")`,
    wide,
    nothing: (type) => `CAST(NULL AS ${TYPES[type]})`,
    part(part, time) {
      const day = `extract(ISODOW FROM ${time})`;
      if (part === "day_type") return `CASE WHEN ${day} < 6 THEN 1 WHEN ${day} >= 6 THEN 2 END`;
      return NUMBERS[part] ? `extract(${NUMBERS[part]} FROM ${time})` : `date_trunc('${part}', ${clock(time)})`;
    },
    bucketLabel: (part, start) => `to_char(${start}, '${FORMATS[part] ?? "YYYY-MM-DD"}')`,
    daysBetween: (earlier, later) => `${wide(`extract(EPOCH FROM ${clock(later)} - ${clock(earlier)})`)} / 86400`,
    divide: (dividend, divisor) => `${wide(dividend)} / nullif(${divisor}, 0)`,
    percentile: (value, fraction) => `percentile_cont(${fraction}) WITHIN GROUP (ORDER BY ${value})`,
    steady: (value) => `round(CAST(${value} AS NUMERIC), 9)`,
    match: (op, text, piece) =>
      op === "contains"
        ? `strpos(${text}, ${piece}) > 0`
        : `${op === "starts_with" ? "left" : "right"}(${text}, length(${piece})) = ${piece}`,
    layoutOf,
  };
}
