import { DateTime } from "luxon";
import { COUNT_WORDS, readCount } from "../units/counts.js";
import { type Grain, lasting, MONTHS, type Moment, type Parts, type Term, unitAt, WEEKDAYS } from "./calendar.js";
import { DAY_PARTS, MINUTES_A_DAY } from "./clock.js";
import { END, sticky } from "./patterns.js";

export type Groups = Record<string, string | undefined>;
type Reader = (groups: Groups, moment: Moment) => Term | undefined;

const GRAINS: Grain[] = ["year", "quarter", "month", "week", "day"];
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const STEPS: Record<string, number> = { this: 0, current: 0, next: 1, coming: 1, last: -1, previous: -1, prior: -1 };

export const COUNT = String.raw`(?<count>\d{1,3}(?:,\d{3})+|\d+|${COUNT_WORDS})`;
export const UNIT = `(?<unit>${GRAINS.join("|")})`;
const WHICH = `(?<which>${Object.keys(STEPS).join("|")})`;
const MONTH = String.raw`(?<month>${MONTHS.join("|")}|(?:sept|${MONTHS.map((name) => name.slice(0, 3)).join("|")})(?:\.(?= \d))?)`;
const WEEKDAY = `(?<weekday>${WEEKDAYS.join("|")})`;
/** The Friday of "Monday to Friday, 5 March" is not that date's. */
const ON_WEEKDAY = `(?:(?<!(?:day|mon)(?: to |\\s*[-–]\\s*))(?<weekday>${WEEKDAYS.join("|")}|mon|tues?|wed|thu(?:rs)?|fri|sat|sun),? )?`;
const DAY = String.raw`(?<day>\d\d?(?:st|nd|rd|th)?|(?<=the )(?:${ORDINALS.join("|")}))(?!\s*[ap]\.?m\b)`;
const NOT_A_RANK = String.raw`(?<!\b(?:top|bottom|best|worst|first|last|than|above|below|over|under|least|most) )`;
const FULL_YEAR = String.raw`(?<year>(?:19|20)\d\d|2100)`;
const YEAR = String.raw`(?<year>(?:1[6-9]|2[01])\d\d|['’]\d\d|(?:this|last|next) year)`;
const OF_YEAR = String.raw`(?:(?:,\s*| of | in | |[-/])${YEAR})?`;

export const grainOf = (unit = ""): Grain => GRAINS.find((grain) => grain === unit) ?? "day";
export const countOf = (count?: string): number => (count === undefined ? 1 : readCount(count));
const stepOf = (which = ""): number => STEPS[which] ?? 0;
const ordinal = (text: string): number => ORDINALS.indexOf(text) + 1 || Number.parseInt(text, 10);
const numberIn = (names: string[], text: string): number =>
  /^\d/.test(text) ? Number(text) : names.findIndex((name) => name.startsWith(text.slice(0, 3))) + 1;

function yearOf(text: string, today: DateTime): number {
  const digits = /\d+/.exec(text)?.[0];
  if (digits === undefined) return today.year + stepOf(text.split(/\s/)[0]);
  if (digits.length > 2) return Number(digits);
  return Number(digits) + (2000 + Number(digits) > today.year + 20 ? 1900 : 2000);
}

function partsOf({ year, month, day, weekday, quarter, half }: Groups, { today }: Moment): Parts {
  const [part, months] = quarter ? [quarter, 3] : [half, 6];
  return {
    ...(year && { year: yearOf(year, today) }),
    ...(month && { month: numberIn(MONTHS, month) }),
    ...(part && { month: (ordinal(part) - 1) * months + 1, months }),
    ...(day && { day: ordinal(day) }),
    ...(weekday && { weekday: numberIn(WEEKDAYS, weekday) }),
  };
}

const written: Reader = (groups, moment) => ({ parts: partsOf(groups, moment) });

/** With dots the day comes first everywhere. With other marks only a number above twelve settles the order. */
const numeric: Reader = ({ first = "", second = "", mark, ...groups }, moment) => {
  const [day, month] = Number(second) > 12 && mark !== "." ? [second, first] : [first, second];
  const names = [MONTHS[Number(second) - 1], MONTHS[Number(first) - 1]];
  if (mark === "." || names.includes(undefined) || names[0] === names[1]) {
    return written({ ...groups, day, month }, moment);
  }
  const year = yearOf(groups.year ?? "", moment.today);
  const say = (a: string, b: string) => DateTime.utc(year, Number(b), Number(a), { locale: "en" }).toFormat("d MMMM y");
  return { problem: `can be ${say(first, second)} or ${say(second, first)}. Write the month as a word.` };
};

const daysAway =
  (days: number): Reader =>
  (_, { today }) => ({ span: unitAt(today.plus({ days }), "day") });

const calendarUnit: Reader = ({ which, unit }, { today }) => {
  const grain = grainOf(unit);
  const span = unitAt(today.plus({ [grain]: stepOf(which) }), grain);
  return { span: stepOf(which) === 0 ? { ...span, to: today.plus({ days: 1 }) } : span };
};

const rolling: Reader = ({ which, count, unit, whole }, { today, clock }) => {
  const [grain, size] = unit === "fortnight" ? [grainOf("week"), 2 * countOf(count)] : [grainOf(unit), countOf(count)];
  const sign = stepOf(which) > 0 ? 1 : -1;
  if (unit === "hour" || unit === "minute") {
    const [near, far] = [clock(0), clock(-sign * size * (unit === "hour" ? 60 : 1))];
    if (!near || !far) return { problem: "has an end in the hour that the clocks repeat. Give the dates and times." };
    return { span: sign > 0 ? { from: near, to: far } : { from: far, to: near } };
  }
  const length = { [grain]: size };
  const { from, to } = unitAt(today, whole || grain === "quarter" ? grain : "day");
  if (whole || grain === "quarter")
    return { span: sign > 0 ? lasting(to, length) : { from: from.minus(length), to: from } };
  return { span: sign > 0 ? lasting(from, length) : { from: today.minus(length).plus({ days: 1 }), to } };
};

const ago: Reader = ({ count, unit }, { today }) => {
  const since = today.minus({ [grainOf(unit)]: countOf(count) });
  return { span: unitAt(since, grainOf(unit)), since };
};

const weekdayNear: Reader = ({ which, weekday = "", week }, { today }) => {
  const ahead = numberIn(WEEKDAYS, weekday) - today.weekday;
  const step = which === undefined ? -Number(ahead > 0) : stepOf(which);
  const inThisWeek = which !== undefined && !week && Math.sign(ahead) === step;
  const span = unitAt(today.plus({ days: ahead + (inThisWeek ? 0 : 7 * step) }), "day");
  return { span, bare: which === undefined ? "edge" : undefined };
};

const monthNear: Reader = ({ which, month = "" }, { today }) => {
  const number = numberIn(MONTHS, month);
  const inThisYear = Math.sign(number - today.month) === stepOf(which);
  return { parts: { year: today.year + (inThisYear ? 0 : stepOf(which)), month: number } };
};

const partOfDay: Reader = ({ which, part = "night" }, { today }) => {
  const [from = 0, to = 0] = DAY_PARTS[part] ?? [];
  const start = today.plus({ days: which ? -1 : 0, minutes: from });
  return { span: lasting(start, { minutes: (to - from + MINUTES_A_DAY) % MINUTES_A_DAY }) };
};

const numberedWeek: Reader = ({ year = "", week }, { today }) => {
  const date = { weekYear: yearOf(year, today), weekNumber: Number(week) };
  return { span: unitAt(DateTime.fromObject(date, { zone: "utc", locale: "en" }), "week") };
};

const vague: Reader = () => ({ problem: "does not fix the dates. Give the first and last." });

const ROWS: [string, Reader][] = [
  [`${ON_WEEKDAY}(?:the )?${NOT_A_RANK}${DAY}(?: of | |\\. |)${MONTH}(?! (?:be|have|not)\\b)${OF_YEAR}`, written],
  [`${ON_WEEKDAY}${MONTH} (?:the )?${DAY}${OF_YEAR}`, written],
  [String.raw`(?<day>\d\d?)[-/]${MONTH}(?:[-/](?<year>\d{4}|\d\d))?`, written],
  [String.raw`${ON_WEEKDAY}(?<year>\d{4})(?<mark>[-/.])(?<month>\d\d?)\k<mark>(?<day>\d\d?)`, written],
  [String.raw`${ON_WEEKDAY}(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)\k<mark>(?<year>\d{4}|(?<!\.)\d\d)`, numeric],
  [
    `(?:the )?${NOT_A_RANK}${DAY}(?:, ${FULL_YEAR})?`,
    (groups, moment) => ({ ...written(groups, moment), bare: "day" }),
  ],
  [`${MONTH}${OF_YEAR}`, (groups, moment) => ({ ...written(groups, moment), bare: groups.year ? undefined : "month" })],
  [String.raw`${FULL_YEAR}[-/](?<month>0\d|1[0-3])(?![-/]\d\d?\b)`, written],
  [`(?<month>0?[1-9]|1[0-2])/${FULL_YEAR}`, written],
  [`(?:q|quarter )(?<quarter>[1-4])${OF_YEAR}`, written],
  [`h(?<half>[12])${OF_YEAR}`, written],
  [`${FULL_YEAR}(?: |-|)(?:q(?<quarter>[1-4])|h(?<half>[12]))`, written],
  [`(?:the )?(?<quarter>first|second|third|fourth|1st|2nd|3rd|4th)(?: |-)quarter${OF_YEAR}`, written],
  [`(?:the )?(?<half>first|second|1st|2nd) half (?:of )?(?:the year|${YEAR})`, written],
  [FULL_YEAR, (groups, moment) => ({ ...written(groups, moment), bare: "year" })],
  [
    String.raw`(?:the )?(?<year>(?:19|20)\d0)s`,
    ({ year }) => ({ parts: { year: Number(year), month: 1, months: 120 } }),
  ],
  [String.raw`week (?<week>\d\d?)(?:,| of| in)? ${YEAR}`, numberedWeek],
  [String.raw`${FULL_YEAR}-?w(?<week>\d\d)`, numberedWeek],
  ["today(?: so far)?|so far today", daysAway(0)],
  ["yesterday", daysAway(-1)],
  ["tomorrow", daysAway(1)],
  ["(?:the )?day before yesterday", daysAway(-2)],
  ["(?:the )?day after tomorrow", daysAway(2)],
  ["now|date|(?:the )?present", (_, { today }) => ({ span: unitAt(today, "day"), bare: "edge" })],
  [
    `(?:so far )?(?:the (?!last|next|coming))?${WHICH} (?:calendar )?(?<unit>year|quarter|month|week)(?: so far| to date)?`,
    calendarUnit,
  ],
  [`(?:the )?${UNIT}(?: |-)to(?: |-)date`, calendarUnit],
  [
    "(?<letter>[yqm])td",
    ({ letter = "" }, moment) => calendarUnit({ unit: GRAINS.find(([first]) => first === letter) }, moment),
  ],
  [`(?:the )?${UNIT} before last`, ({ unit }, moment) => ago({ unit, count: "2" }, moment)],
  [
    `(?:the |this )?(?<which>past|last|previous|trailing|next|coming) (?:${COUNT}(?: |-))?(?<whole>(?:full|whole|complete|calendar) )?(?<unit>minute|hour|fortnight|${GRAINS.join("|")})s?`,
    (groups, moment) => {
      const { count, text = "" } = groups;
      // "Last few days" has no length, and "the last day" is the data's own.
      return count === undefined && /s$|(?<!past)\s+day$/.test(text) ? undefined : rolling(groups, moment);
    },
  ],
  [
    String.raw`(?:the )?(?<which>past|last|next) (?<count>\d+)\s*(?<short>h|hrs?|mins?|d)`,
    ({ short = "", ...groups }, moment) =>
      rolling({ ...groups, unit: ["hour", "minute", "day"].find((unit) => unit[0] === short[0]) }, moment),
  ],
  [
    `(?:the )?(?:same (?:${GRAINS.join("|")}|period|time)|this time) (?:of |in )?(?:(?:last|the previous) (?:${GRAINS.join("|")})|a year (?:ago|earlier)|${YEAR})`,
    vague,
  ],
  [`(?:the )?(?:last|past) (?:${COUNT} )?${UNIT}s? (?:of|in) (?:the )?(?:data(?:set)?|records|file|table)`, vague],
  [`(?:the )?(?:(?:second|third|fourth|2nd|3rd|4th) week|(?:first|second|1st|2nd) half) of ${MONTH}${OF_YEAR}`, vague],
  [`(?:${COUNT}|a) ${UNIT}s? ago`, ago],
  [`(?:${WHICH} )?${WEEKDAY}`, weekdayNear],
  [`${WEEKDAY} (?:of )?${WHICH} (?<week>week)`, weekdayNear],
  [`${WHICH} ${MONTH}(?! \\d)`, monthNear],
  [
    `${WHICH} weekend`,
    ({ which }, { today }) => ({
      span: lasting(today.startOf("week").plus({ weeks: stepOf(which), days: 5 }), { days: 2 }),
    }),
  ],
  ["this (?<part>morning|afternoon|evening)|(?<which>last|yesterday) night|tonight", partOfDay],
];

/** The simple phrases for a time. Of two that match the same words, the earlier is taken. */
export const PHRASES = ROWS.map(([source, read]) => ({
  pattern: sticky(`(?<text>${source})(?:${END}|(?=T\\d\\d:))`),
  read,
}));
