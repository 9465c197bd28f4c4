import type { SlotDoubt } from "../../../../state/workflow.js";
import { beyondRules, phrase, spansOf } from "./spans.js";

const NUMBER = String.raw`\d[\d,]*(?:\.\d+)?`;

/** Figures that the estimate cannot take. Asked about word by word, each would be left out in pieces. */
const FIGURES: [pattern: RegExp, why: string][] = [
  [
    phrase(String.raw`${NUMBER} ?(?:(?:sq\.?|square|cu\.?|cubic) ?)?(?:ft(?:\^?[23]|[²³])?|feet|foot|sqft)`),
    "is not metric. Give sizes in m, m² or m³.",
  ],
  [
    phrase(`(?<=[ =(])[-−]${NUMBER} ?(?:k?W(?:/K)?|ACH|air changes|m[23²³])`),
    "is negative, which no size or rate of a room can be. Give another value.",
  ],
  [
    phrase(`(?:(?:outdoors?|outside|indoors?|inside)(?: temperature)? (?:of|at|is|was|=) [-−]?${NUMBER} ?(?:°[CF]?|degrees)|
      [-−]?${NUMBER} ?(?:°[CF]?|degrees) (?:outdoors?|outside|indoors?|inside))`),
    "is a fixed temperature, and the estimate works from readings hour by hour. Ask without it.",
  ],
];

export function readBeyond(text: string): SlotDoubt | undefined {
  return FIGURES.flatMap(([pattern, why]) => spansOf(pattern, text).map((span) => beyondRules(text, span, why)))[0];
}
