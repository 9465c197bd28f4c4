import { COUNT_WORDS, readCount } from "../../../services/units/counts.js";
import { readUnit } from "../../../services/units/spellings.js";
import { type Bound, boundBefore } from "./bounds.js";
import { findDates } from "./dates.js";
import { coverage, type Span, spanOf, textAfter, textBefore } from "./spans.js";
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

const SCALES: Record<string, number> = {
  ...{ dozen: 12, hundred: 100, thousand: 1e3, lakh: 1e5, million: 1e6, crore: 1e7, billion: 1e9, trillion: 1e12 },
  ...{ k: 1e3, m: 1e6, mm: 1e6, mn: 1e6, b: 1e9, bn: 1e9, tn: 1e12 },
};
const PARTS: Record<string, number> = {
  half: 2,
  third: 3,
  quarter: 4,
  fifth: 5,
  sixth: 6,
  seventh: 7,
  eighth: 8,
  ninth: 9,
  tenth: 10,
};
const MULTIPLES: Record<string, number> = { twi: 2, dou: 2, thr: 3, tri: 3, qua: 4, hal: 0.5 };
const MIXED_UNITS: Record<string, number> = {
  "years months": 12,
  "days h": 24,
  "h min": 60,
  "min s": 60,
  "ft inch": 12,
  "lb oz": 16,
};
const SCALE = anyOf("dozen hundred thousand lakh million crore billion trillion");
const CURRENCY = "(?:US|[AC])?\\$|[€£¥₹]|\\b(?:USD|EUR|GBP|CHF|JPY|INR) ";
const NUMERAL = new RegExp(
  [
    `(?<![\\p{L}\\p{N}_#]|\\d\\.(?=\\d)|\\d,(?=\\d{1,3}(?!\\d)))(?<sign>(?<![%°)])[-−–+])?(?<currency>${CURRENCY})?(?<inner>[-−])?` +
      "(?<digits>(?:[1-9]\\d{0,2}(?:[,\\u202f\\u2009]\\d{3}(?!\\d)){1,9}|\\d{1,40})(?:\\.\\d{1,40})?|(?<!\\.)\\.\\d{1,40})(?<power>e[-+]?\\d{1,3})?",
    `\\b(?:(?<count>a|one|two|three|four|five|seven|nine)[- ](?<part>${Object.keys(PARTS).join("|")})s?|half)\\b(?! an? ${SCALE})`,
    `(?<multiple>${anyOf("twice thrice doubl(?:e[ds]?|ing) tripl(?:e[ds]?|ing) quadrupl(?:e[ds]?|ing) halved")})`,
    `\\b(?<words>(?:half an?|a)(?= ${SCALE})|an?(?= \\w{3,9} and a half\\b)|(?<=\\ba )pair(?= of)|${COUNT_WORDS.replace(/\\b$/, "(?:\\b|(?=fold))")})`,
  ].join("|"),
  "giu",
);
const SCALE_AFTER = new RegExp(`^(?:[ -]{1,3}(${SCALE})|(k|K|M|MM|B| ?bn| ?mn|tn)\\b)`);
const COUNT_AFTER = new RegExp(`^,? (?:and )?(${COUNT_WORDS})`, "i");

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

const FORMS: [Numeral["form"], RegExp][] = [
  ["points", /^[ -]{0,3}(?:percentage[ -]points?|pp|ppts?|p\.p\.|% points?)(?!\w)/i],
  ["percent", /^[ -]{0,3}(?:%|per ?cent\b|pct\b)/i],
  [
    "multiple",
    /^(?:x\b| ?×(?! ?\d)|-?fold\b| {1,3}times(?= {1,3}(?:as|the|that|those|its|their|more|what|\w+er|[A-Z]\w*)\b))/,
  ],
];

/** Degree-hours, and units with a product or a degree in them, such as W/(m²·K) and °F/K. */
const PRODUCT_UNIT =
  /^ ?(K[ -]?h\b|kelvin[ -]hours?|kelvin per kelvin|[\p{L}°]{1,4}·\p{L}{1,4}|\p{L}{1,4}\/\([\p{L}²³·]{1,12}\)|(?:°[CF]|%)\/[\p{L}°]{1,4}|\p{L}{1,4}\/°[CF])/u;

/** The longest spelling of a unit at the start of `after`. */
function unitAfter(after: string): Pick<Numeral, "form" | "unit"> & { length: number } {
  for (const [form, pattern] of FORMS) {
    const match = pattern.exec(after);
    if (match) return { form, length: match[0].length };
  }
  const [written, product] = PRODUCT_UNIT.exec(after) ?? [];
  const symbol = product?.replace(/^(?:K[ -]?h|kelvin[ -]hours?)$/, "K·h").replace("kelvin per kelvin", "K/K");
  if (written) return { form: "plain", unit: symbol, length: written.length };
  for (const count of [2, 1, 0]) {
    const match = new RegExp(`^[ -]{0,3}((?:[\\p{L}°]+[ -]){${count}}[\\p{L}°℃℉€£][\\p{L}²³23/]*)`, "u").exec(after);
    const spelling = match?.[1]?.replace(/^(?:degrees? |° )?([CF])$/, "°$1") ?? "";
    const unit =
      readUnit(spelling)?.symbol ?? (/^\p{L}{1,4}\/\p{L}{1,3}[²³23]?$/u.test(spelling) ? spelling : undefined);
    if (match && unit) return { form: "plain", unit, length: match[0].length };
  }
  return { form: "plain", length: /^(?:°| degrees?\b)/.exec(after)?.[0].length ?? 0 };
}

type Amount = Pick<Numeral, "value" | "tolerance" | "scale" | "end">;

function readDigits(digits: string, power = ""): Pick<Amount, "value" | "tolerance"> {
  const bare = digits.replace(/[^\d.]/g, "");
  const decimals = bare.split(".")[1]?.length ?? 0;
  const zeros = /0*$/.exec(bare)?.[0].length ?? 0;
  // Closing zeros are taken as rounding only in large numbers, and never beyond two significant digits.
  const rounded = !bare.includes(".") && bare.length >= 5 && zeros >= 2 ? Math.min(zeros, bare.length - 2) : 0;
  return { value: Number(bare + power), tolerance: Number(`1${power}`) * 10 ** (rounded - decimals) * 0.5 };
}

/** Applies the scale words that follow, as in "2.4 million" and "two hundred and five". */
function scaled(text: string, amount: Amount, { spelt = false, money = false }): Amount {
  let { value, tolerance, scale, end } = amount;
  let whole = 0;
  for (let words = 0; words < 4; words++) {
    const match = SCALE_AFTER.exec(textAfter(text, end)) ?? (money ? /^(m|b)\b/.exec(textAfter(text, end)) : null);
    if (!match) break;
    scale = SCALES[(match[1] ?? match[2] ?? "").trim().toLowerCase()] ?? 1;
    value *= scale;
    tolerance = spelt ? (scale <= 100 ? 0.5 : scale * 0.05) : tolerance * scale;
    end += match[0].length;
    const more = spelt && scale >= 100 ? COUNT_AFTER.exec(textAfter(text, end)) : null;
    if (!more) continue;
    if (scale >= 1000) [whole, value] = [whole + value, 0];
    [value, tolerance, end] = [value + readCount(more[1] ?? ""), 0.5, end + more[0].length];
  }
  return { value: Number((whole + value).toPrecision(15)), tolerance, scale, end };
}

const ONE_AS_PRONOUN_AFTER = new RegExp(
  `^(?! {1,3}\\p{L})|^ ${anyOf("of another that which who with is was has had in to for at on by and or thing caveat note reason way")}`,
  "iu",
);
const ONE_AS_PRONOUN_BEFORE = new RegExp(
  `(?:${anyOf("the this that which each any no every another last next")}|\\w(?:est|er)(?<!over|under|after)) $`,
  "i",
);
const OUT_OF = new RegExp(`^(?: (?:in|in every|out of) |-in-)(?:\\d|${COUNT_WORDS})`);
const IS_PROPORTION = new RegExp(
  `^ {1,3}${anyOf("of the as that those what its their all more less higher lower")}`,
  "i",
);

const partValue = (count: string, part: string) =>
  (/^a$/i.test(count) ? 1 : readCount(count)) / (PARTS[part.toLowerCase()] ?? 2);

function readWordsForNumber(text: string, match: RegExpExecArray): (Amount & { form?: Numeral["form"] }) | undefined {
  const { count = "one", part = "half", multiple, words } = match.groups ?? {};
  const { start, end } = spanOf(match);
  const [before, after] = [textBefore(text, start), textAfter(text, end)];
  if (multiple) {
    if (/^(?:double|triple)$/i.test(multiple) && !IS_PROPORTION.test(after) && !/^ +[A-Z]|^\W*$/.test(after))
      return undefined;
    // "It failed twice" counts.
    if (/^twice$/i.test(multiple) && /^(?:[,.;]|$| (?:in|on|during|and|but)\b)/.test(after))
      return { value: 2, tolerance: 0.5, scale: 1, end };
    const value = MULTIPLES[multiple.slice(0, 3).toLowerCase()] ?? 2;
    return { value, tolerance: value * 0.05, scale: 1, end, form: "multiple" };
  }
  if (!words) {
    const ofUnit = /^(?: of)? an?(?= (\p{L}+))/u.exec(after);
    if (ofUnit && (readUnit(ofUnit[1] ?? "") || SCALE_AFTER.test(` ${ofUnit[1]}`))) {
      const value = partValue(count, part);
      return scaled(text, { value, tolerance: value * 0.06, scale: 1, end: end + ofUnit[0].length }, {});
    }
    const hedged = boundBefore(before).bound !== undefined || /\b(?:by|for|up|down) +$/i.test(before);
    if (/^a /i.test(match[0]) && !hedged && !IS_PROPORTION.test(after)) return undefined;
    const value = 100 * partValue(count, part);
    return { value, tolerance: Math.min(2.5, value * 0.06), scale: 1, end, form: "fraction" };
  }
  if (/^one$/i.test(words) && (ONE_AS_PRONOUN_BEFORE.test(before) || ONE_AS_PRONOUN_AFTER.test(after))) {
    if (!OUT_OF.test(after)) return undefined;
  }
  if (/\b(?:the|these|those) $/i.test(before) && /^two$/i.test(words) && !/^ \w+s\b/.test(after)) return undefined;
  if (/^-(?:way|off|time|sided|third)/.test(after)) return undefined;
  const value = /^half/i.test(words) ? 0.5 : /^an?$/i.test(words) ? 1 : /^pair$/i.test(words) ? 2 : readCount(words);
  const half = /^ and a half\b/.exec(after)?.[0];
  const amount = half ? { value: value + 0.5, tolerance: 0.1, end: end + half.length } : { value, tolerance: 0.5, end };
  return scaled(text, { ...amount, scale: 1 }, { spelt: true });
}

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
