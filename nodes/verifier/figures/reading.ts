import { type Span, spanOf } from "../../../services/text/spans.js";
import { COUNT_WORDS } from "../../../services/units/counts.js";
import { findMentions, type Mention } from "./mentions.js";
import { findNumerals, type Numeral } from "./numerals.js";
import { findSentences, type Sentence } from "./sentences.js";
import type { Measure, Sheet } from "./sheets.js";
import { coverage, textAfter, textBefore, within, withoutEmphasis } from "./spans.js";
import { inKnownUnits } from "./units.js";
import { keyOf, readWords, type Word } from "./words.js";

/** A text taken apart. Every list is in text order. */
export interface Reading {
  /** Without emphasis. */
  text: string;
  /** Those outside figures and their units. */
  words: Word[];
  mentions: Mention[];
  numerals: Numeral[];
  sentences: Sentence[];
}

/** In a tally, an article is a count: "4 errors, 2 warnings and a failure." */
function articlesThatCount(text: string, words: Word[], numerals: Numeral[], sheets: Sheet[]): Numeral[] {
  const counts = sheets.flatMap((sheet) =>
    sheet.measures.filter(({ unit, column }) => !unit && /s$/.test(column.name)),
  );
  const nouns = new Set(counts.flatMap(({ names }) => (names[0]?.length === 1 ? names[0] : [])));
  return words.flatMap(({ plain, start, end }, position) => {
    const noun = words[position + 1];
    if (!/^an?$/.test(plain) || !noun || !nouns.has(noun.key)) return [];
    const follows = within(numerals, { start: start - 90, end: start }).at(-1);
    if (!follows || /[.!?]\s/.test(text.slice(follows.end, start))) return [];
    if (!/^(?:[,.]| and\b| in \d|$)/.test(textAfter(text, noun.end))) return [];
    if (!/(?:,|\band|\bwith|\binclud\w+) $/.test(textBefore(text, start))) return [];
    return [{ start, end, outer: { start, end }, value: 1, tolerance: 0, form: "plain", scale: 1, signed: false }];
  });
}

const NUMBERED = new RegExp(`\\d|\\b${COUNT_WORDS}`, "i");

/** Words of column names that hold a number and yet state none, such as "30-day" or "two-bed". */
function numberedWords(text: string, sheets: Sheet[]): Span[] {
  const names = sheets.flatMap(({ table }) => table.columns.flatMap(({ name, synonyms = [] }) => [name, ...synonyms]));
  const terms = new Set(
    names
      .flatMap((name) => name.toLowerCase().split(/[ _]/))
      .filter((term) => NUMBERED.test(term) && /\d[a-z]|-[a-z]/.test(term)),
  );
  if (terms.size === 0) return [];
  return [...text.matchAll(/[\w-]+/g)].filter(([word]) => terms.has(word.toLowerCase())).map(spanOf);
}

/** An abbreviation that names a column is no unit, though it may spell one: "MB" for a member bonus. */
function withoutColumnNames(text: string, numeral: Numeral, sheets: Sheet[]): Numeral {
  const written = text.slice(numeral.end, numeral.outer.end).trim();
  const names = ({ column, unit }: Measure) => unit !== numeral.unit && column.synonyms?.includes(written);
  if (!numeral.unit || !sheets.some(({ measures }) => measures.some(names))) return numeral;
  return { ...numeral, unit: undefined, outer: { ...numeral.outer, end: numeral.end } };
}

/** "Sign-ups" names the column `signups`. */
function withHyphensClosed(text: string, words: Word[], sheets: Sheet[]): Word[] {
  return words.map((word, position) => {
    const next = words[position + 1];
    const key = next && text.slice(word.end, next.start) === "-" && keyOf((word.text + next.text).toLowerCase());
    return key && sheets.some(({ measures }) => measures.some(({ keys }) => keys.has(key))) ? { ...word, key } : word;
  });
}

/** `otherUnits` are those of the evidence outside tables. */
export function read(written: string, sheets: Sheet[], otherUnits: string[] = []): Reading {
  const text = withoutEmphasis(written);
  const words = withHyphensClosed(text, readWords(text), sheets);
  const mentions = findMentions(text, words, sheets);
  // A label that is only part of a number, as "5 kg" is of "2.5 kg", is no name.
  const names = mentions.filter(
    ({ start, end }) => !/\d[.,]$/.test(textBefore(text, start)) && !/^\d[.,]\d/.test(text.slice(end - 1, end + 2)),
  );
  const units = [...sheets.flatMap(({ measures }) => measures.flatMap(({ unit }) => unit ?? [])), ...otherUnits];
  const stated = findNumerals(text, [...names, ...numberedWords(text, sheets)], (numeral) =>
    inKnownUnits(text, withoutColumnNames(text, numeral, sheets), units),
  );
  const numerals = [...stated, ...articlesThatCount(text, words, stated, sheets)].sort((a, b) => a.start - b.start);
  const inFigure = coverage(
    numerals.map(({ outer }) => outer),
    text.length,
  );
  return {
    text,
    words: words.filter(({ start }) => !inFigure(start)),
    mentions: mentions.filter(({ start }) => !inFigure(start)),
    numerals,
    sentences: findSentences(written, text),
  };
}

export const slice = ({ text }: Pick<Reading, "text">, { start, end }: Span): string => text.slice(start, end);
