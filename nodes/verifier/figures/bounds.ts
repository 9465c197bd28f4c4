import { anyOf } from "./words.js";

export type Bound = "about" | "over" | "under" | "just over" | "just under";

const BOUNDS: [Bound, string][] = [
  ["just over", "(?:just|slightly|a_little|a_bit|barely)_(?:over|above|more_than)"],
  [
    "just under",
    "(?:just|slightly|a_little|a_bit)_(?:under|below|less_than|shy_of|short_of) nearly almost approaching",
  ],
  ["under", "(?:no|not)_(?:more|higher)_than at_most"],
  [
    "over",
    "(?:no|not)_(?:less|fewer)_than at_least over above (?:more|greater|higher)_than exceed(?:s|ed|ing)? upwards_of in_excess_of topp(?:ed|ing)",
  ],
  ["under", "under below within (?:less|fewer|lower)_than"],
  ["about", "about around roughly approximately approx circa some close_to near an_estimated"],
];
const BOUND_PATTERNS = BOUNDS.map(([bound, words]) => ({ bound, pattern: new RegExp(`${anyOf(words)}\\.? +$`, "i") }));
const BOUND_SIGNS: Record<string, Bound> = {
  "~": "about",
  "≈": "about",
  ">": "over",
  "≥": "over",
  "<": "under",
  "≤": "under",
};

/** The hedge or bound that `before` ends with, and its length. */
export function boundBefore(before: string): { bound?: Bound; length: number } {
  const sign = /(?<=\S.*)[>≥] ?$|[~≈<≤] ?$/.exec(before)?.[0];
  if (sign) return { bound: BOUND_SIGNS[sign.trim()], length: sign.length };
  for (const { bound, pattern } of BOUND_PATTERNS) {
    const match = pattern.exec(before);
    if (match) return { bound, length: match[0].length };
  }
  return { length: 0 };
}
