import { mean, sum } from "../../../../services/numbers.js";
import type { MeasureOutput, ValueOutput } from "../../../../services/query/bound.js";
import { pluralOf } from "../../../../services/query/words/measures.js";
import { describeOutput, describeScope } from "../../../../services/query/words/query.js";
import { describeGroup } from "../../../../services/query/words/values.js";
import { rowCount, series } from "../../../../services/text/prose.js";
import { totalOf } from "../../../../services/text/tallies.js";
import { firstFew } from "../../../../services/text/words.js";
import type { Prose } from "../../../../state/evidence.js";
import { partialBuckets } from "../caveats/periods.js";
import { countsOf } from "./figures.js";
import type { Sheet } from "./sheet.js";

type Point = { row: number; value: number };

/** A weaker correlation with time is no direction. */
const LEAST_CORRELATION = 0.25;
/** It takes more to say so where the first and last figures do not. */
const LEAST_AGAINST_ENDS = 0.5;
const MOST_TIED = 3;

/** Three or more times in order: the total where there is one, the direction, and the extremes. */
export function renderTrend(sheet: Sheet): Prose[] | undefined {
  const { query, table, asked } = sheet;
  const [[time, second], [sort]] = [query.values, query.order];
  if (time?.column.role !== "time" || second || sort?.output !== time || sort.direction !== "asc") return undefined;
  if (table.row_count < 3 || query.limit !== undefined || query.having.length > 0) return undefined;
  const trends = asked.map((output) => trendOf(sheet, time, output));
  return trends.length > 0 && trends.every(({ length }) => length > 0) ? trends.flat() : undefined;
}

function trendOf(sheet: Sheet, time: ValueOutput, output: MeasureOutput): Prose[] {
  const { query, table } = sheet;
  const { name, additive } = output.column;
  const all = table.rows.flatMap((_, row): Point[] => {
    const value = sheet.value(row, output);
    return typeof value === "number" ? [{ row, value }] : [];
  });
  // The total of a partial period would pass for a fall.
  const { measure } = output;
  const grows = additive || (measure.kind === "aggregate" && /sum|count|distinct/.test(measure.fn));
  const partial = grows ? partialBuckets(query, table.rows).map(({ label }) => label) : [];
  const points = all.filter(({ row }) => !partial.includes(String(sheet.value(row, time))));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) return [];

  const step = (time.value.kind === "field" && time.value.part) || describeGroup(time.value);
  const on = /^(day|hour)$/.test(step) || /date|time/.test(time.value.type) ? " on " : " in ";
  const at = ({ row }: Point) => [sheet.cell(row, output), countsOf(sheet, row, output), on, sheet.label(row)];
  const lean = correlation(points);
  const agrees = Math.sign(lean) === Math.sign(last.value - first.value);
  const direction = Math.abs(lean) >= (agrees ? LEAST_CORRELATION : LEAST_AGAINST_ENDS) ? Math.sign(lean) : 0;
  const verb = direction === 0 ? "showed no clear direction" : direction > 0 ? "rose" : "fell";
  const ends = direction === 0 ? ", with " : " on the whole, although it began with ";
  const course =
    direction !== 0 && agrees
      ? [verb, " from ", at(first), " to ", at(last)]
      : [verb, ends, at(first), direction === 0 ? " and " : " and ended with ", at(last)];

  const total = totalOf(table, name, { exact: sheet.context.tone === "technical" });
  const subject = sheet.words(describeOutput(output) + describeScope(query));
  const span = [rowCount(table), " ", sheet.words(pluralOf(step))];
  const isCut = points.length < all.length;
  const per = sheet.words(isCut ? `whole ${step}` : step);
  const lead =
    additive && table.complete !== false
      ? ["The ", subject, " is ", total, " over ", span, ", and by ", per, " it ", course, "."]
      : ["Over ", span, ", the ", subject, isCut ? [" by ", per] : "", " ", course, "."];
  const highest = points.reduce((a, b) => (b.value > a.value ? b : a));
  const lowest = points.reduce((a, b) => (b.value < a.value ? b : a));
  const levelWith = ({ value }: Point) => points.filter((point) => point.value === value);
  const isTold = [highest, lowest].flatMap(levelWith).every((point) => point === first || point === last);
  if (isTold || highest === lowest) return [lead];
  const atAll = (extreme: Point) => {
    const others = levelWith(extreme).flatMap((point) => (point === extreme ? [] : [sheet.label(point.row)]));
    return series([at(extreme), ...firstFew(others, MOST_TIED - 1, "at other times")]);
  };
  return [lead, ["It was highest at ", atAll(highest), ", and lowest at ", atAll(lowest), "."]];
}

/** Of the values with their place in time. */
function correlation(points: Point[]): number {
  const centred = (values: number[]) => {
    const centre = mean(values);
    return values.map((value) => value - centre);
  };
  const [xs, ys] = [centred(points.map(({ row }) => row)), centred(points.map(({ value }) => value))];
  const product = (a: number[], b: number[]) => sum(a.map((value, index) => value * (b[index] ?? 0)));
  return product(xs, ys) / Math.sqrt(product(xs, xs) * product(ys, ys)) || 0;
}
