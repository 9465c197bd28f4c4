import { createHash } from "node:crypto";
import { stemmer } from "stemmer";
import { fold } from "../text/words.js";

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

const stem = (word: string) =>
  word.length > TERM_CHARACTERS ? [...word].slice(0, TERM_CHARACTERS).join("") : stemmer(word);

/**
 * What a text is found by, on every back end. A term holds only letters and digits, so none is query syntax.
 * Stored entries hold these terms: changing them takes a migration.
 */
export const termsOf = (text: string): string[] =>
  fold(text.normalize("NFKC").replace(/(?<=\d),(?=\d{3}\b)/g, ""))
    .replaceAll("ß", "ss")
    .replace(UNSPACED, inPairs)
    .split(" ")
    .filter((word) => word && !STOP_WORDS.has(word))
    .map(stem);

export const digest = (...parts: unknown[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** Gives each space its own list of entries for a term, so that a search never reads through another's. */
export function tokensIn(space: string): (term: string) => string {
  const prefix = digest(space).slice(0, 6);
  return (term) => prefix + term;
}
