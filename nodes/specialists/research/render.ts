import { clipped } from "../../../services/text/clipped.js";
import { name } from "../../../services/text/prose.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";

const EXCERPT_CHARACTERS = 200;

/** Each page in its own words, with its date and link. */
export function render({ params, passages }: StepResult, { items }: RenderContext): Prose[] {
  const where = params.news ? "in the news" : "on the web";
  const [first, ...rest] = passages.slice(0, items).map(({ id, title, text, url }): Prose => {
    const source = { kind: "passage" as const, description: `quoted from [${id}]` };
    const excerpt = { text: clipped(text, EXCERPT_CHARACTERS), source };
    return ["\n- ", name(title), ': "', excerpt, '" ', name(`[${id}]`), " ", name(url ?? "")];
  });
  if (!first) return [`I found nothing on that ${where}. Try other words, or a longer period.`];
  return [[`Found ${where}${params.news ? ", the newest first" : ""}:`, first], ...rest];
}
