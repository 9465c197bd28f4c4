import { readUnit } from "../../../services/units/spellings.js";
import type { Numeral } from "./numerals.js";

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
export function unitAfter(after: string): Pick<Numeral, "form" | "unit"> & { length: number } {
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
