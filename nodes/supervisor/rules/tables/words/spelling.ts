import { distance } from "fastest-levenshtein";
import { ENGLISH } from "./english.js";
import type { Lexicon } from "./lexicon.js";

const ENGLISH_WORDS = new Set([...ENGLISH.keys()].flatMap((phrase) => phrase.split(" ")));

function swapped(typed: string, word: string): boolean {
  const at = [...typed].findIndex((letter, index) => letter !== word[index]);
  return at >= 0 && typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2) === word;
}

/** Whether the difference looks like a slip of the fingers. In short words, one letter often makes another word. */
function isSlip(typed: string, word: string): boolean {
  const shorter = Math.min(typed.length, word.length);
  if (shorter < 5 || typed[0] !== word[0]) return false;
  if (swapped(typed, word)) return shorter > 5 || ENGLISH_WORDS.has(word);
  // A "supplier" or an "employer" is a word of its own, however near "supplies" or "employee".
  if (distance(typed, word) > 1 || (/[eo]rs?$/.test(typed) && /e[sd]?$/.test(word) && !/re[sd]?$/.test(word)))
    return false;
  const undoubled = (text: string) => text.replace(/(.)\1/g, "$1");
  const consonants = (text: string) => text.replace(/(?<=.)[aeiou](?=.)/g, "");
  if (shorter >= 8 || undoubled(typed) === undoubled(word)) return true;
  return shorter >= 6 && typed.length < word.length && consonants(typed) === consonants(word);
}

/** Known words that the typed one is close to, the closest first. */
export function nearWords(typed: string, lexicon: Lexicon): string[] {
  if (typed.length < 3 || /\d/.test(typed)) return [];
  const most = typed.length < 6 ? 1 : 2;
  return [...new Set([...lexicon.words, ...ENGLISH_WORDS])]
    .filter((word) => word !== typed && word.length > 3 && Math.abs(word.length - typed.length) <= most)
    .map((word) => ({ word, gap: swapped(typed, word) ? 1 : distance(typed, word) }))
    .filter(({ gap }) => gap <= most)
    .sort((a, b) => a.gap - b.gap)
    .map(({ word }) => word);
}

/** The one word that was surely meant, if there is one. */
export function correction(typed: string, lexicon: Lexicon): string | undefined {
  const slips = nearWords(typed, lexicon).filter((word) => isSlip(typed, word));
  const [first] = slips;
  return slips.every((word) => word.replace(/s$/, "") === first?.replace(/s$/, "")) ? first : undefined;
}
