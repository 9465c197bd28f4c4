import { quoteText } from "../../../query/quote.js";
import { readUnit } from "../../../units/spellings.js";

import type { Shortcut } from "./reading.js";

export type DecimalMark = "." | ",";

export interface SpelledNumber {
  /** Its value under each decimal mark that can read it. */
  values: Partial<Record<DecimalMark, number>>;
  digits: string;
  /** What stands before and after the digits: signs, brackets and units. */
  before: string;
  after: string;
  sign: 1 | -1;
  unit?: string;
}

const SPACES = " \u00a0\u202f\u2009'’";
const grammar = (mark: string, groups: string) =>
  `(?:\\d+|[1-9]\\d{0,2}(?:[${groups}]\\d{2})*(?:[${groups}]\\d{3})+)(?:[${mark}]\\d*)?|[${mark}]\\d+`;
const DIGITS = {
  ".": new RegExp(`^(?:${grammar(".", `,${SPACES}`)})(?:[eE][+-]?\\d+)?$`),
  ",": new RegExp(`^(?:${grammar(",", `.${SPACES}`)})(?:[eE][+-]?\\d+)?$`),
};
const PIECES = new RegExp(`^(\\D*?)([.,]?\\d(?:[\\d.,${SPACES}]*\\d)?(?:[eE][+-]?\\d+)?)(\\D*)$`);
const MARKS = [".", ","] as const;
/** Money that has no agreed symbol here keeps the one that it is written with. */
const OTHER_MONEY = /^([A-Z]{0,2}\p{Sc}|kr\.?|zł|Kč|Fr\.|Rs\.?)$/u;

type Written = Pick<SpelledNumber, "before" | "digits" | "after">;

const SIGNS = /[-−–]/g;

/** The unit that the text round a number states: empty for none, and undefined when the whole is not a number. */
function unitOf(lead: string, trail: string, { before, digits, after }: Written): string | undefined {
  if (!lead && !trail) return "";
  const moneyOf = (text: string) => {
    const known = readUnit(text);
    return known?.dimension === "money" ? known.symbol : OTHER_MONEY.test(text) ? text : undefined;
  };
  // Only money leads its number, and `EUR-12` is a code.
  if (lead && (!moneyOf(lead) || /\p{L}-\d+$/u.test(before + digits))) return undefined;
  if (lead) return moneyOf(trail || lead);
  // `4K`, `5G` and `12m` are as often names or scales as they are units.
  return /^\p{L}$/u.test(after) ? undefined : (moneyOf(trail) ?? readUnit(trail)?.symbol);
}

export function parseNumber(cell: string): SpelledNumber | undefined {
  if (/^-?(0|[1-9]\d{0,14})$/.test(cell)) {
    const [value, before] = [Number(cell) + 0, cell.startsWith("-") ? "-" : ""];
    return {
      values: { ".": value, ",": value },
      digits: cell.slice(before.length),
      before,
      after: "",
      sign: before ? -1 : 1,
    };
  }
  const [, before = "", digits, after = ""] = (cell.length < 60 && PIECES.exec(cell)) || [];
  if (!digits) return undefined;
  // `12,-` is a round price, and `12.` a whole number.
  const ending = after.replace(/^[.,][-–]?/, "");
  const isBracketed = before.includes("(") && ending.includes(")");
  const signs = (before + ending).match(SIGNS)?.length ?? 0;
  const sign = isBracketed || signs > 0 ? -1 : 1;
  const [lead = "", trail = ""] = [before.replace("+", ""), ending].map((text) =>
    (isBracketed ? text.replace(/[()]/, "") : text).replace(SIGNS, "").trim(),
  );
  const unit = unitOf(lead, trail, { before, digits, after });
  // A hyphen between a number and a word, as in `3-day`, is no sign.
  if (unit === undefined || signs > 1 || /[-–]\p{L}/u.test(ending)) return undefined;
  const values: SpelledNumber["values"] = {};
  for (const mark of MARKS.filter((each) => DIGITS[each].test(digits))) {
    const value = Number(digits.replace(mark === "." ? /[^\d.eE+-]/g : /[^\d,eE+-]/g, "").replace(",", "."));
    if (Number.isFinite(value)) values[mark] = sign * value + 0;
  }
  return Object.keys(values).length > 0 ? { values, digits, before, after, sign, unit: unit || undefined } : undefined;
}

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** DuckDB's cast also takes 007, 1_000, NaN and infinity. Comparing text is the cheapest test for leading zeros. */
const PLAIN: Shortcut = {
  value: "TRY_CAST($cell AS DOUBLE)",
  check: "abs($value) < 1e15 AND ($cell >= '1' OR $cell < '00') AND NOT contains($cell, '_')",
};

/** Reads the cells that are spelled as this one is. `group` is the mark between thousands, if any. */
export function numberShortcut(
  { digits, before, after, sign }: SpelledNumber,
  mark: DecimalMark,
  group: string,
): Shortcut {
  if (!before.replace("-", "") && !after && mark === "." && !/[^\d.eE+-]/.test(digits)) return PLAIN;
  const whole = `0|[1-9]\\d{0,14}${group ? `|[1-9]\\d{0,2}(?:[${group}]\\d{3})+` : ""}`;
  const pattern = `${literal(before)}(?:${whole})(?:[${mark}]\\d+)?${literal(after)}`;
  let text = before || after ? `$cell[${[...before].length + 1}:${-[...after].length - 1}]` : "$cell";
  if (group) text = `replace(${text}, ${quoteText(group)}, '')`;
  if (mark === ",") text = `replace(${text}, ',', '.')`;
  const value = `${sign < 0 ? "0 - " : ""}TRY_CAST(${text} AS DOUBLE)`;
  return { value: `CASE WHEN regexp_full_match($cell, ${quoteText(pattern)}) THEN ${value} END` };
}
