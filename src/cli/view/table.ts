import { barsOf, numbers } from "../../../services/output/cells.js";
import { cellText, heading, measuresOf, type Series, seriesOf } from "../../../services/output/series.js";
import { counted } from "../../../services/text/prose.js";
import type { Table } from "../../../state/table.js";
import { clip, type Line, type Piece, pad, widest } from "./text.js";

/** A month of days is shown whole. */
const ROWS = { whole: 31, first: 15 };
/** Text is cut at the first of these widths at which every column fits. */
const TEXT_WIDTHS = [100, 60, 40, 30, 24];
const BAR_WIDTH = 20;
const GAP = "  ";
const LEVELS = "▁▂▃▄▅▆▇█";

interface Shown {
  name: string;
  head: string;
  cells: string[];
  width: number;
  side: "left" | "right";
}

/** The first rows, aligned. Columns that do not fit the width are named, never squeezed: a cut number would mislead. */
export function tableLines(table: Table, width = Number.POSITIVE_INFINITY): Line[] {
  const rows = table.rows.slice(0, table.row_count > ROWS.whole ? ROWS.first : ROWS.whole);
  const measures = measuresOf(table);
  let columns: Shown[] = [];
  for (const textWidth of TEXT_WIDTHS) {
    columns = table.columns.map((column, index) => {
      const values = rows.map((row) => row[index]);
      const numeric = measures.includes(index);
      const cells = numeric ? numbers(values, column.unit) : values.map((value) => clip(cellText(value), textWidth));
      const head = clip(heading(column), numeric ? width : textWidth);
      return { name: column.name, head, cells, width: widest([head, ...cells]), side: numeric ? "left" : "right" };
    });
    if (widthOf(columns) <= width) break;
  }
  const shown = columns.filter((_, index) => index === 0 || widthOf(columns.slice(0, index + 1)) <= width);
  const aligned = (textOf: (column: Shown) => string) =>
    shown.map((column) => GAP + pad(textOf(column), column.width, column.side)).join("");

  // Beside a second measure, it would not be clear which one a bar stands for.
  const series = measures.length === 1 && shown.length === columns.length ? seriesOf(table) : undefined;
  const room = Math.min(BAR_WIDTH, width - widthOf(shown) - GAP.length);
  const bars = series ? barsOf(series.panels[0]?.values.slice(0, rows.length) ?? [], room) : [];
  const hidden = columns.slice(shown.length).map(({ name }) => name);
  const footers = [
    ...(series && table.row_count > rows.length ? sparkline(series, table, width) : []),
    ...(table.row_count > rows.length ? [`… ${counted(table.row_count - rows.length, "more row")}`] : []),
    ...(hidden.length > 0 ? [`… ${counted(hidden.length, "more column")}: ${hidden.join(", ")}`] : []),
  ];
  return [
    [{ text: aligned(({ head }) => head), look: "bold" }],
    ...rows.map((_, row): Piece[] => [
      aligned(({ cells }) => cells[row] ?? ""),
      { text: bars[row] ? GAP + bars[row] : "", look: "cyan" },
    ]),
    ...footers.map((text): Line => [{ text: clip(GAP + text, width), look: "dim" }]),
  ];
}

const widthOf = (columns: Shown[]) => columns.reduce((sum, { width }) => sum + GAP.length + width, 0);

/** The course of a long series in time, each mark the mean of its stretch. */
function sparkline({ times, groups, labels, panels }: Series, table: Table, width: number): string[] {
  const values = panels[0]?.values ?? [];
  const inOrder = times?.every((time, index) => index === 0 || time > (times[index - 1] ?? time));
  if (!inOrder || groups || values.length < table.row_count) return [];
  const [first, last] = [labels[0], labels.at(-1)];
  const marks = Math.min(values.length, 60, width - `${GAP}${first}  ${last}`.length);
  const means = Array.from({ length: marks }, (_, mark) => {
    const edge = (at: number) => Math.floor((at * values.length) / marks);
    const stretch = values.slice(edge(mark), edge(mark + 1)).filter((value) => value !== null);
    return stretch.reduce((sum, value) => sum + value, 0) / stretch.length;
  });
  const known = means.filter(Number.isFinite);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const level = (mean: number) => LEVELS[Math.round(((mean - low) / (high - low)) * (LEVELS.length - 1))] ?? " ";
  return high > low ? [`${first} ${means.map(level).join("")} ${last}`] : [];
}
