/** Characters of a text. `end` is excluded. */
export interface Span {
  start: number;
  end: number;
}

export const spanOf = (match: RegExpExecArray): Span => ({ start: match.index, end: match.index + match[0].length });

/** With spaces for the span, so that every other position holds. */
export const blanked = (text: string, { start, end }: Span): string =>
  text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
