import { type Span, spanOf } from "../../../../services/text/spans.js";
import type { Found, SlotDoubt } from "../../../../state/workflow.js";

/** Latin letters only: a class of all letters would slow every start, once for each pattern. */
const IN_WORD = "[a-z0-9²³à-öø-ž]";

/** Matches whole words, in any case. Lines of the source are joined. */
export const phrase = (source: string): RegExp =>
  new RegExp(`(?<!${IN_WORD})(?:${source.replace(/\n\s*/g, "")})(?!${IN_WORD})`, "giu");

export const spansOf = (pattern: RegExp, text: string): Span[] => [...text.matchAll(pattern)].map(spanOf);

export const holds = (pattern: RegExp, text: string): boolean => text.search(pattern) >= 0;

export function foundIn<T>(value: T, [first, ...also]: Span[]): Found<T> | undefined {
  return first && { value, start: first.start, end: first.end, also };
}

/** For words that the rules know to matter, and cannot honour. */
export function beyondRules(text: string, { start, end }: Span, why: string): SlotDoubt {
  return { doubt: { message: `"${text.slice(start, end).trim()}" ${why}`, span: { start, end } }, forModel: true };
}
