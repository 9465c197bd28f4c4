import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";
import { digest } from "../digest.js";
import { fold } from "../text/words.js";
import type { Entry } from "./contract.js";

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could d did didn do
  does doesn doing don during each for from had has have having he her here hers him his how i if in into is isn it its
  just ll m me my of on or our ours please re s she should so some such t than that the their them then there these they
  this those to too us ve very was wasn we were what when where which while who whom whose why will with would you your
  yours`.split(/\s+/),
);

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;
const TERM_CHARACTERS = 40;

/** A script without spaces is found by its pairs of characters. */
function inPairs(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return ` ${pairs.join(" ") || run} `;
}

const REMEMBERED_WORDS = 100_000;
const known = new Map<string, string>();

/** Empty for a stop word. Stemming is most of the cost of indexing, and words repeat. */
function termOf(word: string): string {
  let term = known.get(word);
  if (term !== undefined) return term;
  if (word.length > TERM_CHARACTERS) return [...word].slice(0, TERM_CHARACTERS).join("");
  if (known.size >= REMEMBERED_WORDS) known.clear();
  // A copy, since a slice would keep its whole text in memory.
  const own = [...word].join("");
  term = STOP_WORDS.has(own) ? "" : stemmer(own);
  known.set(own, term);
  return term;
}

const withoutGrouping = (text: string) => text.replace(/,(?<=\d,)(?=\d{3}\b)/g, "");

function wordsIn(text: string): string[] {
  // The same words as below, at a third of the cost.
  if (!/\P{ASCII}/u.test(text))
    return (
      withoutGrouping(text)
        .toLowerCase()
        .match(/[a-z0-9]+/g) ?? []
    );
  return fold(withoutGrouping(text.normalize("NFKC")))
    .replaceAll("ß", "ss")
    .replace(UNSPACED, inPairs)
    .split(" ");
}

/**
 * What a text is found by, on every back end. A term holds only letters and digits, so none is query syntax.
 * Stored entries hold these terms: changing them takes a migration.
 */
export const termsOf = (text: string): string[] => wordsIn(text).map(termOf).filter(Boolean);

const labels = new LRUCache<string, string>({ max: 10_000, memoMethod: (label) => `0${digest(label).slice(0, 10)}` });

/** A label is kept as a term that nobody would type. */
export const labelTerm = (label: string): string => labels.memo(label);

export const termsOfEntry = ({ text, label }: Entry): string[] =>
  label === undefined ? termsOf(text) : [labelTerm(label), ...termsOf(text)];

/** Gives each space its own list of entries for a term, so that a search never reads through another's. */
export function tokensIn(space: string): (term: string) => string {
  const prefix = digest(space).slice(0, 6);
  return (term) => prefix + term;
}
