import { name } from "../../../services/text/prose.js";
import type { Passage, Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";

/** Each passage with those that continue it. */
export function exchangesIn(passages: Passage[]): Passage[][] {
  const exchanges: Passage[][] = [];
  for (const passage of passages) {
    const last = passage.continues && exchanges.at(-1);
    if (last) last.push(passage);
    else exchanges.push([passage]);
  }
  return exchanges;
}

function lineOf({ id, title, text, url }: Passage): Prose {
  const quote = { text, source: { kind: "passage" as const, description: `quoted from [${id}]` } };
  return ["\n- ", name(title), ': "', quote, '" ', name(`[${id}]`), url ? [" ", name(url)] : ""];
}

/** Each message in its own words. An exchange is one sentence, so a shortened answer never parts a statement from its reversal. */
export function render({ passages }: StepResult, { items }: RenderContext): Prose[] {
  const exchanges = exchangesIn(passages);
  const [first, ...rest] = exchanges.slice(0, items).map((exchange) => exchange.map(lineOf));
  if (!first) return ["The chat has no message to quote on that."];
  const more = exchanges.length > items ? ["\nThe citations hold further messages."] : [];
  return [["From the chat:", first], ...rest, ...more];
}
