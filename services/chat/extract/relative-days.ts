import { DateTime } from "luxon";
import { readCount } from "../../units/counts.js";

const DAY = 86_400_000;
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const OFFSETS: Record<string, number> = {
  "day before yesterday": -2,
  yesterday: -1,
  "last night": -1,
  today: 0,
  tonight: 0,
  "this morning": 0,
  "this afternoon": 0,
  "this evening": 0,
  tomorrow: 1,
  "day after tomorrow": 2,
};
const STEPS: Record<string, number> = { last: -1, this: 0, next: 1 };
const COUNT = `(?:\\d{1,3}|an?|${COUNTS.join("|")})`;
/** Not in a link, a file name or a longer span ("the last week of May"), and not where the date already follows. */
const RELATIVE = new RegExp(
  `(?<![\\w/.=#@\`-])(?:(?<!\\b(?:ago|from(?<=(?:day|week|month|year)s? from)) )(?:${Object.keys(OFFSETS).join("|")})` +
    `|(?<!\\b(?:the|our|my|his|her|their) )(?:last|this|next) (?:${WEEKDAYS.join("|")}|week|month|year)(?! of\\b)` +
    `|(?<!\\b(?:half|\\w+ty|or|to|hundred) )${COUNT} (?:day|week|month|year)s? ago(?! (?:today|yesterday|tomorrow)))(?:['’]s)?(?![\\w/\`-]|['’]s|\\.\\w| \\((?:week of )?\\d{4})`,
  "gi",
);
const HINT =
  /(?:yester|to)day|to(?:night|morrow)|(?:this|last|next) (?:night|morn|after|even|week|month|year|\w+day)| ago/i;

const iso = (day: number) => new Date(day * DAY).toISOString().slice(0, 10);

/** Asking for a zone's offset is slow, so it is asked once a day, except on a day when the clocks change. */
const offsets = new Map<string, number>();
function localDay(time: number, timeZone: string): number {
  const offsetAt = (at: number) => DateTime.fromMillis(at, { zone: timeZone }).offset;
  const atMidnight = (day: number) => {
    const key = `${timeZone} ${day}`;
    const offset = offsets.get(key) ?? offsetAt(day * DAY);
    offsets.set(key, offset);
    return offset;
  };
  const day = Math.floor(time / DAY);
  const offset = atMidnight(day) === atMidnight(day + 1) ? atMidnight(day) : offsetAt(time);
  return Math.floor((time + offset * 60_000) / DAY);
}

function dateOf(phrase: string, today: number): string {
  const offset = OFFSETS[phrase];
  if (offset !== undefined) return iso(today + offset);
  const [first = "", units = "", ago] = phrase.split(" ");
  const unit = units.replace(/s$/, "");
  // 1 January 1970 was a Thursday.
  const weekday = (((today + 3) % 7) + 7) % 7;
  const week = (step: number) => `week of ${iso(today - weekday + 7 * step)}`;
  const step = ago ? -(/^an?$/.test(first) ? 1 : readCount(first)) : (STEPS[first] ?? 0);
  if (unit === "day") return iso(today + step);
  if (unit === "week") return week(step);
  const date = new Date(today * DAY);
  if (unit === "year") return String(date.getUTCFullYear() + step);
  if (unit === "month") return iso(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + step) / DAY).slice(0, 7);
  const ahead = WEEKDAYS.indexOf(unit) - weekday;
  if (step < 0) return iso(today + (ahead < 0 ? ahead : ahead - 7));
  // Said on a Monday, "next Friday" is either of two days, and so is "this Monday" said on a Friday.
  const twoReadings = step > 0 ? ahead > 0 : ahead < 0;
  if (twoReadings) return `${iso(today + ahead)} or ${iso(today + ahead + 7)}`;
  return iso(today + ahead + 7 * step);
}

/** Puts the date beside each relative day, as in "yesterday (2024-03-04)", counting from `timestamp` in `timeZone`. Idempotent. */
export function withDates(text: string, timestamp: string, timeZone: string): string {
  if (!HINT.test(text)) return text;
  return text.replace(RELATIVE, (phrase) => {
    const today = localDay(Date.parse(timestamp), timeZone);
    return Number.isNaN(today) ? phrase : `${phrase} (${dateOf(phrase.toLowerCase().replace(/['’]s$/, ""), today)})`;
  });
}
