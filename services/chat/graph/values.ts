import { termsOf } from "../../search/terms.js";
import { DATE, FIGURE } from "./choice.js";
import { isTelling } from "./telling.js";

/** Only two values of one sort exclude each other. A figure's sort is its unit, which is empty if it has none. */
interface Value {
  sort: string;
  text: string;
  /** Its unit, if that is one of time. Such a figure may rival one of any other. */
  span?: string | undefined;
}

const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?\b`;
const DATED = new RegExp(
  String.raw`(?<near>\b(?:next|this) )?(?:\b${DAY}(?: ?(?:to|-|–) ?${DAY})? (?:of )?)?${DATE.source}(?:(?<!days?)[ -]${DAY})?`,
  "gi",
);
const MEASURED = new RegExp(
  String.raw`(?<sign>[$€£])?(?<amount>${FIGURE.source})(?= ?(?:(?:an?|per) )?(?<unit>%|\p{L}*))`,
  "giu",
);
const MONEY = /^(?:k|euros?|dollars?|pounds?|quid)$/;
const SPAN = /^(second|minute|hour|day|week|month|year)s?$/;
/** The value that follows is the one given up. */
const DISMISSED = /\b(?:not|rather than|instead of|(?:up|down) from) \S+/gi;
const [WEEKDAY, CALENDAR, PERCENT] = ["#weekday", "#calendar", "%"];

function valuesIn(said: string): Value[] {
  const text = said.toLowerCase().replace(/ \((?:week of )?\d{4}[^)]*\)/g, "");
  const dates = [...text.matchAll(DATED)].flatMap(({ 0: date, groups }): Value[] => {
    const weekday = /\w+day/.exec(date)?.[0];
    if (!weekday) return [{ sort: CALENDAR, text: date.split(" ").sort().join(" ") }];
    return [WEEKDAY, ...(groups?.near ? [CALENDAR] : [])].map((sort) => ({ sort, text: weekday }));
  });
  const undated = text.replace(DATED, (date) => (date.includes("day") ? date.replace(/\w+days?/, "") : " "));
  const figures = [...undated.matchAll(MEASURED)].flatMap(({ groups: { sign, amount = "", unit = "" } = {} }) => {
    const money = sign || amount.endsWith("k") || MONEY.test(unit);
    const sort = unit === PERCENT ? PERCENT : money ? "money" : (termsOf(unit).find(isTelling) ?? "");
    // "One" is mostly a pronoun.
    return amount === "one" && sort === ""
      ? []
      : { sort, text: amount.replace(/[.,]+$/, ""), span: SPAN.exec(unit)?.[1] };
  });
  return [...dates, ...figures];
}

/** The terms that only say what a text's figures count, as "crate" does in "12 a crate". */
export const unitsIn = (text: string): string[] => valuesIn(text).map(({ sort }) => sort);

const isCount = (sort: string) => ![WEEKDAY, CALENDAR, PERCENT].includes(sort);
/** The figures that have a unit. */
export const measuresIn = (text: string): Value[] =>
  valuesIn(text)
    .map(({ sort, text, span }) => ({ sort: span ?? sort, text }))
    .filter(({ sort }) => sort && isCount(sort));
const alike = (a: Value, b: Value) => a.sort === b.sort || (isCount(a.sort) && isCount(b.sort) && !(a.sort && b.sort));

/** Both name a day, or both a figure of one unit, and the later one has none of the earlier's but to dismiss it. */
export function otherValue(earlier: string, later: string): boolean {
  const [old, fresh] = [valuesIn(earlier), valuesIn(later.replace(DISMISSED, ""))];
  return old.some((value) => {
    const rivals = fresh.filter((other) => alike(value, other));
    return rivals.length > 0 && !rivals.some(({ text }) => old.some((each) => each.text === text));
  });
}
