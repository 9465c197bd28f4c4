import { DateTime } from "luxon";
import { BUCKET_FORMATS, readTime } from "../../../../services/query/bind/literal.js";
import { aggregatesOf, type BoundQuery, type Condition, flatten } from "../../../../services/query/bound.js";
import { formatLabel } from "../../../../services/text/prose.js";
import { capitalize } from "../../../../services/text/words.js";
import { describePeriod } from "../../../../services/time/describe.js";
import type { ColumnInfo } from "../../../../state/catalogue.js";
import { TIME_BUCKETS } from "../../../../state/query.js";
import type { Cell } from "../../../../state/table.js";
import { sayCell } from "../label.js";
import { DAY_MS, type Span, spanOf } from "./span.js";

/** Less than this fraction of a period may pass without a row by chance, as over a weekend. */
const SLACK = 0.1;

const periodsIn = (conditions: Condition[]) => conditions.filter((condition) => condition.kind === "period");

const sayDay = (time: number) => formatLabel(DateTime.fromMillis(time, { zone: "utc" }).toISODate());

/** Sentences on the periods of a trend or comparison that the data or the question covers only in part. */
export function partialPeriods(query: BoundQuery, rows: Cell[][]): string[] {
  return [...partialBuckets(query, rows).map(({ sentence }) => sentence), ...unevenSides(query)];
}

/** Why the column's data does not cover `span`, if it does not. A gap of the size that is usual between rows is none. */
function shortfall({ type, min, max, distinct = 1 }: ColumnInfo, span: Span): string | undefined {
  if (typeof min !== "string" || typeof max !== "string") return undefined;
  const [first, last] = [readTime(min).toMillis(), readTime(max).toMillis()];
  const usual = distinct > 1 ? (last - first) / (distinct - 1) : 0;
  const allowed = Math.max(SLACK * (span.to - span.from), 2 * usual);
  const said = (bound: string) => formatLabel(span.to - span.from <= DAY_MS ? bound : bound.slice(0, 10));
  if (span.to - last - (type === "date" ? DAY_MS : 0) > allowed) return `the data ends on ${said(max)}`;
  return first - span.from > allowed ? `the data starts on ${said(min)}` : undefined;
}

export function partialBuckets(query: BoundQuery, rows: Cell[][]): { label: string; sentence: string }[] {
  if (query.measures.length === 0 || query.overGroups) return [];
  return query.values.flatMap((output, index) => {
    const { value } = output;
    const part = TIME_BUCKETS.find((bucket) => value.kind === "field" && value.part === bucket);
    if (!part || value.kind !== "field") return [];
    const { column } = value.field;
    const limits = periodsIn(query.conditions)
      .filter((period) => period.value.field.column === column)
      .map(({ period }) => spanOf(period));
    const labels = rows.flatMap((row) => (row[index] === null ? [] : String(row[index]))).sort();
    return [...new Set([labels[0], labels.at(-1)])].flatMap((label) => {
      if (label === undefined) return [];
      const start = DateTime.fromFormat(label, BUCKET_FORMATS[part] ?? "yyyy", { zone: "utc" });
      const span = { from: start.toMillis(), to: start.plus({ [part]: 1 }).toMillis() };
      const cut = limits.flatMap(({ from, to }) => [
        ...(from > span.from ? [`the period starts within it, on ${sayDay(from)}`] : []),
        ...(to < span.to ? [`the period ends within it, on ${sayDay(to - 1)}`] : []),
      ]);
      const reason = shortfall(column, span) ?? cut[0];
      return reason
        ? { label, sentence: capitalize(`${sayCell(output, label)} is a partial ${part}: ${reason}.`) }
        : [];
    });
  });
}

function unevenSides(query: BoundQuery): string[] {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const alternatives = flatten(query.conditions).flatMap((each) => (each.kind === "any" ? each.conditions : []));
  const all = periodsIn([...aggregates.flatMap(({ conditions }) => conditions), ...alternatives]);
  const sides = [...new Map(all.map((side) => [describePeriod(side.period), side]))]
    .map(([words, side]) => ({ words, column: side.value.field.column, ...spanOf(side.period) }))
    .filter(({ from, to }) => Number.isFinite(to - from));
  if (sides.length < 2) return [];
  const partial = sides.flatMap((side) => {
    const reason = shortfall(side.column, side);
    return reason ? `The time ${side.words} is not wholly covered: ${reason}.` : [];
  });
  const days = sides.map(({ from, to }) => (to - from) / DAY_MS);
  const [shortest, longest] = [Math.min(...days), Math.max(...days)];
  // Whole months differ by up to three days, and are still like for like.
  const uneven = longest / shortest > 31 / 28 && aggregates.some(({ fn }) => /sum|count|distinct/.test(fn));
  const lengths = [shortest, longest].map((length) => Number(length.toFixed(1)));
  return [...partial, ...(uneven ? [`The periods differ in length: ${lengths.join(" and ")} days.`] : [])];
}
