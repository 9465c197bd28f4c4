import { DateTime } from "luxon";

/** The day of a record's date in the given zone. A time with no offset is in that zone already. */
export function dayOf(date: string, zone: string): string {
  if (!/T.*[Z+-]/.test(date)) return date.slice(0, 10);
  return DateTime.fromISO(date, { zone }).toFormat("yyyy-MM-dd");
}

export const dayAfter = (day: string, days = 1): string =>
  DateTime.fromISO(day, { zone: "utc" }).plus({ days }).toFormat("yyyy-MM-dd");

/** Today and the days before it, `days` in all. Both ends are included. */
export function pastDays(days: number, now: Date, zone: string): { from: string; to: string } {
  const to = dayOf(now.toISOString(), zone);
  return { from: dayAfter(to, 1 - days), to };
}
