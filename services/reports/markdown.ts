import { barsOf } from "../output/cells.js";
import { seriesOf } from "../output/series.js";
import { escaped } from "../text/markdown.js";
import type { Block, GridColumn } from "./blocks.js";

const BAR_WIDTH = 16;
const LEADS = { title: "# ", section: "## ", question: "### ", "follow-up": "#### " };

const lines = (text: string, lead = "") =>
  text
    .split("\n")
    .map((line) => lead + (line.startsWith("- ") ? `- ${escaped(line.slice(2))}` : escaped(line)))
    .join("\n");

/** Charts are bars of text in their table, as Markdown has no picture that every viewer shows without a second file. */
export const markdown = (blocks: Block[]): string => `${blocks.flatMap(paragraphs).join("\n\n")}\n`;

function paragraphs(block: Block): string[] {
  switch (block.type) {
    case "text":
      return [lines(block.text)];
    case "aside":
      return [`_${escaped(block.text)}_`];
    case "warning":
      return [lines(block.text, "> ")];
    case "table": {
      const { columns, drawn } = block;
      const cells = barsOf((drawn && seriesOf(drawn.table)?.panels[0]?.values) ?? [], BAR_WIDTH);
      const bars = { head: "", cells, numeric: false };
      return [grid(drawn && cells.length > 0 ? columns.toSpliced(drawn.after + 1, 0, bars) : columns)];
    }
    case "sources":
      return block.lines.map((line) => `_${escaped(line)}_`);
    default:
      return [LEADS[block.type] + escaped(block.text)];
  }
}

function grid(columns: GridColumn[]): string {
  const row = (cellOf: (column: GridColumn) => string) => `| ${columns.map(cellOf).join(" | ")} |`;
  return [
    row(({ head }) => escaped(head)),
    row(({ numeric }) => (numeric ? "---:" : "---")),
    ...(columns[0]?.cells ?? []).map((_, index) => row(({ cells }) => escaped(cells[index] ?? ""))),
  ].join("\n");
}
