import { cell, columnLabel, isMeasure, name, rowCount, rowLabel, series } from "../../services/text/prose.js";
import { capitalize } from "../../services/text/words.js";
import type { Passage, Prose } from "../../state/evidence.js";
import type { RenderContext, StepResult } from "../../state/specialist.js";
import type { Table } from "../../state/table.js";

const MOST_COLUMNS = 6;
const EXCERPT_CHARACTERS = 300;

/** Words any result, for a specialist that has no `render` and for prose that the verifier failed. */
export function generalTemplate({ tool, table, passages }: StepResult, context: RenderContext): Prose[] {
  const sentences = [...(table ? describeTable(table, context) : []), ...passages.slice(0, context.items).map(quote)];
  return sentences.length > 0 ? sentences : [[name(capitalize(tool.replaceAll("_", " "))), " is done."]];
}

function describeTable(table: Table, { items, tone }: RenderContext): Prose[] {
  if (table.row_count === 0) return [tone === "casual" ? "Nothing turned up." : "No rows match."];
  const columns = table.columns.map((column, index) => ({ label: columnLabel(column), index }));
  const measures = columns.filter(({ index }) => isMeasure(table, index)).slice(0, MOST_COLUMNS);
  const value = (row: number, index: number) => cell(table, row, index, { exact: tone === "technical" });
  if (table.row_count === 1) {
    const about = measures.length > 0 && rowLabel(table, 0);
    const stated = measures.length > 0 ? measures : columns.slice(0, MOST_COLUMNS);
    const facts = series(stated.map(({ label, index }) => [name(label), " is ", value(0, index)]));
    return [[about ? ["For ", name(about), ", the "] : "The ", facts, "."]];
  }
  const rows = table.rows.slice(0, items).map((_, row): Prose => {
    const values = measures
      .slice(0, 2)
      .map(({ label, index }, at) => [at ? ", " : "", name(label), " ", value(row, index)]);
    const label = rowLabel(table, row);
    return label ? [name(label), values.length > 0 ? [" (", values, ")"] : ""] : values;
  });
  const lead = [tone === "casual" ? "I found " : "There are ", rowCount(table), " rows"];
  return [[lead, rows.length < table.row_count ? ", starting with " : ": ", series(rows), "."]];
}

function quote({ id, title, text }: Passage): Prose {
  const words = text.replace(/\s+/g, " ").trim();
  const excerpt =
    words.length > EXCERPT_CHARACTERS ? `${words.slice(0, words.lastIndexOf(" ", EXCERPT_CHARACTERS))} …` : words;
  const source = { kind: "passage" as const, description: `quoted from [${id}]` };
  return [name(title), ': "', { text: excerpt, source }, '" ', name(`[${id}]`)];
}
