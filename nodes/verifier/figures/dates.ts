import { type Span, spanOf } from "../../../services/text/spans.js";
import { capitalize } from "../../../services/text/words.js";
import { MONTHS as MONTH_NAMES } from "../../../services/time/calendar.js";
import { textAfter, textBefore } from "./spans.js";
import { anyOf } from "./words.js";

export const DATE_PARTS = ["year", "quarter", "month", "day", "weekday", "minute"] as const;
/** `minute` counts from midnight, and `weekday` from Sunday as 0. */
export type DateParts = Partial<Record<(typeof DATE_PARTS)[number], number>>;
interface DateMention extends Span {
  parts: DateParts;
}

const MONTHS = MONTH_NAMES.map(capitalize);
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const ORDINALS = ["first", "second", "third", "fourth"];
const MONTH = `(?<month>${MONTHS.flatMap((month) => [month, month.slice(0, 3)]).join("|")}|Sept)\\b`;
const DAY = "(?<day>3[01]|[12]\\d|0?[1-9])(?:st|nd|rd|th)?";
const YEAR = "(?<year>(?:19|20)\\d\\d)";
const MORE = "(?![\\d%°]|[.,:]\\d|\\w)";
const ISO = /^(\d{4})-(\d\d)(?:-(\d\d)(?:[T ](\d\d):(\d\d))?)?(?![\d-])/;

/** In order of precedence. A pattern without groups marks a date that names no row. */
const PATTERNS = [
  `${YEAR}-(?<month>0[1-9]|1[0-2])(?:-(?<day>\\d\\d)(?:[T ](?<hour>\\d\\d):(?<minute>\\d\\d)(?::[\\d.]{1,9}\\d)?Z?)?)?\\b`,
  "\\d{1,2}[/.]\\d{1,2}[/.](?:19|20)\\d\\d\\b|\\d{1,2}/\\d{1,2}/\\d\\d\\b|(?:19|20)\\d\\d[-–/]\\d\\d\\b",
  `(?:${YEAR}[- ]?)?Q(?<quarter>[1-4])\\b`,
  `(?<ordinal>[Ff]irst|[Ss]econd|[Tt]hird|[Ff]ourth)[- ]quarter\\b`,
  `${MONTH}\\.? \\d{1,2} ?[-–] ?\\d{1,2}${MORE}`,
  `\\d{1,2} ?[-–] ?\\d{1,2} ${MONTH}`,
  // The first day of "from 10 to 12 February". The last is a date of its own.
  `(?<=\\b(?:[Ff]rom|[Bb]etween|[Oo]n|[Ff]or) (?:the )?)${DAY}(?= (?:to|and|until|through) (?:the )?\\d{1,2}(?:st|nd|rd|th)? (?:of )?${MONTH})`,
  `${DAY} (?:of )?${MONTH}(?! \\d{1,2}\\b)(?:,? ${YEAR}${MORE})?`,
  `${MONTH}\\.? ${DAY}${MORE}(?:,? ${YEAR}${MORE})?`,
  `${MONTH}(?: ${YEAR}${MORE})?`,
  `(?<weekday>${WEEKDAYS.flatMap((day) => [day, day.slice(0, 3)]).join("|")})s?\\b`,
  "(?<hour>\\d{1,2})(?::(?<minute>[0-5]\\d))? ?(?<half>[AaPp])\\.?[Mm]\\b",
  "(?<hour>[01]?\\d|2[0-4]):(?<minute>[0-5]\\d)(?::[0-5]\\d)?\\b",
  "(?<noon>[Nn]oon|[Mm]idday)\\b|(?<midnight>[Mm]idnight)\\b|[Hh]our (?<hour>[01]?\\d|2[0-3])\\b(?![.,:]\\d)",
  "(?<=the )(?<day>3[01]|[12]?\\d)(?:st|nd|rd|th)\\b(?! ?-?(?:place|highest|lowest|largest|percentile))",
  `${YEAR}${MORE}`,
].map((source) => new RegExp(`(?<![\\w$€£¥₹#]|\\d[.,])(?:${source})`, "g"));

const INTRODUCES_YEAR = new RegExp(
  `${anyOf("in for the since during of through until year fiscal its their")} +$`,
  "i",
);
const INTRODUCES_AMOUNT = new RegExp(`${anyOf("was is were are had has reached totall?ed at about nearly")} +$`, "i");
const COUNTED = /^ ?(?:(?!was|has|is\b|vs|versus|as\b)[a-z]+s\b|(?:kg|g|t|km|m|mm|ppm|lb|k?Wh?|USD|EUR|GBP)\b)/;

/** "had 2019 orders" is an amount, and "the 2019 orders" has a year. */
function isAmount(text: string, { start, end }: Span): boolean {
  const before = textBefore(text, start);
  const counted = COUNTED.exec(textAfter(text, end))?.[0];
  if (counted && !counted.endsWith("s")) return true;
  if (/\b(?:total|sum|average|mean|count) of +$/i.test(before) || INTRODUCES_AMOUNT.test(before)) return true;
  return counted !== undefined && /[a-z:] +$/.test(before) && !INTRODUCES_YEAR.test(before);
}

function partsOf(groups: Record<string, string | undefined>): DateParts {
  const { year, quarter, ordinal, month, day, weekday, hour, minute, half } = groups;
  const parts: DateParts = {};
  if (year) parts.year = Number(year);
  if (quarter) parts.quarter = Number(quarter);
  if (ordinal) parts.quarter = ORDINALS.indexOf(ordinal.toLowerCase()) + 1;
  if (month) parts.month = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
  if (day) parts.day = Number(day);
  if (weekday) parts.weekday = WEEKDAYS.findIndex((name) => name.startsWith(weekday));
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  if (hour) parts.minute = hours * 60 + Number(minute ?? 0);
  if (groups.noon || groups.midnight) parts.minute = groups.noon ? 720 : 0;
  return parts;
}

/** The dates and times as written. They are matched to labels part by part, so none is resolved against a clock. */
export function findDates(text: string): DateMention[] {
  const taken = new Uint8Array(text.length);
  const dates: DateMention[] = [];
  for (const pattern of PATTERNS) {
    for (const match of text.matchAll(pattern)) {
      const span = spanOf(match);
      if (taken.subarray(span.start, span.end).includes(1)) continue;
      if (/^\d{4}$/.test(match[0]) && isAmount(text, span)) continue;
      taken.fill(1, span.start, span.end);
      dates.push({ ...span, parts: partsOf(match.groups ?? {}) });
    }
  }
  return dates.sort((a, b) => a.start - b.start);
}

/** The parts of a label that is wholly a date, with those that follow from them. */
export function readDate(label: string): DateParts | undefined {
  const iso = ISO.exec(label);
  const parts = iso
    ? partsOf({ year: iso[1], month: iso[2], day: iso[3], hour: iso[4], minute: iso[5] })
    : spelt(label);
  if (parts?.month) parts.quarter = Math.ceil(parts.month / 3);
  if (parts?.year && parts.month && parts.day) {
    parts.weekday = new Date(Date.UTC(parts.year, parts.month - 1, parts.day)).getUTCDay();
  }
  return parts;
}

function spelt(label: string): DateParts | undefined {
  if (label.length > 30) return undefined;
  const dates = findDates(label);
  const rest = dates.reduce((left, date) => left - (date.end - date.start), label.length);
  const parts: DateParts = Object.assign({}, ...dates.map((date) => date.parts));
  return rest < dates.length && Object.keys(parts).length > 0 ? parts : undefined;
}

/** A number that sorts dates of one shape in time order. */
export function timeOrder({ year = 0, quarter = 0, month, day, weekday = 1, minute = 0 }: DateParts): number {
  return ((year * 13 + (month ?? quarter * 3)) * 32 + (day ?? (weekday + 6) % 7)) * 1500 + minute;
}
