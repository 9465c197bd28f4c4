import { blanked } from "../../../../services/text/spans.js";
import { WEEKDAYS } from "../../../../services/time/calendar.js";
import { DAY_PARTS } from "../../../../services/time/clock.js";
import { findHours } from "../../../../services/time/hours.js";
import { findNeighbouringPeriod } from "../../../../services/time/neighbouring-period.js";
import { type FoundPeriod, findPeriods } from "../../../../services/time/periods.js";
import { COUNT_WORDS, readCount } from "../../../../services/units/counts.js";
import { dateOf, floorTo, timeOf, wallClock, wallOf } from "../../../../services/weather/clock.js";
import { lastDay } from "../../../../services/weather/history.js";
import { DAY, HOUR } from "../../../../services/weather/series-reply.js";
import type { Hours, Period, ReadContext } from "../../../../state/workflow.js";
import { windowOf } from "../input.js";
import type { Meaning } from "./words.js";

interface When {
  period?: { from: string; to: string };
  hours?: Hours;
  /** The hours are working hours, which leave out weekends. */
  working?: boolean;
  /** The times count from this moment, so they are not on a far place's clock. */
  fromNow?: boolean;
  problem?: string;
  /** The question, with blanks for these words. */
  rest: string;
}

/** Wall-clock times, of which `to` is excluded. */
type Window = { from: number; to: number };
type Clock = { now: number; today: number; tense: Meaning["tense"] };

const weekdayOf = (day: number): number => (new Date(day).getUTCDay() + 6) % 7;
const days = (from: number, count = 1): Window => ({ from, to: from + count * DAY });
const onOrAfter = (day: number, name = ""): number => day + ((WEEKDAYS.indexOf(name) - weekdayOf(day) + 7) % 7) * DAY;

const WEEKDAY = `(${WEEKDAYS.join("|")})`;
const COUNT = String.raw`(\d{1,3}|${COUNT_WORDS})`;

/** What questions on tables never say, or mean of the past alone. */
const PHRASES: [RegExp, (match: string[], clock: Clock) => Window][] = [
  [
    new RegExp(String.raw`\b(?:from |between )?${WEEKDAY}(?: (?:to|and|through|until) ${WEEKDAY})?\b`, "i"),
    ([, first, last], { today, tense }) => {
      const from = onOrAfter(tense === "past" ? today - 7 * DAY : today, first);
      return { from, to: onOrAfter(from, last ?? first) + DAY };
    },
  ],
  [
    new RegExp(String.raw`\b(?:until|till|through) ${WEEKDAY}\b`, "i"),
    ([, last], { today }) => ({ from: today, to: onOrAfter(today, last) + DAY }),
  ],
  [
    /\bthe weekend\b/i,
    (_, { today, tense }) => days(onOrAfter(today - (tense === "past" ? 7 : 1) * DAY, "saturday"), 2),
  ],
  [/\bthe (?:week(?: ahead)?|(?:next few|coming) days)\b/i, (_, { today }) => days(today, 7)],
  [
    new RegExp(String.raw`\bin ${COUNT} days\b`, "i"),
    ([, count = ""], { today }) => days(today + readCount(count) * DAY),
  ],
  [new RegExp(String.raw`\b${COUNT}[- ]day\b`, "i"), ([, count = ""], { today }) => days(today, readCount(count))],
  [
    /\b(?:(?:right |just )?now|current(?:ly)?|latest(?= weather\b(?! forecast))|at the moment|at present)\b/i,
    (_, { now }) => ({ from: floorTo(now, HOUR), to: floorTo(now, HOUR) + HOUR }),
  ],
];

/** Tables end today, so their periods look back. The weather's also look ahead. */
function lookingAhead({ value, grain, yearless }: FoundPeriod, words: string, { today, tense }: Clock): Window {
  const window = windowOf({ from: value.from ?? dateOf(today), to: value.to ?? dateOf(today) });
  if (tense === "past") return window;
  if (grain === "week" && /\bthis\b/i.test(words))
    return { from: tense ? today : window.from, to: window.from + 7 * DAY };
  const yearOn = (time: number) => new Date(time).setUTCFullYear(new Date(time).getUTCFullYear() + 1);
  const isNear = grain !== "month" && yearOn(window.from) <= lastDay(today);
  const moves = yearless && window.to <= today && (tense === "future" || isNear);
  return moves ? { from: yearOn(window.from), to: yearOn(window.to) } : window;
}

/** Undefined when the words name periods that are not one stretch of time. A follow-up has an `earlier` period. */
export function readWhen(
  question: string,
  tense: Meaning["tense"],
  context: ReadContext,
  earlier?: Period,
): When | undefined {
  const now = wallClock(context.timeZone)(context.now.getTime());
  const clock = { now, today: floorTo(now, DAY), tense };
  let rest = question;
  const take = (start: number, end: number) => {
    const words = rest.slice(start, end);
    rest = blanked(rest, { start, end });
    return words;
  };
  const neighbour = findNeighbouringPeriod(question, earlier);
  if (neighbour && "doubt" in neighbour) {
    const { message, span = { start: 0, end: 0 } } = neighbour.doubt;
    take(span.start, span.end);
    return { problem: message, rest };
  }
  if (neighbour) take(neighbour.start, neighbour.end);
  const found = findPeriods(rest, context);
  const ranges = findHours(question);
  const windows = found.map((period) => lookingAhead(period, take(period.start, period.end), clock));
  if (neighbour) windows.push(windowOf(neighbour.value));
  for (const { start, end } of ranges) take(start, end);
  const part = /\b(?:morning|afternoon|evening|night)\b/i.exec(rest);
  const [from, to] = DAY_PARTS[part ? take(part.index, part.index + part[0].length).toLowerCase() : ""] ?? [];
  const time = (minutes = 0) => timeOf(minutes * 60_000).slice(11);
  const [hours, more] = [...ranges.map(({ value }) => value), ...(part ? [{ from: time(from), to: time(to) }] : [])];
  // The longer of two phrases that share a weekday goes first.
  for (const [pattern, read] of PHRASES.toReversed()) {
    const match = pattern.exec(rest);
    if (!match) continue;
    take(match.index, match.index + match[0].length);
    windows.push(
      read(
        match.map((text) => text?.toLowerCase()),
        clock,
      ),
    );
  }

  const problem = found.find((period) => period.problem)?.problem;
  if (problem) return { problem, rest };
  windows.sort((a, b) => a.from - b.from);
  const apart = windows.some((window, index) => window.from !== (windows[index - 1]?.to ?? window.from));
  const open = found.some(({ value }) => !value.from && wallOf(value.to ?? "") < clock.today);
  if (more || apart || open || windows.some((window) => !(window.from < window.to))) return undefined;
  const [first, last] = [windows[0]?.from, windows.at(-1)?.to];
  if (first === undefined || last === undefined) return { hours, rest };
  const named = ranges.map(({ start, end }) => question.slice(start, end)).join();
  const working = last - first > DAY && /^(?!out).*(?:work|working|office|business) hours/i.test(named);
  if (first % DAY === 0 && last % DAY === 0)
    return { period: { from: dateOf(first), to: dateOf(last - DAY) }, hours, working, rest };
  const fromNow =
    found.length === 0 || (found[0] && /hour|min|\d ?h/i.test(question.slice(found[0].start, found[0].end)));
  return { period: { from: timeOf(first), to: timeOf(last) }, hours, fromNow, rest };
}
