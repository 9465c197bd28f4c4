import { name } from "../../../services/text/prose.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";

/** Each message in its own words, so that nothing is said that a message does not say. */
export function render({ passages }: StepResult, { items }: RenderContext): Prose[] {
  const [first, ...rest] = passages.slice(0, items).map(({ id, title, text, url }): Prose => {
    const quote = { text, source: { kind: "passage" as const, description: `quoted from [${id}]` } };
    return ["\n- ", name(title), ': "', quote, '" ', name(`[${id}]`), url ? [" ", name(url)] : ""];
  });
  if (!first) return ["The chat has no message to quote on that."];
  const more = passages.length > items ? ["\nThe citations hold further messages."] : [];
  return [["From the chat:", first], ...rest, ...more];
}
