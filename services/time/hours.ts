import type { Found, Hours } from "../../state/workflow.js";
import { CLOCK, DAY_PARTS, lengthAt, MINUTES_A_DAY, readClock } from "./clock.js";
import { END, START, sticky, UNTIL } from "./patterns.js";
import { findPeriods } from "./periods.js";

type Minutes = [from: number | undefined, to: number | undefined];

const NOON = 720;
const WORKING_HOURS: Minutes = [540, 1020];
const DAYTIME: Minutes = [360, 1080];
const HOUR = String.raw`(?:${CLOCK}|\d\d?)`;
const AFTER = "after|from|later than";
const BEFORE = "before|until|till|up to|earlier than";
const hasHalf = (clock: string): boolean => /[ap]\.?m|noon|mid/i.test(clock);

/** With nothing to go by, "5:30" and "3 o'clock" are as likely to be in the afternoon. */
const plainly = (clock: string) => (/^[1-6]\D/.test(clock) && !hasHalf(clock) ? undefined : readClock(clock));

/** An end without am or pm takes the reading that makes the range shortest: "9-5pm" starts in the morning. */
function between(first: string, last: string): Minutes {
  const [from, to] = [readClock(first), readClock(last)];
  if (from === undefined || to === undefined || !/\D/.test(first + last)) return [undefined, undefined];
  const open = (clock: string, minutes: number) => !hasHalf(clock) && !clock.startsWith("0") && minutes < 780;
  const apart = (to - from + 2 * MINUTES_A_DAY) % NOON || NOON;
  if (open(first, from) && hasHalf(last)) return [to - apart + MINUTES_A_DAY, to];
  if (open(last, to) && (hasHalf(first) || (open(first, from) && to < from))) return [from, from + apart];
  return [from, to];
}

const PHRASES: [string, (first: string, second: string) => Minutes][] = [
  [
    String.raw`(?<=(?:working|work|office|business) hours,? \(?)(?:of |from |between )?(\d\d?)(?: and |${UNTIL})(\d\d?)(?: ?h)?(?![:.]\d|(?:st|nd|rd|th)| ?[ap]\.?m)`,
    (first, last) => between(`${first}:00`, `${last}:00`),
  ],
  [`between (?:the hours of )?(${HOUR}) and (${HOUR})`, between],
  [`(?:from |during |between )?(${HOUR})${UNTIL}(${HOUR})`, between],
  [`(?:${AFTER}) (${CLOCK}),? (?:and |but |or )?(?:${BEFORE}) (${CLOCK})`, between],
  [`(?:${AFTER}) (${CLOCK})(?: onwards?)?(?!${UNTIL}\\d)`, (clock) => [plainly(clock) || undefined, MINUTES_A_DAY]],
  [`(?:${BEFORE}) (${CLOCK})`, (clock) => [0, plainly(clock)]],
  [
    `at (${CLOCK})`,
    (clock) => {
      const minutes = plainly(clock);
      return [minutes, (minutes ?? 0) + lengthAt(minutes ?? 0)];
    },
  ],
  [
    String.raw`(?:(?:in|during) the |at |during |by (?=night)|over|\b(?<=day |\0 ))(morning|afternoon|evening|night)(?:s|-?time| hours)?`,
    (part) => DAY_PARTS[part.toLowerCase()] ?? [undefined, undefined],
  ],
  ["night-?time", () => DAY_PARTS.night ?? [undefined, undefined]],
  ["(?:(?:in|during) (?:the )?)?daytime|during the day", () => DAYTIME],
  [
    "(?:(outside(?: of)?|out of) |during |in |within )?(?:the )?(?:working|work|office|business) hours",
    (outside) => (outside ? [WORKING_HOURS[1], WORKING_HOURS[0]] : WORKING_HOURS),
  ],
];
const PATTERNS = PHRASES.map(([source, read]) => ({
  read,
  pattern: new RegExp(sticky(`${START}(?:${source})${END}`), "giu"),
}));

const write = (minutes: number): string =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");

/** Every range of times of day in the text, in order. None overlaps another, or a period. */
export function findHours(text: string): Found<Hours>[] {
  if (!PATTERNS.some(({ pattern }) => text.search(pattern) >= 0)) return [];
  let rest = text;
  const blank = (start: number, end: number) => {
    rest = rest.slice(0, start) + "\0".repeat(end - start) + rest.slice(end);
  };
  // Where a period's words lie does not depend on the date.
  for (const { start, end } of findPeriods(text, { now: new Date(0), timeZone: "utc" })) blank(start, end);
  const found: Found<Hours>[] = [];
  for (const { pattern, read } of PATTERNS) {
    for (const { 0: words, 1: first = "", 2: second = "", index: start } of rest.matchAll(pattern)) {
      const [from, to] = read(first, second);
      if (
        from === undefined ||
        to === undefined ||
        (from % MINUTES_A_DAY === to % MINUTES_A_DAY && to - from !== MINUTES_A_DAY)
      )
        continue;
      const value = { from: write(from % MINUTES_A_DAY), to: write(to % MINUTES_A_DAY || MINUTES_A_DAY) };
      found.push({ value, start, end: start + words.length });
      blank(start, start + words.length);
    }
  }
  return found.sort((a, b) => a.start - b.start);
}
