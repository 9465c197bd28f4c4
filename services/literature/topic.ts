import { stemmer } from "stemmer";
import { fold } from "../text/words.js";

/** The operators of the services' query languages are among these, so none is ever sent as one. */
const SMALL_WORDS = new Set(
  `a an the and or not andnot of in on at to for from by with without about into over under between among as is are was
  were be been its it s their this that these those how what which why when does do can using via vs versus`.split(
    /\s+/,
  ),
);

/** They say what kind of work is wanted, and not what it is about. */
const GENERAL = new Set(
  "model method approach study analysis paper research scientific equation formulation formula effect impact role"
    .split(" ")
    .map(stemmer),
);

/** Words that authors use for one another. Each counts as the first of its line. */
const ALIKE = new Map(
  [
    "occupant people person human user",
    "generation production gain emission output release dissipation",
    "heat thermal",
    "building indoor room office",
    "forecast prediction",
    "estimate estimation",
    "behaviour behavior",
    "model modelling",
  ].flatMap((line) => line.split(" ").map((word, _, [first = word]) => [stemmer(word), stemmer(first)] as const)),
);

function stemOf(word: string): string {
  const stem = stemmer(word);
  return ALIKE.get(stem) ?? stem;
}

/** The meaningful words of a text, in order and in the form in which they are compared. */
export const stemsOf = (text: string): string[] =>
  fold(text)
    .split(" ")
    .filter((word) => word && !SMALL_WORDS.has(word))
    .map(stemOf);

/** All that a service is told of a topic: letters and digits in lower case, which no query language reads as syntax. */
export function searchWords(topic: string): string[] {
  const all = topic.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const words = [...new Set(all)].filter((word) => !SMALL_WORDS.has(word));
  const particular = words.filter((word) => !GENERAL.has(stemOf(word)));
  return particular.length > 0 ? particular : words;
}

export const topicStems = (topic: string): string[] => [...new Set(searchWords(topic).flatMap(stemsOf))];

/** The share of `wanted` that is among `stems`. */
export function shareOf(wanted: string[], stems: string[]): number {
  const present = new Set(stems);
  return wanted.filter((stem) => present.has(stem)).length / Math.max(1, wanted.length);
}
