import { name, rowCount, series } from "../../../services/text/prose.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";
import { listingOf, prefixOf } from "./names.js";

/** Text is quoted as it stands. A table is left to the general template. */
export function renderReply(server: string, result: StepResult, { items }: RenderContext): Prose[] | undefined {
  const { tool, table, passages } = result;
  if (table && tool === listingOf(server)) {
    if (table.row_count === 0) return [[name(server), " has no tools."]];
    const shown = table.rows.slice(0, items * 3).map(([each]) => name(String(each)));
    const count = [rowCount(table), table.row_count === 1 ? " tool" : " tools"];
    return [
      [name(server), " has ", count, shown.length < table.row_count ? ", starting with " : ": ", series(shown), "."],
      ["To use one, say: ", name(`call ${server} TOOL with {"NAME": "VALUE"}`)],
    ];
  }
  if (table) return undefined;
  const called = name(`${tool.slice(prefixOf(server).length)} on ${server}`);
  if (passages.length === 0) return [["The call to ", called, " gave no text."]];
  const lead = ["The reply of ", called, passages.length > items ? " begins: " : " is: "];
  const quotes = passages.slice(0, items).map(({ id, text }) => {
    const source = { kind: "passage" as const, description: `quoted from [${id}]` };
    return ['"', { text, source }, '" ', name(`[${id}]`)];
  });
  return [[lead, quotes.map((quote, index) => [index > 0 ? "\n" : "", quote])]];
}
