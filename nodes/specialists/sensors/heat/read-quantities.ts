import { blanked, type Span, spanOf } from "../../../../services/text/spans.js";
import { COUNT_WORDS, readCount } from "../../../../services/units/counts.js";
import type { Building } from "../../../../state/building.js";
import { phrase } from "./spans.js";
import { MONTH, PEOPLE } from "./wording.js";

export type Stated = Span & { key: keyof Building; value: number };

const NUMBER = String.raw`(?<![.,]|\d:)(?<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+|${COUNT_WORDS})`;
/** A number that no unit follows. */
const BARE = String.raw`${NUMBER}(?![.,:]?\d| ?%)`;
const IS = `(?: ?[=:] ?| (?:(?:of|is|are|was|to|at|as|be|about|around|roughly) ){0,3})`;
const METRES = "(?:m|met(?:re|er)s?)";
const AREA = String.raw` ?(?:m\^?2|m²|sq\.? ?m|square ${METRES})`;
const VOLUME = String.raw` ?(?:m\^?3|m³|cubic ${METRES})`;
const KELVIN = "(?:K|kelvin|[°º] ?[CK]|degree(?: celsius)?)";
const PER = "(?: ?/ ?| per )";
const WATTS = " ?(?<kilo>k)?(?:W|watts?)";
const U_UNIT = String.raw` ?W${PER}\(?m(?:\^?2|²)[ ·*./]?${KELVIN}\)?`;
const U_NAME = "(?:U(?:[- ]?(?:value|factor)s?)?|(?:thermal )?transmittance)";
const H_NAME = "(?:(?:(?:overall|total) )?(?:(?:heat[- ])?(?:loss|transfer) )?coefficient(?: H)?|H|UA|HLC)";
const CHANGES = "(?:ACH|air[- ](?:ex)?changes?(?: rate)?|(?:ventilation|infiltration)(?: rate)?)";
const HOURLY = String.raw`(?:(?:${PER}| an | each | every )(?:hour|hr|h)| ?h(?:\^?-1|⁻¹))`;
const SURFACE = "(?:(?:outer|outside|external|exterior|exposed) )?(?<surface>wall|window|glazing|glass|roof|floor)s?";
const BY = `(?: ?${METRES})? ?(?:x|×|by) ?`;

/** In order: each takes its words from those that follow. `UValue` is that of the surface named. */
const FORMS: [key: keyof Building | "UValue", source: string][] = [
  ["heatLossCoefficient", `(?:${H_NAME}${IS})?${NUMBER}${WATTS}${PER}${KELVIN}(?: ${H_NAME}| for H)?`],
  [
    "heatPerPerson",
    `${NUMBER}${WATTS}(?: of(?: sensible)? heat)?(?:(?:${PER}| a | for each )(?:${PEOPLE}|head)| each)`,
  ],
  ["heatPerPerson", `(?:each|per) (?:${PEOPLE})(?: (?:gives off|emits|produces|generates))?${IS}${NUMBER}${WATTS}`],
  [
    "uncertainty",
    String.raw`(?:uncertainty(?: (?:of|in|on) H)?${IS}(?:± ?)?|± ?|\+/- ?|plus or minus )${NUMBER} ?(?:%|per ?cent)`,
  ],
  ["uncertainty", `${NUMBER} ?(?:%|per ?cent) uncertainty(?: (?:of|in|on) H)?`],
  ["airChanges", `${NUMBER} ?(?:ACH|air[- ](?:ex)?changes?)${HOURLY}?(?! (?:a|per|each|every) )`],
  ["airChanges", `${CHANGES}${HOURLY}?${IS}${BARE}${HOURLY}?(?! (?:a|per|each|every) )`],
  ["volume", `(?:volume${IS})?${NUMBER}${VOLUME}(?!${PER})(?: (?:in )?volume)?`],
  ["height", `(?:(?:ceiling )?height|ceilings?)${IS}${NUMBER} ?${METRES}(?: high)?`],
  ["height", `${NUMBER} ?${METRES} (?:(?:high )?ceilings?|high|tall|(?:in )?height)`],
  ["people", String.raw`(?<!\b(?:${MONTH}) )(?!\d{4})${NUMBER} (?:${PEOPLE})`],
  ["people", `(?:occupancy|headcount|number of (?:${PEOPLE}))${IS}${BARE}(?! ?(?:[-–]|to |[ap]m))`],
  ["heatLossCoefficient", `(?!H (?!=|is|of))${H_NAME}${IS}${BARE}`],
  ["UValue", `${SURFACE} ${U_NAME}${IS}${NUMBER}(?:${U_UNIT})?`],
  ["UValue", `(?:${U_NAME}${IS})?${NUMBER}(?:${U_UNIT}) for (?:the )?${SURFACE}`],
  ["UValue", `${U_NAME}${IS}${NUMBER} for (?:the )?${SURFACE}`],
];
/** Taken in the order of the text, so that in "24 m² wall 9 m² window" each name goes with the number that comes to it first. */
const AREAS = [
  `${SURFACE}(?: (?:area|space))?${IS}${NUMBER}${AREA}`,
  `${NUMBER}${AREA} (?:of )?${SURFACE}(?: (?:area|space))?`,
].map(phrase);
const U_AFTER = new RegExp(
  String.raw`^,? ?(?:(?:(?:with|at|and) )?(?:an? )?\(?(?:${U_NAME}${IS}${NUMBER}(?:${U_UNIT})?|${NUMBER.replace("number", "second")}${U_UNIT})\)?|\((?<third>\d+(?:\.\d+)?)\))`,
  "iu",
);
const LONE_SURFACE = phrase(SURFACE);
const NONE = phrase(`(?:no|without(?: an?| any)?) ${SURFACE}`);
const FLOOR = phrase(`(?:area${IS})?${NUMBER}${AREA}`);
const DIMENSIONS = phrase(
  String.raw`(?<length>\d+(?:\.\d+)?)${BY}(?<width>\d+(?:\.\d+)?)(?:${BY}${NUMBER})? ?${METRES}`,
);
const PATTERNS = FORMS.map(([key, source]) => ({ key, pattern: phrase(source) }));

function amountOf({ groups = {} }: RegExpExecArray): number {
  const text = (groups.number ?? groups.second ?? groups.third ?? "0").toLowerCase();
  return (text.startsWith(".") ? Number(text) : readCount(text)) * (groups.kilo ? 1000 : 1);
}

function keyOf(property: "Area" | "UValue", { groups }: RegExpExecArray): keyof Building | undefined {
  const named = groups?.surface?.toLowerCase();
  if (named === "floor") return property === "Area" ? "floorArea" : undefined;
  return `${named === "wall" || named === "roof" ? named : "window"}${property}`;
}

/** Each size, U-value, rate and count that the text gives for a room, in the order of the text. */
export function findQuantities(text: string): Stated[] {
  const stated: Stated[] = [];
  let rest = text;
  const take = (key: keyof Building | undefined, value: number, span: Span) => {
    if (!key) return;
    stated.push({ key, value, ...span });
    rest = blanked(rest, span);
  };
  const takeUValueAfter = (surface: RegExpExecArray) => {
    const { end } = spanOf(surface);
    const found = U_AFTER.exec(rest.slice(end, end + 60));
    if (found) take(keyOf("UValue", surface), amountOf(found), { start: surface.index, end: end + found[0].length });
  };
  for (const match of rest.matchAll(DIMENSIONS)) {
    take("floorArea", Number((Number(match.groups?.length) * Number(match.groups?.width)).toFixed(4)), spanOf(match));
    if (match.groups?.number) take("height", amountOf(match), spanOf(match));
  }
  for (const { key, pattern } of PATTERNS) {
    for (const match of rest.matchAll(pattern))
      take(key === "UValue" ? keyOf(key, match) : key, amountOf(match), spanOf(match));
  }
  for (const match of AREAS.flatMap((pattern) => [...rest.matchAll(pattern)]).sort((a, b) => a.index - b.index)) {
    if (!rest.startsWith(match[0], match.index)) continue;
    take(keyOf("Area", match), amountOf(match), spanOf(match));
    takeUValueAfter(match);
  }
  for (const match of rest.matchAll(NONE)) take(keyOf("Area", match), 0, spanOf(match));
  for (const match of rest.matchAll(LONE_SURFACE)) takeUValueAfter(match);
  // Beside the name of a surface, an area that is tied to nothing may well be that surface's.
  if (rest.search(LONE_SURFACE) < 0)
    for (const match of rest.matchAll(FLOOR)) take("floorArea", amountOf(match), spanOf(match));
  return stated.sort((a, b) => a.start - b.start);
}
