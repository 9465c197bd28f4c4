import { DateTime } from "luxon";
import type { Period } from "../../state/workflow.js";

const DAY = "d MMMM y";
const MONTH = "MMMM y";
const WHOLE_UNITS = [
  ["day", `'on' ${DAY}`],
  ["month", `'in' ${MONTH}`],
  ["quarter", "'in Q'q y"],
  ["year", "'in' y"],
] as const;

const read = (text: string): DateTime => DateTime.fromISO(text.replace(" ", "T"), { zone: "utc", locale: "en" });
const hasTime = (text: string): boolean => text.length > 10;
const clock = (text: string): string => read(text).toFormat(read(text).second ? "HH:mm:ss" : "HH:mm");
const say = (text: string): string => `${hasTime(text) ? `${clock(text)} on ` : ""}${read(text).toFormat(DAY)}`;

/** The period in words that follow a noun: "in March 2024", "from 2 to 6 June 2025", "since 1 May 2024". */
export function describePeriod({ from, to }: Period): string {
  if (!to) return from ? `since ${say(from)}` : "at any time";
  if (!from) return `${hasTime(to) ? "before" : "up to"} ${say(to)}`;
  const [first, last] = [read(from), read(to)];
  if (hasTime(from) || hasTime(to)) {
    const oneDay = hasTime(from) && hasTime(to) && first.hasSame(last, "day");
    return `from ${oneDay ? clock(from) : say(from)} to ${say(to)}`;
  }
  const after = last.plus({ days: 1 });
  const whole = (unit: (typeof WHOLE_UNITS)[number][0]) => [first, after].every((day) => day.equals(day.startOf(unit)));
  const one = WHOLE_UNITS.find(([unit, format]) => first.toFormat(format) === last.toFormat(format) && whole(unit));
  if (one) return first.toFormat(one[1]);
  if (whole("year")) return `from ${first.year} to ${last.year}`;
  const format = whole("month") ? MONTH : DAY;
  const shared = first.hasSame(last, "month") ? " MMMM y" : first.hasSame(last, "year") ? " y" : "";
  return `from ${first.toFormat(format.replace(shared, ""))} to ${last.toFormat(format)}`;
}
