import { spanOf } from "../../../services/text/spans.js";
import { COUNT_WORDS, readCount } from "../../../services/units/counts.js";
import { readUnit } from "../../../services/units/spellings.js";
import { boundBefore } from "./bounds.js";
import type { Numeral } from "./numerals.js";
import { textAfter, textBefore } from "./spans.js";
import { anyOf } from "./words.js";

const SCALES: Record<string, number> = {
  ...{ dozen: 12, hundred: 100, thousand: 1e3, lakh: 1e5, million: 1e6, crore: 1e7, billion: 1e9, trillion: 1e12 },
  ...{ k: 1e3, m: 1e6, mm: 1e6, mn: 1e6, b: 1e9, bn: 1e9, tn: 1e12 },
};
export const PARTS: Record<string, number> = {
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
export const SCALE = anyOf("dozen hundred thousand lakh million crore billion trillion");
const SCALE_AFTER = new RegExp(`^(?:[ -]{1,3}(${SCALE})|(k|K|M|MM|B| ?bn| ?mn|tn)\\b)`);
const COUNT_AFTER = new RegExp(`^,? (?:and )?(${COUNT_WORDS})`, "i");

type Amount = Pick<Numeral, "value" | "tolerance" | "scale" | "end">;

export function readDigits(digits: string, power = ""): Pick<Amount, "value" | "tolerance"> {
  const bare = digits.replace(/[^\d.]/g, "");
  const decimals = bare.split(".")[1]?.length ?? 0;
  const zeros = /0*$/.exec(bare)?.[0].length ?? 0;
  // Closing zeros are taken as rounding only in large numbers, and never beyond two significant digits.
  const rounded = !bare.includes(".") && bare.length >= 5 && zeros >= 2 ? Math.min(zeros, bare.length - 2) : 0;
  return { value: Number(bare + power), tolerance: Number(`1${power}`) * 10 ** (rounded - decimals) * 0.5 };
}

/** Applies the scale words that follow, as in "2.4 million" and "two hundred and five". */
export function scaled(text: string, amount: Amount, { spelt = false, money = false }): Amount {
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

export function readWordsForNumber(
  text: string,
  match: RegExpExecArray,
): (Amount & { form?: Numeral["form"] }) | undefined {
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
