import { pluralOf } from "../../../../services/query/words/measures.js";
import { describeOutput } from "../../../../services/query/words/query.js";
import { describeGroup } from "../../../../services/query/words/values.js";
import { figure, rowCount } from "../../../../services/text/prose.js";
import type { FigureSource, Prose } from "../../../../state/evidence.js";
import { isSame } from "../caveats/ties.js";
import { scopeOf } from "./figures.js";
import type { Sheet } from "./sheet.js";

/** Three or more times in order: the total where there is one, the direction from first to last, and the extremes. */
export function renderTrend(sheet: Sheet): Prose[] | undefined {
  const { query, table, asked } = sheet;
  const [[time, second], [sort]] = [query.values, query.order];
  if (time?.column.role !== "time" || second || sort?.output !== time || sort.direction !== "asc") return undefined;
  if (table.row_count < 3 || query.limit !== undefined || query.having.length > 0) return undefined;
  const part = describeGroup(time.value);
  const step = time.value.kind === "field" ? (time.value.part ?? part) : part;
  const at = (row: number): Prose => [
    time.value.type === "date" || /^(day|hour)$/.test(step) || time.value.type === "timestamp" ? " on " : " in ",
    sheet.label(row),
  ];

  const sentences = asked.map((output) => {
    const points = table.rows.flatMap((_, row) => {
      const value = sheet.value(row, output);
      return typeof value === "number" ? [{ row, value }] : [];
    });
    const [first, last] = [points[0], points.at(-1)];
    if (!first || !last || first === last) return undefined;
    const point = ({ row }: { row: number }) => [sheet.cell(row, output), at(row)];
    const course = isSame(first.value, last.value)
      ? ["ended where it began, at ", point(first), " and ", point(last)]
      : [last.value > first.value ? "rose" : "fell", " from ", point(first), " to ", point(last)];
    const { name, unit, additive } = output.column;
    const source: FigureSource = {
      kind: "aggregate",
      operation: "sum",
      description: `total of ${name}`,
      table: table.id,
      column: name,
    };
    const total = figure(
      points.reduce((sum, { value }) => sum + value, 0),
      source,
      unit,
      { exact: sheet.context.tone === "technical" },
    );
    const subject = ["The ", sheet.words(describeOutput(output) + scopeOf(sheet))];
    const span = [" over ", rowCount(table), " ", sheet.words(pluralOf(step))];
    const lead =
      additive && table.complete !== false
        ? [subject, " is ", total, span, ", and by ", sheet.words(part), " it ", course, "."]
        : [subject, " ", course, ",", span, "."];
    const highest = points.reduce((a, b) => (b.value > a.value ? b : a));
    const lowest = points.reduce((a, b) => (b.value < a.value ? b : a));
    const plain = [highest, lowest].every((extreme) => extreme === first || extreme === last);
    return {
      lead,
      extremes: plain ? [] : [["It was highest at ", point(highest), ", and lowest at ", point(lowest), "."]],
    };
  });
  if (sentences.some((sentence) => !sentence)) return undefined;
  return sentences.flatMap((sentence) => (sentence ? [sentence.lead, ...sentence.extremes] : []));
}
