import type { TimePart } from "../../../state/query.js";
import { quoteName, quoteText } from "../quote.js";
import type { Dialect } from "./dialect.js";

/** Words that need quotes to be names. A test compares them with DuckDB's own list. */
const KEYWORDS = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint binary bit boolean
  both by case cast char character check coalesce collate collation column columns concurrently constraint create
  cross dec decimal default deferrable desc describe distinct do else end except exists extract false fetch float for
  foreign freeze from full generated glob group grouping grouping_id having ilike in initially inner inout int integer
  intersect interval into is isnull join lambda lateral leading left like limit map national natural nchar none not
  notnull null nullif numeric offset on only or order out outer overlaps overlay pivot pivot_longer pivot_wider
  placing position positional precision primary qualify real references returning right row select semi setof show
  similar smallint some struct substring summarize symmetric table tablesample then time timestamp to trailing treat
  trim true try_cast tuple union unique unpack unpivot using values varchar variadic verbose when where window with
  xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize
  xmltable`.split(/\s+/),
);

const NUMBERS: Partial<Record<TimePart, string>> = {
  year: "year",
  weekday: "isodow",
  hour_of_day: "hour",
  day_of_month: "day",
  month_of_year: "month",
  quarter_of_year: "quarter",
};

const FORMATS: Partial<Record<TimePart, string>> = { month: "%Y-%m", hour: "%Y-%m-%dT%H:%M" };

export const duckdb: Dialect = {
  name: (name) => (/^[a-z][a-z\d_]*$/.test(name) && !KEYWORDS.has(name) ? name : quoteName(name)),
  text: (text) =>
    text.includes("\n") ? `(${text.split("\n").map(quoteText).join(" || chr(10) || ")})` : quoteText(text),
  lower: (text) => `lower(${text})`,
  wide: (number) => number,
  nothing: () => "NULL",
  part(part, time) {
    if (part === "day_type") return `CASE WHEN isodow(${time}) < 6 THEN 1 WHEN isodow(${time}) >= 6 THEN 2 END`;
    return NUMBERS[part] ? `${NUMBERS[part]}(${time})` : `date_trunc('${part}', ${time})`;
  },
  bucketLabel: (part, start) =>
    part === "quarter"
      ? `year(${start}) || '-Q' || quarter(${start})`
      : `strftime(${start}, '${FORMATS[part] ?? "%Y-%m-%d"}')`,
  daysBetween: (earlier, later) => `(epoch(${later}) - epoch(${earlier})) / 86400`,
  divide: (dividend, divisor) => `${dividend} / nullif(${divisor}, 0)`,
  percentile: (value, fraction) =>
    fraction === 0.5 ? `median(${value})` : `quantile_cont(CAST(${value} AS DOUBLE), ${fraction})`,
  steady: (value) => `round(${value}, 9)`,
  match: (op, text, piece) => `${op}(${text}, ${piece})`,
};
