import { chart } from "../output/chart.js";
import { escaped } from "../output/svg.js";
import type { Block, GridColumn } from "./blocks.js";

/** Beyond this many columns a table is set smaller, so that it fits the paper. */
const WIDE = 7;
/** A short cell, such as a date or an id, is never broken. */
const SHORT = 10;

const STYLE = `
body { max-width: 58rem; margin: 3rem auto; padding: 0 1.5rem; background: #fff; color: #1f2937;
  font: 15px/1.55 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.9rem; }
h2 { margin: 2.8rem 0 0.8rem; padding-bottom: 0.3rem; border-bottom: 1px solid #d1d5db; font-size: 1.3rem; }
h3, h4 { margin: 1.9rem 0 0.3rem; font-size: 1.02rem; }
h4::before { content: "↳ "; color: #6b7280; }
h1, h2, h3, h4 { color: #111827; font-weight: 600; break-after: avoid; }
p { margin: 0.5rem 0; }
.aside, details { color: #6b7280; font-size: 0.8rem; }
.warning { padding: 0.5rem 0.8rem; border-left: 3px solid #b45309; background: #fffbeb; }
figure { margin: 0.6rem 0 -1.5rem; break-inside: avoid; }
svg { display: block; max-width: 100%; height: auto; }
.grid { margin: 0.8rem 0; overflow-x: auto; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid #e5e7eb; text-align: left; vertical-align: top; }
th { border-color: #9ca3af; color: #4b5563; font-weight: 600; vertical-align: bottom; }
tr { break-inside: avoid; }
.wide { font-size: 0.72rem; }
.wide th, .wide td { padding: 0.25rem 0.35rem; }
.number { text-align: right; }
td.number, .short { white-space: nowrap; }
summary { cursor: pointer; }
pre { white-space: pre-wrap; }
@page { margin: 16mm; }
@media print {
  html { font-size: 13px; }
  body { max-width: none; margin: 0; padding: 0; font-size: 1rem; }
  .grid { overflow: visible; }
  .wide { font-size: 0.56rem; }
  .wide th, .wide td { padding: 0.2rem 0.15rem; font-weight: 400; }
  .wide td:not(.short), .wide th { overflow-wrap: anywhere; }
  details:not([open]) { display: none; }
}`;

const TAGS = { title: "h1", section: "h2", question: "h3", "follow-up": "h4" };

const plain = (text: string) => escaped(text.replace(/\p{Bidi_Control}/gu, ""));
const paragraph = (text: string, look: string) => `<p class="${look}">${text.split("\n").map(plain).join("<br>")}</p>`;

/** One page that needs no other file, and whose policy lets it run and fetch nothing. */
export function html(blocks: Block[]): string {
  const [title = ""] = blocks.flatMap((block) => (block.type === "title" ? block.text : []));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${plain(title)}</title>
<style>${STYLE}
</style>
</head>
<body>
${blocks.flatMap(elements).join("\n")}
</body>
</html>
`;
}

function elements(block: Block): string[] {
  switch (block.type) {
    case "text":
    case "aside":
    case "warning":
      return [paragraph(block.text, block.type)];
    case "table":
      return [...(block.drawn ? [`<figure>${chart(block.drawn.table, "")}</figure>`] : []), grid(block.columns)];
    case "sources": {
      const queries = block.queries.map((query) => `<pre>${query.split("\n").map(plain).join("\n")}</pre>`).join("");
      return [
        ...block.lines.map((line) => paragraph(line, "aside")),
        ...(queries ? [`<details><summary>Query</summary>${queries}</details>`] : []),
      ];
    }
    default:
      return [`<${TAGS[block.type]}>${plain(block.text)}</${TAGS[block.type]}>`];
  }
}

function grid(columns: GridColumn[]): string {
  const cell = (tag: string, text: string, numeric: boolean) => {
    const look = numeric ? "number" : text.length <= SHORT && tag === "td" && "short";
    return `<${tag}${look ? ` class="${look}"` : ""}>${plain(text)}</${tag}>`;
  };
  const head = columns.map(({ head, numeric }) => cell("th", head, numeric)).join("");
  const rows = (columns[0]?.cells ?? []).map(
    (_, row) => `<tr>${columns.map(({ cells, numeric }) => cell("td", cells[row] ?? "", numeric)).join("")}</tr>`,
  );
  const look = columns.length > WIDE ? ' class="wide"' : "";
  return `<div class="grid"><table${look}><thead><tr>${head}</tr></thead><tbody>\n${rows.join("\n")}\n</tbody></table></div>`;
}
