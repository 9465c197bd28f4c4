import { DateTime } from "luxon";
import { offsetAt } from "../time/offsets.js";

const MIDNIGHT = "0000-00-00T00:00:00.000";

/** A record's date on the clocks of a zone, as text that sorts. A time with no offset is in that zone already. */
export function timeOf(date: string, zone: string): string {
  if (!/T.*[Z+-]/.test(date)) return (date + MIDNIGHT.slice(date.length)).slice(0, MIDNIGHT.length);
  const time = Date.parse(date);
  return new Date(time + offsetAt(time, zone)).toISOString().slice(0, -1);
}

export const dayOf = (date: string, zone: string): string => timeOf(date, zone).slice(0, 10);

export const dayAfter = (day: string, days: number): string =>
  DateTime.fromISO(day, { zone: "utc" }).plus({ days }).toISODate() ?? day;

/** Today and the days before it, `days` in all. Both ends are included. */
export function pastDays(days: number, now: Date, zone: string): { from: string; to: string } {
  const to = dayOf(now.toISOString(), zone);
  return { from: dayAfter(to, 1 - days), to };
}
