import { DateTime, Info } from "luxon";
import { DAY } from "./series-reply.js";

/** An instant's wall-clock time, held as UTC. The zone is consulted once a day, except on a day when it changes. */
export function wallClock(timeZone: string): (instant: number) => number {
  const zone = Info.normalizeZone(timeZone);
  const offsets = new Map<number, number>();
  const atStartOf = (day: number) => {
    if (!offsets.has(day)) offsets.set(day, zone.offset(day * DAY));
    return offsets.get(day) ?? 0;
  };
  return (instant) => {
    const day = Math.floor(instant / DAY);
    return instant + 60_000 * (atStartOf(day) === atStartOf(day + 1) ? atStartOf(day) : zone.offset(instant));
  };
}

export const instantOf = (wall: number, timeZone: string): number =>
  DateTime.fromMillis(wall, { zone: "utc" }).setZone(timeZone, { keepLocalTime: true }).toMillis();

export const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const timeOf = (time: number): string => new Date(time).toISOString().slice(0, 16);

/** Local ISO text, a date or a time, as a wall-clock time. */
export const wallOf = (text: string): number => Date.parse(text.length > 10 ? `${text.replace(" ", "T")}Z` : text);

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
