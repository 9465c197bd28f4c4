import { COUNT_WORDS, readCount } from "../../../../services/units/counts.js";
import { at } from "../unit-text.js";

const ZEROS: Record<string, number> = { hundred: 2, thousand: 3, k: 3, million: 6, bn: 9, billion: 9, trillion: 12 };

const DIGITS = /(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|0|[1-9]\d*|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d+)?(?!\.?\d)/y;
const SCALE = /(?: ([Hh]undred|[Tt]housand|[MmBb]illion|[Tt]rillion)|(k|bn))(?![\p{L}/])/uy;
const BELOW_THOUSAND = `(?:(?:${COUNT_WORDS}|a) hundred(?: (?:and )?${COUNT_WORDS})?|${COUNT_WORDS})`;
const GROUP = new RegExp(
  `(?: and | )?(${BELOW_THOUSAND}|a(?= (?:thousand|[mb]illion)))(?: (thousand|[mb]illion))?\\b`,
  "iy",
);

/** Moves the decimal point, so that no digit is lost to floating point. */
function shifted(digits: string, zeros: number): string {
  const [whole = "", fraction = ""] = digits.split(".");
  const moved = `${whole}${fraction.slice(0, zeros).padEnd(zeros, "0")}`.replace(/^0+(?=\d)/, "");
  return fraction.length > zeros ? `${moved}.${fraction.slice(zeros)}` : moved;
}

function inWords(text: string, start: number): { text: string; end: number } | undefined {
  let [total, end, lastZeros] = [0, start, Infinity];
  for (let group = at(GROUP, text, end); group && lastZeros > 0; group = at(GROUP, text, end)) {
    const zeros = ZEROS[group[2]?.toLowerCase() ?? ""] ?? 0;
    if (zeros >= lastZeros || (end === start && group[0].startsWith(" "))) break;
    const parts = (group[1] ?? "")
      .split(/ hundred(?: and)? ?/i)
      .map((part) => (/^a$/i.test(part) ? 1 : part ? readCount(part) : 0));
    total += parts.reduce((hundreds, rest) => 100 * hundreds + rest) * 10 ** zeros;
    [end, lastZeros] = [end + group[0].length, zeros];
  }
  return end > start ? { text: String(total), end } : undefined;
}

/** The number that begins at `start`, as plain digits: from `2,400`, `1.5 million`, `3k` or `two hundred and five`. */
export function numberAt(text: string, start: number): { text: string; end: number } | undefined {
  const digits = at(DIGITS, text, start)?.[0];
  if (!digits) return inWords(text, start);
  const end = start + digits.length;
  const plain = digits.replaceAll(",", "");
  const scale = /e/i.test(plain) ? undefined : at(SCALE, text, end);
  if (!scale) return { text: plain, end };
  return { text: shifted(plain, ZEROS[scale[1]?.toLowerCase() ?? scale[2] ?? ""] ?? 0), end: end + scale[0].length };
}
