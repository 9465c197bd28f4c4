import { numberInWords, ZEROS } from "../../../../services/units/counts.js";
import { at } from "../unit-text.js";

const DIGITS = /(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|0|[1-9]\d*|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d+)?(?!\.?\d)/y;
const SCALE = /(?: ([Hh]undred|[Tt]housand|[MmBb]illion|[Tt]rillion)|(k|bn))(?![\p{L}/])/uy;

/** Moves the decimal point, so that no digit is lost to floating point. */
function shifted(digits: string, zeros: number): string {
  const [whole = "", fraction = ""] = digits.split(".");
  const moved = `${whole}${fraction.slice(0, zeros).padEnd(zeros, "0")}`.replace(/^0+(?=\d)/, "");
  return fraction.length > zeros ? `${moved}.${fraction.slice(zeros)}` : moved;
}

/** The number that begins at `start`, as plain digits: from `2,400`, `1.5 million`, `3k` or `two hundred and five`. */
export function numberAt(text: string, start: number): { text: string; end: number } | undefined {
  const digits = at(DIGITS, text, start)?.[0];
  if (!digits) return numberInWords(text, start);
  const end = start + digits.length;
  const plain = digits.replaceAll(",", "");
  const scale = /e/i.test(plain) ? undefined : at(SCALE, text, end);
  if (!scale) return { text: plain, end };
  return { text: shifted(plain, ZEROS[scale[1]?.toLowerCase() ?? scale[2] ?? ""] ?? 0), end: end + scale[0].length };
}
