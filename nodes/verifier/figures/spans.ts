import type { Span } from "../../../services/text/spans.js";

/** A test, in constant time, of whether a position lies in one of the spans. */
export function coverage(spans: Span[], length: number): (position: number) => boolean {
  const covered = new Uint8Array(length);
  for (const { start, end } of spans) covered.fill(1, Math.max(start, 0), end);
  return (position) => covered[position] === 1;
}

/** The first position that passes a test which, once passed, stays passed. */
export function firstIndex(length: number, passes: (position: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The items that start within a span, of a list in text order. */
export function within<Item extends Span>(items: Item[], { start, end }: Span): Item[] {
  const from = (position: number) => firstIndex(items.length, (index) => (items[index]?.start ?? position) >= position);
  return items.slice(from(start), from(end));
}

export const contains = ({ start, end }: Span, inner: Span): boolean => start <= inner.start && inner.start < end;

/** Patterns anchored at a position look only this far, which keeps their time linear in the text. */
const REACH = 60;
export const textBefore = (text: string, position: number) => text.slice(Math.max(0, position - REACH), position);
export const textAfter = (text: string, position: number) => text.slice(position, position + REACH);

/** The text with Markdown emphasis blanked out, so that every position stays where it was. */
export const withoutEmphasis = (text: string): string =>
  text.replace(/[*`\u00a0]|(?<![\p{L}\p{N}])_{1,3}|_{1,3}(?![\p{L}\p{N}])/gu, (marks) => " ".repeat(marks.length));
