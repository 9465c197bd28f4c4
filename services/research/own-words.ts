import type { DateTime } from "luxon";
import { stemmer } from "stemmer";
import { fold } from "../text/words.js";

const SEGMENTER = new Intl.Segmenter("en", { granularity: "word" });

/** Between spaces, and without the sentence's punctuation, so that "C++" and "GPT-4" stay whole. */
const tokensOf = (text: string) =>
  text.split(/\s+/).flatMap((token) => /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?[+#%]*/u.exec(token)?.[0] ?? []);

const piecesOf = (text: string) =>
  [...SEGMENTER.segment(text.replace(/['’]s\b/gi, ""))].flatMap(({ segment, isWordLike }) =>
    isWordLike ? segment : [],
  );

/**
 * Rebuilds `text` from what the user typed and today's date. Each word that is kept is the user's own copy of it, so
 * not even an ending, a capital or a symbol can come from elsewhere.
 */
export function ownWords(text: string, typed: string, today: DateTime): { kept: string[]; foreign: string[] } {
  const allowed = `${today.setLocale("en").toFormat("yyyy-MM-dd d MMMM yyyy")} ${typed}`;
  const pieces = piecesOf(allowed);
  const spelled = new Map([...pieces, ...tokensOf(allowed)].map((word) => [word.toLowerCase(), word]));
  const stemmed = new Map(pieces.map((word) => [stemmer(fold(word)), word]));
  const kept: string[] = [];
  const foreign: string[] = [];
  for (const token of tokensOf(text)) {
    for (const word of spelled.has(token.toLowerCase()) ? [token] : piecesOf(token)) {
      const own = spelled.get(word.toLowerCase()) ?? stemmed.get(stemmer(fold(word)));
      if (own) kept.push(own);
      else foreign.push(word);
    }
  }
  return { kept, foreign };
}
