import { type Span, spanOf } from "../../../services/text/spans.js";

export interface Sentence extends Span {
  paragraph: Span;
  /** The headings, lead-in lines and parent items that it stands under, nearest first. */
  parents: Span[];
  /** Whether it begins a list item or a table row, and so does not continue the sentence before it. */
  opens: boolean;
  /** In a Markdown table: the row's cells, each with its header. */
  cells?: (Span & { header?: Span })[];
}

/** A longer run is cut, so that work that compares the parts of a sentence stays linear in the text. */
const LONGEST = 800;
const SENTENCE_END =
  /(?<!\b(?:vs|approx|e\.g|i\.e|Mr|Mrs|Ms|Dr|St|No|Inc|Co|Ltd|al|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Z]\.[A-Z]|[ap]\.m))[.!?]["”')]?(?: ?\[[^\]\s]{1,60}\]){0,5} +(?![a-z ])/g;

const shifted = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });

function splitLine(line: string): Span[] {
  const ends = [...Array.from(line.matchAll(SENTENCE_END), (match) => spanOf(match).end), line.length];
  const spans: Span[] = [];
  let start = 0;
  for (const end of ends) {
    if (/^[\s>#]*\d+\. +$/.test(line.slice(start, Math.min(end, start + 20)))) continue;
    while (start < end) {
      const comma = line.slice(start, start + LONGEST).lastIndexOf(", ");
      const cut = end - start <= LONGEST ? end : start + (comma > LONGEST / 2 ? comma + 1 : LONGEST);
      spans.push({ start, end: cut });
      start = cut;
    }
  }
  return spans;
}

/** `text` is as written, and `plain` is the same without emphasis. */
export function findSentences(text: string, plain: string): Sentence[] {
  const sentences: Sentence[] = [];
  let outline: (Span & { depth: number })[] = [];
  let paragraph: Span = { start: 0, end: 0 };
  let headers: Span[] | undefined;
  for (const match of text.matchAll(/[^\n]+/g)) {
    const [line, span] = [match[0], spanOf(match)];
    if (!line.trim()) continue;
    if (span.start > paragraph.end + 1) [paragraph, headers] = [{ ...span }, undefined];
    paragraph.end = span.end;

    const isRow = line.length < 4 * LONGEST && (/^\s*\|/.test(line) || line.split(" | ").length > 2);
    const item = /^(\s*)(?:[-*+•]|\d+[.)])\s/.exec(line);
    const heading = /^#|^\*\*[^*]+\*\*:?\s*$/.test(line);
    const depth = heading ? -2 : item || isRow ? (item?.[1]?.length ?? 0) : -1;
    outline = outline.filter((parent) => parent.depth < depth).slice(-4);
    const parents = outline.toReversed();
    if (isRow) {
      const cells = Array.from(line.matchAll(/[^|]+/g), (cell) => shifted(spanOf(cell), span.start));
      const withHeaders = cells.map((cell, position) => ({ ...cell, header: headers?.[position] }));
      sentences.push({ ...span, paragraph, parents, opens: true, cells: withHeaders });
      headers ??= cells;
      continue;
    }
    headers = undefined;
    const parts = splitLine(plain.slice(span.start, span.end)).map((part) => shifted(part, span.start));
    for (const [position, part] of parts.entries()) {
      sentences.push({ ...part, paragraph, parents, opens: position === 0 && (heading || item !== null) });
    }
    outline.push({ ...(parts.at(-1) ?? span), depth });
  }
  return sentences;
}
