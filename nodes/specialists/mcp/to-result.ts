import { createHash } from "node:crypto";
import type { Reply } from "../../../services/mcp/reply.js";
import { formatNumber } from "../../../services/text/prose.js";
import { listOf } from "../../../services/text/words.js";
import type { Result } from "../../../state/specialist.js";
import { jsonIn, toTable } from "./to-table.js";

const MOST_CHARACTERS = 20_000;

/** Up to 1,000 characters, ending with the text, a line or a word if it can. */
const PASSAGE = /.{1,1000}$|.{200,1000}\n|.{200,1000}\s|.{1,1000}/gsu;
const MEDIA: Record<string, string> = { image: "an image", audio: "audio" };

/** Structured content and JSON become a table, and other text becomes passages. */
export function toResult(reply: Reply, { server, tool, key }: { server: string; tool: string; key: string }): Result {
  const { data, texts } = contentOf(reply);
  const tabled = data === undefined ? undefined : toTable(data);
  const text = [...texts, tabled?.beside].filter(Boolean).join("\n\n").trim();
  const call = createHash("sha256").update(key).digest("hex").slice(0, 4);
  const passages = (text.slice(0, MOST_CHARACTERS).match(PASSAGE) ?? []).map((part, index) => {
    return { id: `${server}-${call}-${index + 1}`, title: `${tool} on ${server}`, text: part.trim() };
  });
  const cuts = [...(tabled?.cuts ?? [])];
  if (text.length > MOST_CHARACTERS) {
    cuts.push(`Only the first ${formatNumber(MOST_CHARACTERS)} characters of the reply were kept.`);
  }
  const media = [...new Set(reply.leftOut.map((kind) => MEDIA[kind] ?? "a file that is not text"))];
  return {
    table: tabled?.table,
    passages,
    citations: passages.map(({ id, title, text }) => ({ id, title, quote: text })),
    warnings: [...cuts, ...(media.length > 0 ? [`The reply held ${listOf(media)}, which Assay leaves out.`] : [])],
    complete: cuts.length === 0,
    source: server,
  };
}

function contentOf({ structured, texts }: Reply): { data?: unknown; texts: string[] } {
  const values = typeof structured === "object" ? Object.values(structured ?? {}) : [structured];
  // Servers wrap plain text in an object of one field, to have an output schema.
  const wrapped = values.length === 1 && typeof values[0] === "string" ? values[0] : undefined;
  const all =
    wrapped === undefined || texts.includes(wrapped) ? texts : [wrapped, ...texts.filter((text) => !jsonIn(text))];
  const parsed = all.map(jsonIn);
  const prose = all.filter((_, index) => parsed[index] === undefined);
  if (wrapped === undefined && structured !== undefined && structured !== null) {
    // A list's items may each be repeated as a block of text.
    const items = new Set(values.flat().map(String));
    return { data: structured, texts: prose.filter((text) => !items.has(text)) };
  }
  const found = parsed.filter((value) => value !== undefined);
  return { data: found.length > 1 ? found : found[0], texts: prose };
}
