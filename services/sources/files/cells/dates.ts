import { fold } from "../../../text/words.js";
import { MONTHS } from "../../../time/calendar.js";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface SpelledDate {
  /** The day as `2024-03-05` under each order that can read it. A year of two digits is given as `0024`. */
  days: Partial<Record<DateOrder, string>>;
  /** As `14:30:00`. */
  time?: string;
  /** As `+01:00`. */
  offset?: string;
  /** True for a month with no day, which counts as its first. */
  isMonth: boolean;
  /** Its strptime format under an order, if it has one. */
  format(order: DateOrder): string | undefined;
}

const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "sv", "da"];
let monthNames: Map<string, number> | undefined;

/** From 1 to 12, for a name or its first three or more letters, or else 0. */
export function monthNumber(word: string): number {
  const name = fold(word);
  if (name.length < 3) return 0;
  const english = MONTHS.findIndex((month) => month.startsWith(name)) + 1;
  if (english) return english;
  monthNames ??= new Map(
    LANGUAGES.flatMap((language) =>
      (["long", "short"] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
        return MONTHS.map((_, index) => [fold(names.format(Date.UTC(2001, index))), index + 1] as const);
      }),
    ),
  ).set("mrz", 3);
  return monthNames.get(name) ?? 0;
}

const ZONES: Record<string, number> = {
  EST: -5,
  EDT: -4,
  CST: -6,
  CDT: -5,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
  CET: 1,
  CEST: 2,
  BST: 1,
};
const ZONE = `(?:Z|UTC|GMT)?[+-]\\d\\d(?::?\\d\\d)?|Z|UTC|GMT|${Object.keys(ZONES).join("|")}`;
const CLOCK = new RegExp(
  `(?<![\\d:.])(\\d\\d?)(?:[:h](\\d\\d)(?::(\\d\\d)([.,]\\d+)?)?|(?= ?[ap]\\.?m\\b))(\\s?[ap]\\.?m\\.?)?(?:( ?)(${ZONE})(?: UTC| \\(.*\\))?)?(?![\\d:])`,
  "i",
);
const WEEKDAY = /^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?$/i;
const FILLER = /^(t|at|of|de|st|nd|rd|th|er|uhr|年|月|日)$/i;
const two = (value: number | string) => String(value).padStart(2, "0");

function readClock([, hours, minutes, seconds, fraction = "", half = "", gap = "", zone]: string[]) {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const isDayEnd = `${hours}:${minutes}:${seconds ?? "00"}${fraction}${half}` === "24:00:00";
  if ((Number(hours) > (half ? 12 : 23) && !isDayEnd) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const time = `${two(hour)}:${minutes ?? "00"}:${seconds ?? "00"}${fraction.replace(",", ".").slice(0, 7)}`;
  const named = ZONES[zone?.toUpperCase() ?? ""] ?? 0;
  const [, sign = named < 0 ? "-" : "+", offsetHours = two(Math.abs(named)), offsetMinutes = "00"] =
    /([+-])(\d\d):?(\d\d)?/.exec(zone ?? "") ?? [];
  const zoneFormat = !zone ? "" : /^[+-]/.test(zone) ? `${gap}%z` : /^(Z|UTC|GMT)$/.test(zone) ? gap + zone : "?";
  const format = `${half ? "%I" : "%H"}:%M${seconds ? ":%S" : ""}${fraction && `${fraction[0]}%f`}${half.replace(/\S+/, "%p")}${zoneFormat}`;
  return { time, offset: zone && `${sign}${offsetHours}:${offsetMinutes}`, format };
}

/** A time of day with no date, and its strptime format. */
export function parseTime(cell: string): { time: string; format: string } | undefined {
  const match = cell.length < 20 ? CLOCK.exec(cell) : null;
  return match?.[0] === cell && !match[7] ? readClock(match) : undefined;
}

function dayText(year: string, month: number, day: number): string | undefined {
  if (!/^(\d\d|[12]\d{3}|9999)$/.test(year) || month < 1 || month > 12 || day < 1) return undefined;
  const last = new Date(Date.UTC(Number(year.padStart(4, "20")), month, 0)).getUTCDate();
  return day > last ? undefined : `${year.padStart(4, "0")}-${two(month)}-${two(day)}`;
}

/** What each of a date's fields is, in the order in which they are written. */
function layouts(fields: string[], text: string): Partial<Record<DateOrder, string>> {
  const shape = fields.map((field) => (/\D/.test(field) ? "M" : field.length === 4 ? "Y" : "n")).join("");
  if (shape === "nnY") return { dmy: "dmy", mdy: "mdy" };
  // Short numbers between dots, such as 1.2.10, are versions.
  if (shape === "nnn") return /^\d\.|\.\d\./.test(text) ? {} : { dmy: "dmy", mdy: "mdy", ymd: "ymd" };
  const only = { Ynn: "ymd", YMn: "ymd", nMY: "dmy", nMn: "dmy", MnY: "mdy", Mnn: "mdy", MY: "my", YM: "ym" }[shape];
  const layout = only ?? (/^\d{4}[-/]\d\d$/.test(text) ? "ym" : /^\d\d\/\d{4}$/.test(text) ? "my" : undefined);
  return { dmy: layout, mdy: layout, ymd: layout };
}

export function parseDate(cell: string): SpelledDate | undefined {
  if (cell.length < 6 || cell.length > 80 || !/\d\d/.test(cell)) return undefined;
  const match = CLOCK.exec(cell);
  const clock = match ? readClock(match) : undefined;
  if (match && !clock) return undefined;
  const text = match ? cell.replace(match[0], "\0") : cell;
  if (/[^\p{L}\d\s\0.,/'-]/u.test(text) || /^[-.]/.test(text)) return undefined;
  const tokens = text.match(/\d+|\p{L}+|./gsu) ?? [];
  const isField = (token: string) => /^[\d\p{L}]/u.test(token) && !FILLER.test(token) && !WEEKDAY.test(token);
  const fields = tokens.filter(isField);
  if (fields.length > 3 || fields.some((field) => /^(\d{3}|\d{5,})$/.test(field))) return undefined;
  if (fields.every((field) => /^\d/.test(field)) && !/\d(?:[-/.年])\s?\d/.test(text)) return undefined;

  const orders = layouts(fields, text);
  const days: SpelledDate["days"] = {};
  for (const order of DATE_ORDERS) {
    const layout = orders[order];
    if (!layout) continue;
    const [year = "", month = "", day = "1"] = [..."ymd"].map((letter) => fields[layout.indexOf(letter)]);
    const read = dayText(year, Number(month) || monthNumber(month), Number(day));
    if (read) days[order] = read;
  }
  if (Object.keys(days).length === 0) return undefined;
  const format = (order: DateOrder) => {
    const letters = [...(orders[order] ?? "")];
    const pieces = tokens.map((token) => {
      if (token === "\0") return clock?.format;
      if (WEEKDAY.test(token)) return token.length > 3 ? "%A" : "%a";
      if (!isField(token)) return token;
      const letter = letters.shift();
      if (letter === "y") return token.length === 4 ? "%Y" : "%y";
      if (/\d/.test(token)) return `%${letter}`;
      return MONTHS.some((month) => month.startsWith(token.toLowerCase())) ? (token.length > 3 ? "%B" : "%b") : "?";
    });
    return pieces.join("").includes("?") ? undefined : pieces.join("");
  };
  return { days, time: clock?.time, offset: clock?.offset, isMonth: fields.length === 2, format };
}
