import type { Answer } from "../../state/answer.js";
import type { Table } from "../../state/table.js";
import { numbers } from "../output/cells.js";
import { MOST_LINES } from "../output/chart.js";
import { cellText, heading, measuresOf, seriesOf } from "../output/series.js";
import { formatNumber } from "../text/prose.js";
import { type Asked, type Entry, hasResult } from "./run.js";

export interface GridColumn {
  head: string;
  cells: string[];
  numeric: boolean;
}

/** What a report says, in either format. Every string is plain text, which the format must escape. */
export type Block =
  | { type: "title" | "section" | "question" | "follow-up" | "text" | "aside" | "warning"; text: string }
  /** `drawn` is the table cut down to the one measure worth a chart, which is `columns[drawn.after]`. */
  | { type: "table"; columns: GridColumn[]; drawn?: { table: Table; after: number } }
  | { type: "sources"; lines: string[]; queries: string[] };

interface Header {
  title: string;
  /** When the report ran, in words. */
  made: string;
  /** Sentences that answers repeat, and that the report says once. */
  once: string[];
}

const MOST_BARS = 31;
const SKIPPED = "Not answered. It follows a question that was not answered.";

export const unanswered = (entries: Entry[]): Asked[] =>
  entries.filter((entry) => entry.type === "question").filter(({ answer }) => answer?.status !== "answered");

export function blocksOf(entries: Entry[], { title, made, once }: Header): Block[] {
  const questions = entries.filter((entry) => entry.type === "question");
  const gaps = unanswered(entries).length;
  const said = once.filter((sentence) => questions.some(({ answer }) => answer?.message.includes(sentence)));
  const tally = `Not answered in full: ${gaps} of ${questions.length} questions.`;
  return [
    { type: "title", text: title },
    { type: "aside", text: [`As of ${made}.`, ...said].join(" ") },
    ...blocks("warning", gaps > 0 ? [tally] : []),
    ...entries.flatMap((entry): Block[] => {
      if (entry.type !== "question") return [entry];
      return [
        { type: entry.follows ? "follow-up" : "question", text: entry.text },
        ...answerBlocks(entry.answer, said),
      ];
    }),
  ];
}

const blocks = (type: "text" | "aside" | "warning", texts: string[]): Block[] => texts.map((text) => ({ type, text }));

const distinct = (texts: (string | undefined)[]): string[] => [...new Set(texts.flatMap((text) => text || []))];

function answerBlocks(answer: Answer | undefined, said: string[]): Block[] {
  if (!answer) return blocks("warning", [SKIPPED]);
  const { status, message, pending, data, result, warnings } = answer;
  if (pending)
    return blocks("warning", [`Not answered. A report makes no changes, and this asks for one: ${pending.preview}`]);
  if (!hasResult(answer)) return blocks("warning", [`Not answered. ${message}`]);
  const text = said.reduce((rest, sentence) => rest.replace(sentence, ""), message);
  const table = data.find(({ id }) => id === result);
  return [
    ...blocks("warning", status === "partial" ? ["Answered only in part."] : []),
    ...blocks("text", distinct(text.split("\n\n").map((paragraph) => paragraph.trim()))),
    ...(table ? tableBlocks(table) : []),
    ...blocks(
      "aside",
      warnings.filter((warning) => !message.includes(warning.replace(/\.$/, ""))),
    ),
    sourcesOf(answer),
  ];
}

function tableBlocks(table: Table): Block[] {
  const { rows, row_count } = table;
  const measures = measuresOf(table);
  // The text has said it already.
  if (row_count === 1 && [1, measures.length].includes(table.columns.length)) return [];
  const filled = [...table.columns.entries()].filter(([index]) => rows.some((row) => row[index] !== null));
  const columns = filled.map(([index, column]) => {
    const values = rows.map((row) => row[index]);
    const numeric = measures.includes(index);
    return { head: heading(column), numeric, cells: numeric ? numbers(values, column.unit) : values.map(cellText) };
  });
  if (columns.length === 0) return [];
  const drawn = drawable(table);
  const cut = `The first ${rows.length} of ${formatNumber(row_count)} rows. To save them all, use assay ask with --out.`;
  return [
    { type: "table", columns, drawn: drawn && { table: drawn, after: columns.findIndex(({ numeric }) => numeric) } },
    ...blocks("aside", rows.length < row_count ? [cut] : []),
  ];
}

/** A few groups or a course in time, with the first measure. A list of records makes no picture. */
function drawable(table: Table): Table | undefined {
  const measures = measuresOf(table);
  const [measure] = measures;
  const names = [...table.columns.keys()].filter((index) => !measures.includes(index) && !table.columns[index]?.spare);
  if (measure === undefined || names.length > 2 || table.rows.length < table.row_count) return undefined;
  const kept = <T>(cells: T[]) => cells.filter((_, index) => index === measure || names.includes(index));
  const narrow = { ...table, source: undefined, columns: kept(table.columns), rows: table.rows.map(kept) };
  const series = seriesOf(narrow);
  if (!series || new Set(series.panels[0]?.values.filter((value) => value !== null)).size < 2) return undefined;
  const fits = series.times ? new Set(series.groups).size <= MOST_LINES : table.row_count <= MOST_BARS;
  return fits ? narrow : undefined;
}

function sourcesOf({ interpretation, data, citations, figures, metadata }: Answer): Block {
  const sources = distinct(data.map(({ source }) => source));
  const traced = figures.filter(({ supported }) => supported).length;
  const facts = distinct([
    interpretation && `Read as: ${interpretation.replace(/\.$/, "")}.`,
    sources.length > 0 ? `Source: ${sources.join(", ")}.` : "",
    figures.length > 0 ? `Figures traced: ${traced} of ${figures.length}.` : "",
    metadata.planner === "model" ? "Planned by a model." : "",
  ]);
  const cited = citations.map(({ id, title, url }) => `[${id}] ${title} ${url ?? ""}`.trim());
  return {
    type: "sources",
    lines: distinct([facts.join(" "), ...cited]),
    queries: distinct(data.map(({ query }) => query)),
  };
}
