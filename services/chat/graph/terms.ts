import { stemmer } from "stemmer";
import { fold } from "../../text/words.js";
import { technologyOf } from "../extract/claim-technologies.js";

const EMPTY = new Set(
  `a an the our my your their its this that these those it them we i you they all any of for to in on at as by with from and or
  is are was were be been will would do does did has have had not no s t ll re ve now new main primary project again back
  instead after also too well about what which who whom why when where how decide decided decision decisions use used using
  change changed still`.split(/\s+/),
);
const SAME = new Map([
  ["db", "database"],
  ["datastore", "database"],
  ["storage", "database"],
  ["hosting", "cloud"],
]);

/** The words of a text that carry its meaning, in a form in which "Postgres DBs" equals "PostgreSQL database". */
export function termsOf(text: string): string[] {
  const words = fold(text.replace(/(?<=\d),(?=\d{3})/g, "")).split(" ");
  const terms = words
    .filter((word) => word && !EMPTY.has(word))
    .map((word) =>
      stemmer(technologyOf(word)?.name.toLowerCase() ?? SAME.get(stemmer(word)) ?? SAME.get(word) ?? word),
    );
  return [...new Set(terms)].sort();
}

export const within = (some: string[], all: string[]): boolean => some.every((term) => all.includes(term));
