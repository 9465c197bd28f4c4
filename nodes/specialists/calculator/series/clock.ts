import { Info } from "luxon";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const WEEK = 7 * DAY;
const FIRST_MONDAY = 4 * DAY;

/** Each grain's length by the clock. A month's stands for all of theirs. */
export const GRAINS = { hour: HOUR, day: DAY, week: WEEK, month: 30 * DAY };
export type Grain = keyof typeof GRAINS;
export const GRAIN_NAMES = ["hour", "day", "week", "month"] as const;

/** Times here are wall-clock times, held as milliseconds of UTC so that every day has 24 hours. */
export const readStamp = (text: string): number => Date.parse(text.length > 10 ? `${text.replace(" ", "T")}Z` : text);

export function writeStamp(time: number, grain: Grain): string {
  return new Date(time).toISOString().slice(0, { hour: 16, day: 10, week: 10, month: 7 }[grain]);
}

export function startOf(time: number, grain: Grain): number {
  if (grain === "month") return new Date(startOf(time, "day")).setUTCDate(1);
  return Math.floor((time - FIRST_MONDAY) / GRAINS[grain]) * GRAINS[grain] + FIRST_MONDAY;
}

export const endOf = (start: number, step: number): number =>
  step === GRAINS.month ? startOf(start + 31 * DAY, "month") : start + step;

const overlap = (from: number, to: number, start: number, end: number): number =>
  Math.max(0, Math.min(to, end) - Math.max(from, start));

/** The wall-clock times that a change of the clocks repeats (1) or skips (-1). */
export interface ClockChange {
  from: number;
  to: number;
  sign: number;
}

export function clockChanges(timeZone: string, first: number, last: number): ClockChange[] {
  const zone = Info.normalizeZone(timeZone);
  const changes: ClockChange[] = [];
  let before = zone.offset(first - DAY);
  for (let week = startOf(first - DAY, "hour"); week < last + DAY; week += WEEK) {
    const after = zone.offset(week + WEEK);
    if (after === before) continue;
    let [low, high] = [week, week + WEEK];
    while (high - low > MINUTE) {
      const middle = low + Math.floor((high - low) / MINUTE / 2) * MINUTE;
      [low, high] = zone.offset(middle) === before ? [middle, high] : [low, middle];
    }
    const [from, to] = [high + Math.min(before, after) * MINUTE, high + Math.max(before, after) * MINUTE];
    changes.push({ from, to, sign: Math.sign(before - after) });
    before = after;
  }
  return changes;
}

/** The time that really passes between two readings of the clock. */
export function elapsed(from: number, to: number, changes: ClockChange[]): number {
  let length = Math.max(0, to - from);
  for (const change of changes) length += change.sign * overlap(from, to, change.from, change.to);
  return length;
}

/** "hour", "10 minutes" */
export function describeStep(step: number): string {
  const sizes = [...Object.entries(GRAINS).reverse(), ["minute", MINUTE] as const];
  const [name, size] = sizes.find(([, size]) => step % size === 0) ?? ["second", 1000];
  return step === size ? name : `${step / size} ${name}s`;
}
