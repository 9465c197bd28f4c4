import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";

const MIDNIGHT = "0000-00-00T00:00:00.000";
const DAY_MS = 86_400_000;

const offsets = new LRUCache<string, number>({ max: 20_000 });

/** In minutes. Asking the zone is slow, so it is asked once a day, and again only on a day when the clocks change. */
function offsetAt(time: number, zone: string): number {
  const exact = (at: number) => DateTime.fromMillis(at, { zone }).offset;
  const day = Math.floor(time / DAY_MS);
  const [before = 0, after] = [day, day + 1].map((edge) => {
    const key = `${zone} ${edge}`;
    if (!offsets.has(key)) offsets.set(key, exact(edge * DAY_MS));
    return offsets.get(key);
  });
  return before === after ? before : exact(time);
}

/** A record's date on the clocks of a zone, as text that sorts. A time with no offset is in that zone already. */
export function timeOf(date: string, zone: string): string {
  if (!/T.*[Z+-]/.test(date)) return (date + MIDNIGHT.slice(date.length)).slice(0, MIDNIGHT.length);
  const time = Date.parse(date);
  return new Date(time + offsetAt(time, zone) * 60_000).toISOString().slice(0, -1);
}

export const dayOf = (date: string, zone: string): string => timeOf(date, zone).slice(0, 10);

export const dayAfter = (day: string, days: number): string =>
  DateTime.fromISO(day, { zone: "utc" }).plus({ days }).toISODate() ?? day;

/** Today and the days before it, `days` in all. Both ends are included. */
export function pastDays(days: number, now: Date, zone: string): { from: string; to: string } {
  const to = dayOf(now.toISOString(), zone);
  return { from: dayAfter(to, 1 - days), to };
}
