import pluralize from "pluralize";
import { stemmer } from "stemmer";
import type { Span } from "../../../services/text/spans.js";
import { fold, wordsOf } from "../../../services/text/words.js";

export interface Word extends Span {
  text: string;
  /** The folded singular, by which labels are matched. */
  plain: string;
  /** The meaning, by which columns are matched. Empty for a function word. */
  key: string;
}

const FUNCTION_WORDS = new Set(
  `a an the and or but nor of in on at to for from by with without per as than then that this these those it its they
  their them he his him she her we our you your i is are was were be been being has have had do does did will would can
  could may might should not no s t there here which who whose what when where how while whereas also only just both
  each every all any some so if up down out over under into about between across during after before vs versus
  respectively more less most many much yes`.split(/\s+/),
);

/** Everyday words for what columns are commonly called. The first of each group stands for the rest. */
const SAME_MEANING = [
  "average avg mean",
  "median p50",
  "density dense denser densest",
  "population inhabitant resident capita",
  "staff employee headcount head",
  "maximum max peak high highest",
  "minimum min low lowest",
  "temperature temp warm warmer warmest hot hotter hottest cold colder coldest cool cooler coolest",
  "price cost fare cheap cheaper cheapest expensive priciest pricier",
  "weight weigh weighed weighs weighing heavy heavier heaviest lighter lightest tonnage",
  "revenue earned earn earns",
  "precipitation precip rain rainfall wettest",
  "quantity qty",
  "percent percentage pct",
  "spend spent",
  "sold sell sells selling",
  "january jan",
  "february feb",
  "march mar",
  "april apr",
  "june jun",
  "july jul",
  "august aug",
  "september sep sept",
  "october oct",
  "november nov",
  "december dec",
].map((group) => group.split(" "));
const MEANINGS = new Map(SAME_MEANING.flatMap((group) => group.map((word) => [word, group[0]])));

/** Six letters of a stem bring together what a stemmer leaves apart, such as "converts" and "conversion". */
export function keyOf(folded: string): string {
  if (FUNCTION_WORDS.has(folded) && folded !== "may") return "";
  const one = pluralize.singular(folded);
  return /\d/.test(folded) && !MEANINGS.has(folded)
    ? folded
    : stemmer(MEANINGS.get(folded) ?? MEANINGS.get(one) ?? one).slice(0, 6);
}

export const keysOf = (name: string): string[] => wordsOf(name.normalize("NFKC")).map(keyOf).filter(Boolean);

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const foldWord = (word: string) => (/^\w+$/.test(word) ? word.toLowerCase() : fold(word.normalize("NFKC")));
const singular = (folded: string) => (folded.length > 3 ? folded.replace(/ies$/, "y").replace(/(?<!s)s$/, "") : folded);

export const plainWords = (text: string): string[] => (text.match(WORD) ?? []).map((word) => singular(foldWord(word)));

export function readWords(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => {
    const folded = foldWord(word);
    const key = word === "may" ? "" : keyOf(folded);
    return { text: word, start: index, end: index + word.length, plain: singular(folded), key };
  });
}

/** A pattern for any of the space-separated words or patterns, in which `_` is a space. */
export const anyOf = (words: string): string =>
  `\\b(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " +")})\\b`;
