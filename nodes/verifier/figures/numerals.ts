import { type Span, spanOf } from "../../../services/text/spans.js";
import { COUNT_WORDS } from "../../../services/units/counts.js";
import { readUnit } from "../../../services/units/spellings.js";
import { PARTS, readDigits, readWordsForNumber, SCALE, scaled } from "./amounts.js";
import { type Bound, boundBefore } from "./bounds.js";
import { findDates } from "./dates.js";
import { coverage, textAfter, textBefore } from "./spans.js";
import { unitAfter } from "./unit-after.js";
import { anyOf } from "./words.js";

/** A number as written. Its span has the sign and scale word, and `outer` adds the hedge, currency and unit. */
export interface Numeral extends Span {
  outer: Span;
  value: number;
  /** Half a step of the precision shown. */
  tolerance: number;
  /** A `fraction` ("a third") is valued in percent, and `points` are a difference of percentages. */
  form: "plain" | "percent" | "points" | "multiple" | "fraction";
  unit?: string;
  scale: number;
  signed: boolean;
  bound?: Bound;
}

const MIXED_UNITS: Record<string, number> = {
  "years months": 12,
  "days h": 24,
  "h min": 60,
  "min s": 60,
  "ft inch": 12,
  "lb oz": 16,
};
const CURRENCY = "(?:US|[AC])?\\$|[€£¥₹]|\\b(?:USD|EUR|GBP|CHF|JPY|INR) ";
const NUMERAL = new RegExp(
  [
    `(?<![\\p{L}\\p{N}_#]|\\d\\.(?=\\d)|\\b\\d{1,40},(?=\\d{1,3}(?!\\d)))(?<sign>(?<![%°)])[-−–+])?(?<currency>${CURRENCY})?(?<inner>[-−])?` +
      "(?<digits>(?:[1-9]\\d{0,2}(?:[,\\u202f\\u2009]\\d{3}(?!\\d)){1,9}|\\d{1,40})(?:\\.\\d{1,40})?|(?<!\\.)\\.\\d{1,40})(?<power>e[-+]?\\d{1,3})?",
    `\\b(?:(?<count>a|one|two|three|four|five|seven|nine)[- ](?<part>${Object.keys(PARTS).join("|")})s?|half)\\b(?! an? ${SCALE})`,
    `(?<multiple>${anyOf("twice thrice doubl(?:e[ds]?|ing) tripl(?:e[ds]?|ing) quadrupl(?:e[ds]?|ing) halved")})`,
    `\\b(?<words>(?:half an?|a)(?= ${SCALE})|an?(?= \\w{3,9} and a half\\b)|(?<=\\ba )pair(?= of)|${COUNT_WORDS.replace(/\\b$/, "(?:\\b|(?=fold))")})`,
  ].join("|"),
  "giu",
);
const IDENTIFIER =
  `id no\\.? number room building floor level zone step phase stage route line gate platform unit model version
  section chapter page figure table item order invoice ticket batch lot flight site station ward tier grade class type
  week day option store plant sensor machine bay lane block suite apartment terminal rank iso`.split(/\s+/);
const NAMES_A_THING = new RegExp(`\\b(?:${IDENTIFIER.join("|")}) $`, "i");
const NOT_FIGURES = [
  /\bhttps?:\/\/[^\s)\]>]+|\b10\.\d{4,9}\/[^\s)\]>]+|\[(?:[\w:.#/-]{0,40}[a-z][\w:.#/-]{0,40}|\d{1,3})\](?!\()/gi,
  /^[ \t>#]{0,12}\(?\d{1,3}[.)](?=\s)/gm,
  /\b\p{L}{1,20}\d{0,9}(?<!\b(?:to|and|of|for|in|up|down|sub|USD|EUR|GBP))-\d[\d-]{0,20}|\b\p{L}{1,20}\d{1,9}(?:\.\d{1,9}){1,4}/gu,
  /\b\d{1,9}(?:\.\d{1,9}){2,5}\b|\b\d{1,9}(?:st|nd|rd|th)\b|\b(?:19|20)?\d0s\b|\b\d{0,3}d\d{1,3}\b|\b[23]D\b|\b24\/7\b/g,
  /(?<=\d\.\d{1,2} ?(?:\/|out of) ?)(?:5|10|100)\b(?![.,]\d)|\b(?:two|three|four)(?= (?:\w+ )?(?:things|caveats|takeaways|observations)\b)/gi,
  /(?<![\d.,])\b0\d{1,20}\b(?![.,]\d)/g,
  new RegExp(
    `\\b(?:past|last|next|previous) (?:\\d{1,3}|${COUNT_WORDS})[- ](?:minute|hour|day|week|month|year)s?\\b`,
    "gi",
  ),
  /\b(?:first|second|1st|2nd|last|latter|other|back|front)[- ]half\b|\b(?:double|triple)-\p{L}{1,20}|\bhalf-\p{L}{1,20}/giu,
];

function readNumeral(text: string, match: RegExpExecArray): Numeral | undefined {
  const { sign = "", currency = "", inner = "", digits, power } = match.groups ?? {};
  const before = textBefore(text, match.index);
  const matched = spanOf(match);
  const amount: ReturnType<typeof readWordsForNumber> = digits
    ? scaled(text, { ...readDigits(digits, power), scale: 1, end: matched.end }, { money: currency !== "" })
    : readWordsForNumber(text, match);
  if (!amount) return undefined;
  const after = unitAfter(amount.form ? "" : textAfter(text, amount.end));
  // Among hours and seconds, "m" is minutes.
  if (after.unit === "m" && (/\dh $/.test(before) || /^m \d+s\b/.test(textAfter(text, amount.end)))) after.unit = "min";
  const bare = /^\d+$/.test(match[0]) && after.length === 0 && amount.scale === 1;
  if (bare && NAMES_A_THING.test(before) && !/\b(?:per|a|each|every) \w+ $/.test(before)) {
    if (/\b[A-Z][\w.]* $/.test(before) || !/^ [a-z]+(?<!wa|ha|i)s\b/.test(textAfter(text, amount.end)))
      return undefined;
  }
  const { bound, length } = boundBefore(before);
  const orMore = /^(?:\+(?!\d)| or (more|less|fewer)\b)/.exec(textAfter(text, amount.end + after.length));
  const negative =
    /[-−–]/.test(sign + inner) ||
    /\b(?:minus|negative) $/i.test(before) ||
    /^ below zero\b/.test(textAfter(text, amount.end + after.length));
  return {
    ...amount,
    start: matched.start + (sign ? 0 : currency.length),
    outer: { start: matched.start - length, end: amount.end + after.length + (orMore?.[0].length ?? 0) },
    value: negative ? -amount.value : amount.value,
    form: amount.form ?? after.form,
    unit: currency ? readUnit(currency.replace(/^[AC]\$/, "$"))?.symbol : after.unit,
    signed: sign + inner !== "",
    bound: orMore ? (/less|fewer/.test(orMore[0]) ? "under" : "over") : bound,
  };
}

/** In "6.5–12.5 hours" and "$1.2 to 1.9 million", both ends take the unit and scale that one shows. */
function shareUnits(text: string, first: Numeral, second: Numeral): void {
  // So does the second figure of "ten minutes, against four for Wool".
  const contrasts = /^,? (?:compared (?:with|to)|against|versus|vs\.?) $/.test(
    text.slice(first.outer.end, second.outer.start),
  );
  const isBare = second.form === "plain" && /^(?:[,.;)]|$| (?:for|in|at|on|with)\b)/.test(textAfter(text, second.end));
  if (contrasts && isBare && first.outer.end > first.end) second.unit ??= first.unit;
  if (!/^(?: ?[-–—→] ?| (?:to|and|or|vs\.?) )$/.test(text.slice(first.outer.end, second.outer.start))) return;
  if (first.outer.end > first.end) return;
  if (first.scale === 1 && first.value * second.scale <= second.value * 10) {
    first.value *= second.scale;
    first.tolerance *= second.scale;
  }
  if (first.form === "plain" && !first.unit && second.outer.end > second.end)
    Object.assign(first, { form: second.form, unit: second.unit });
}

/** "One in eight" and "3 in 10" are one figure, a proportion. */
function asOdds(text: string, part: Numeral, whole: Numeral): Numeral | undefined {
  const plain = [part, whole].every(({ form, unit, value }) => form === "plain" && !unit && Number.isInteger(value));
  if (!plain || part.value < 1 || part.value >= whole.value || (part.value > 1 && whole.value > 10)) return undefined;
  if (!/^(?: in (?:every )?|-in-)$/.test(text.slice(part.end, whole.start))) return undefined;
  const value = (100 * part.value) / whole.value;
  const tolerance = Math.min(5, value / (2 * whole.value));
  return { ...part, end: whole.end, outer: { ...part.outer, end: whole.end }, value, tolerance, form: "fraction" };
}

/** "2 hours 45 minutes" and "6 ft 2 inches" are one figure, in the smaller unit. */
function asMixed(text: string, large: Numeral, small: Numeral): Numeral | undefined {
  if (!large.unit || !small.unit || !/^(?: | and )$/.test(text.slice(large.outer.end, small.outer.start)))
    return undefined;
  const factor = MIXED_UNITS[`${large.unit} ${small.unit}`];
  if (!factor || small.value >= factor || !Number.isInteger(large.value)) return undefined;
  const outer = { start: large.outer.start, end: small.outer.end };
  return { ...small, start: large.start, outer, bound: large.bound, value: large.value * factor + small.value };
}

/** The half of "an hour and a half" follows the unit. */
function withHalf(text: string, numeral: Numeral): Numeral {
  const half = numeral.unit && /^ and a half\b/.exec(textAfter(text, numeral.outer.end))?.[0];
  if (!half) return numeral;
  const end = numeral.outer.end + half.length;
  return { ...numeral, end, outer: { ...numeral.outer, end }, value: numeral.value + 0.5, tolerance: 0.1 };
}

/** Every number that states an amount, in text without emphasis. `names` are spans known to be names. */
export function findNumerals(text: string, names: Span[] = [], revise = (numeral: Numeral) => numeral): Numeral[] {
  const others = NOT_FIGURES.flatMap((pattern) => Array.from(text.matchAll(pattern), spanOf));
  const excluded = coverage([...names, ...findDates(text), ...others], text.length);
  const numerals: Numeral[] = [];
  for (const match of text.matchAll(NUMERAL)) {
    const last = numerals.at(-1);
    if (excluded(spanOf(match).end - 1) || match.index < (last?.outer.end ?? 0)) continue;
    const found = readNumeral(text, match);
    if (!found) continue;
    const numeral = revise(withHalf(text, found));
    const joined = last && (asOdds(text, last, numeral) ?? asMixed(text, last, numeral));
    if (last && !joined) shareUnits(text, last, numeral);
    if (joined) numerals.pop();
    numerals.push(joined ?? numeral);
  }
  return numerals;
}
