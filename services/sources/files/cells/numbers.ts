import { quoteText } from "../../../query/quote.js";
import { readUnit } from "../../../units/spellings.js";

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

export function parseNumber(cell: string): SpelledNumber | undefined {
  const [, before = "", digits, after = ""] = (cell.length < 60 && PIECES.exec(cell)) || [];
  if (!digits) return undefined;
  const values: SpelledNumber["values"] = {};
  const isBracketed = before.includes("(") && after.includes(")");
  const signs = `${before}0${after}`.replace(/[.,][-–]$/, "").match(/[-−–]/g)?.length ?? 0;
  const sign = isBracketed || signs > 0 ? -1 : 1;
  for (const mark of MARKS) {
    if (!DIGITS[mark].test(digits)) continue;
    const value = Number(digits.replace(mark === "." ? /[^\d.eE+-]/g : /[^\d,eE+-]/g, "").replace(",", "."));
    if (Number.isFinite(value)) values[mark] = sign * value + 0;
  }
  if (Object.keys(values).length === 0 || signs > 1) return undefined;
  const [lead = "", trail = ""] = [before, after.replace(/^[.,][-–]?/, "")].map((text) =>
    text.replace(isBracketed ? /[-−–+()]/g : /[-−–]|^\s*\+(?<=^\+)/g, "").trim(),
  );
  if (after.includes("+")) return undefined;
  if (!lead && !trail) return { values, digits, before, after, sign };
  const spelling = trail || lead;
  const known = readUnit(spelling);
  const unit = known?.symbol ?? (OTHER_MONEY.test(spelling) ? spelling : undefined);
  // Only money leads its number, and `EUR-12` is a code.
  const mayLead =
    (OTHER_MONEY.test(lead) || (known?.dimension === "money" && !/\p{L}-$/u.test(before))) && !/^\p{L}$/u.test(lead);
  // `4K`, `5G` and `12m` are as often names or scales as they are units.
  if (!unit || (lead && !mayLead) || /^\p{L}$/u.test(after) || (lead && trail && known?.dimension !== "money"))
    return undefined;
  return { values, digits, before, after, sign, unit };
}

/** A leading zero, or more digits than a double holds, makes digits a name. */
export const isCode = ({ digits }: SpelledNumber): boolean => /^(0\d+|\d{16,})$/.test(digits);

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** SQL that reads cells spelled as `example` is, and gives NULL for any other. Its cell is `$cell`. */
export function numberSql({ digits, before, after, sign }: SpelledNumber, mark: DecimalMark, group: string): string {
  if (!before.replace("-", "") && !after && mark === "." && !/[^\d.eE+-]/.test(digits)) {
    // Comparing text is the cheapest way to leave out leading zeros. The bound leaves out NaN and infinity too.
    return `CASE WHEN ($cell < '00' OR $cell >= '1') AND NOT contains($cell, '_')
      AND abs(TRY_CAST($cell AS DOUBLE)) < 1e15 THEN TRY_CAST($cell AS DOUBLE) END`;
  }
  const whole = `0|[1-9]\\d{0,14}${group ? `|[1-9]\\d{0,2}(?:[${group}]\\d{3})+` : ""}`;
  const pattern = `${literal(before)}(?:${whole})(?:[${mark}]\\d+)?${literal(after)}`;
  let text = before || after ? `$cell[${[...before].length + 1}:${-[...after].length - 1}]` : "$cell";
  if (group) text = `replace(${text}, ${quoteText(group)}, '')`;
  if (mark === ",") text = `replace(${text}, ',', '.')`;
  return `CASE WHEN regexp_full_match($cell, ${quoteText(pattern)}) THEN ${sign < 0 ? "0 - " : ""}TRY_CAST(${text} AS DOUBLE) END`;
}
