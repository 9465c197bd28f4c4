import { SARCASM } from "./decisions.js";

/** Code and quoted lines are not the author's own statements. */
const NOT_PROSE = /```[\s\S]*?(?:```|$(?![\s\S]))|^[ \t]*>.*$/gm;
const STRUCK = /~~[^~\n]+~~ ?/g;
/** A joke's marker belongs to the sentence before it. */
const TAKEN_BACK = new RegExp(`\\s{0,3}\\(?(?:${SARCASM.source})`, "iy");
const BULLET = /^(?:[-*•]|#{1,6}|\d{1,2}[.)])\s+/;
const END = /[.!?]["'”’)*_]*(?=\s)|[。！？\n]/g;
const ABBREVIATION =
  /(?:^|[\s(])(?:e\.g|i\.e|vs|cf|approx|incl|mrs?|ms|dr|prof|st|jan|feb|aug|sept?|oct|nov|dec|\d{1,2}(?<=^\s*\d+))$/i;

/** The sentences of some Markdown, word for word but for struck text. Written by hand, as Intl.Segmenter is too slow for an ingest. */
export function sentencesOf(markdown: string): string[] {
  const text = /```|>|~~/.test(markdown) ? markdown.replace(NOT_PROSE, "\n").replace(STRUCK, "") : markdown;
  const sentences: string[] = [];
  let start = 0;
  const cutAt = (end: number) => {
    const sentence = text.slice(start, end).trim().replace(BULLET, "");
    if (sentence) sentences.push(sentence);
    start = end;
  };
  END.lastIndex = 0;
  for (let end = END.exec(text); end; end = END.exec(text)) {
    if (end[0] === "." && ABBREVIATION.test(text.slice(Math.max(start, end.index - 8), end.index))) continue;
    TAKEN_BACK.lastIndex = END.lastIndex;
    if (!TAKEN_BACK.test(text)) cutAt(END.lastIndex);
  }
  cutAt(text.length);
  return sentences;
}
