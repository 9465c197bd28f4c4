import { stemmer } from "stemmer";
import { COUNT_WORDS, readCount } from "../../units/counts.js";

export interface Word {
  /** The same for each form and spelling of the word. */
  key: string;
  /** A clause begins here. */
  opens: boolean;
}

const SPELT_OUT: [RegExp, string][] = [
  [/’/g, "'"],
  [/\bwon't\b/g, "will not"],
  [/\bcan(?:'t|not)\b/g, "can not"],
  [/n't\b/g, " not"],
  [/'ll\b/g, " will"],
  [/'ve\b/g, " have"],
  [/'(?:m|re)\b|(?<=\b(?:it|that|he|she|there))'s\b/g, " is"],
  [/'s\b/g, ""],
  [/\bthe team\b/g, "we"],
  [/(?<=\d),(?=\d{3}\b)/g, ""],
];
const COUNT = new RegExp(`\\b${COUNT_WORDS}`, "g");
/** A figure keeps its sign and decimals, and a script without spaces is read by the character. */
const TOKEN =
  /(?:(?<![\p{L}\p{N}])[-−])?\p{N}+(?:[.,:/-]\p{N}+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+|[\p{Sc}\p{Sm}%]|(?<pause>[,;:](?!\S)|[—、。]|\s[-–]\s)/gu;
const FILLERS = new Set("a an the ok okay yes yeah yep hey hi fyi btw also just really actually".split(" "));
const JOINING = new Set(["and", "but", "so", "because"]);
const FORMS = new Map(Object.entries({ am: "is", are: "is", were: "was", has: "have", does: "do" }));

export const keyOfWord = (word: string): string => stemmer(FORMS.get(word) ?? word);

/** The words that bear a sentence's meaning, in order. Unlike search terms, they keep "not", "from", "to" and the like. */
export function wordsIn(sentence: string): Word[] {
  const plain = SPELT_OUT.reduce(
    (text, [short, long]) => text.replace(short, long),
    sentence.normalize("NFKC").toLowerCase(),
  ).replace(COUNT, (count) => String(readCount(count)));
  const words: Word[] = [];
  let opens = true;
  for (const { 0: token, groups } of plain.matchAll(TOKEN)) {
    if (groups?.pause) opens = true;
    if (groups?.pause || FILLERS.has(token)) continue;
    // "Ann and Bob own it" has one clause, so "and" begins another only before a new subject.
    const joins = JOINING.has(token) && token !== "and";
    const afterAnd = words.at(-1)?.key === "and" && /^(?:i|we|it|they|he|she)$/.test(token);
    const last = words.at(-1);
    if (afterAnd && last) last.opens = true;
    words.push({ key: keyOfWord(token), opens: opens || joins || afterAnd });
    opens = joins || (opens && JOINING.has(token));
  }
  return words;
}
