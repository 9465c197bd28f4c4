import { conversion } from "../../../services/units/convert.js";
import { readUnit } from "../../../services/units/spellings.js";
import type { Numeral } from "./numerals.js";
import { textAfter } from "./spans.js";

const PER = /^(?: ?\/ ?| (?:per|an?|(?:for |in )?(?:every|each)) | )(10{1,6} ?)?((?:square |cubic )?\p{L}[\p{L}²³]*)/u;

const symbolOf = (spelling: string) =>
  (readUnit(spelling)?.symbol ?? spelling).normalize("NFKC").replace(/[()·^ ]/g, "");

/** The divisors that `after` spells out, each with the length read: "K", or "m2" and then "m2K". */
function divisorsIn(after: string): Map<string, number> {
  const divisors = new Map<string, number>();
  let [symbol, length] = ["", 0];
  for (let match = PER.exec(after); match && divisors.size < 2; match = PER.exec(after.slice(length))) {
    symbol += (match[1]?.trim() ?? "") + symbolOf(match[2] ?? "");
    length += match[0].length;
    divisors.set(symbol, length);
  }
  return divisors;
}

/**
 * Reads "60 watts for every kelvin" as 60 W/K, when that is one of `units`. Otherwise the words stay outside the
 * figure, since "5 kg a day" may be a cell in kilograms.
 */
function withDivisor(text: string, numeral: Numeral, units: string[]): Numeral {
  if (!numeral.unit) return numeral;
  const divisors = divisorsIn(textAfter(text, numeral.outer.end));
  for (const unit of units) {
    const [top = "", ...below] = (unit === "mph" ? "mi/h" : unit).split("/");
    const length = divisors.get(below.map(symbolOf).join(""));
    const factor = length && conversion(numeral.unit, top)?.factor;
    if (!length || !factor) continue;
    const outer = { ...numeral.outer, end: numeral.outer.end + length };
    return { ...numeral, value: numeral.value * factor, tolerance: numeral.tolerance * factor, unit, outer };
  }
  // "5 L/day" is "5 L a day", where no unit is a rate.
  const [top = "", period = ""] = numeral.unit.split("/");
  const isDaily = /^(?:day|week|month|year)s$/.test(readUnit(period)?.symbol ?? "");
  return isDaily && !units.some((unit) => unit.includes("/"))
    ? { ...numeral, unit: readUnit(top)?.symbol ?? numeral.unit }
    : numeral;
}

/** Beside a column in kelvin, "11.6K" is not 11,600. */
function inKelvin(text: string, numeral: Numeral, units: string[]): Numeral {
  if (numeral.scale !== 1000 || numeral.unit || text[numeral.end - 1] !== "K") return numeral;
  if (!units.includes("K")) return numeral;
  return { ...numeral, value: numeral.value / 1000, tolerance: numeral.tolerance / 1000, scale: 1, unit: "K" };
}

/** A unit that only the evidence knows, such as MPa, is read when it is written the same. */
function inOwnUnit(text: string, numeral: Numeral, units: string[]): Numeral {
  const [written = "", unit = ""] = /^ ?([\p{L}°][\p{L}²³]+)/u.exec(textAfter(text, numeral.outer.end)) ?? [];
  if (numeral.unit || numeral.form !== "plain" || !units.includes(unit) || !/\p{Lu}/u.test(unit)) return numeral;
  return { ...numeral, unit, outer: { ...numeral.outer, end: numeral.outer.end + written.length } };
}

/** Where nothing is a length, "10.5m" is millions. */
function inMillions(text: string, numeral: Numeral, units: string[]): Numeral {
  if (numeral.unit !== "m" || text.slice(numeral.end, numeral.outer.end) !== "m") return numeral;
  if (units.some((unit) => readUnit(unit)?.dimension === "length")) return numeral;
  const { value, tolerance, outer } = numeral;
  return { ...numeral, end: outer.end, value: value * 1e6, tolerance: tolerance * 1e6, scale: 1e6, unit: undefined };
}

/** A figure's unit and scale, read in the light of the units that the evidence has. */
export const inKnownUnits = (text: string, numeral: Numeral, units: string[]): Numeral =>
  [inKelvin, inOwnUnit, inMillions, withDivisor].reduce((revised, revise) => revise(text, revised, units), numeral);
