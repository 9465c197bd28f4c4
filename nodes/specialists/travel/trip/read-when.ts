import { DateTime } from "luxon";
import { z } from "zod";
import { blanked, spanOf } from "../../../../services/text/spans.js";
import { WEEKDAYS } from "../../../../services/time/calendar.js";
import { findPeriods } from "../../../../services/time/periods.js";
import { COUNT_WORDS, readCount } from "../../../../services/units/counts.js";
import type { Found, ReadContext, SlotReading } from "../../../../state/workflow.js";

export const MOST_DAYS = 14;

/** `from` is the first day, and null after words such as "in March", which are kept as `roughly`. */
export const When = z.object({
  days: z.number().optional(),
  from: z.string().nullish(),
  roughly: z.string().nullish(),
});
export type When = z.infer<typeof When>;

const LENGTH = new RegExp(
  String.raw`(?<!\b(?:in|next|last|past) |[\d.])\b(\d+|${COUNT_WORDS}|a(?= \w+\b(?! trip)))[- ]?(day|week|night)s?(?:[- ]long)?\b`,
  "i",
);
const NAMED_LENGTH = /(?<!\b(?:this|next|the|last) )\b(?:(long )?weekend|week[- ]?long|day(?= trip| out))\b/i;
const COMING = new RegExp(
  String.raw`\b(?:(?:from|starting|on) )*(?:(?:(this|next|the|coming) )(weekend)|(?:(this|next|coming) )?(${WEEKDAYS.join("|")})(?!,? \d)(?: (?:to|until|through) (${WEEKDAYS.join("|")}))?|in (\d+|${COUNT_WORDS}) (week|day)s?(?:['’]? time)?)\b`,
  "i",
);
const STARTING = /\b(?:starting|beginning|leaving|departing)(?: on| from)?\b/i;

const dayOf = (text: string) => DateTime.fromISO(text.slice(0, 10), { zone: "utc" });
export const daysOn = (from: string, days: number): string => dayOf(from).plus({ days }).toISODate() ?? from;

function readLength(text: string): Found<number> | undefined {
  const counted = LENGTH.exec(text);
  if (counted) {
    const [, count = "", unit = ""] = counted.map((part) => part.toLowerCase());
    const amount = count === "a" ? 1 : readCount(count);
    return { value: unit === "week" ? 7 * amount : unit === "night" ? amount + 1 : amount, ...spanOf(counted) };
  }
  const named = NAMED_LENGTH.exec(text);
  const words = named?.[0].toLowerCase();
  return named
    ? { value: named[1] ? 3 : words === "weekend" ? 2 : words === "day" ? 1 : 7, ...spanOf(named) }
    : undefined;
}

/** `exact` dates give both ends, so that a number of days beside them must agree. */
function readDates(text: string, context: ReadContext): SlotReading<When & { exact?: boolean }> {
  const today = dayOf(DateTime.fromJSDate(context.now, { zone: context.timeZone }).toISODate() ?? "");
  const coming = COMING.exec(text);
  if (coming) {
    const [, which, weekend, whichDay, weekday = "saturday", lastDay, count, unit] = coming.map((part) =>
      part?.toLowerCase(),
    );
    const untilDay = WEEKDAYS.indexOf(weekday) + 1 - today.weekday;
    const ahead = (which ?? whichDay) === "next" ? untilDay + 7 : weekend ? Math.max(0, untilDay) : (untilDay + 7) % 7;
    const from = today.plus({ days: count ? readCount(count) * (unit === "week" ? 7 : 1) : ahead }).toISODate();
    const days = lastDay && ((WEEKDAYS.indexOf(lastDay) - WEEKDAYS.indexOf(weekday) + 7) % 7) + 1;
    if (days) return { value: { from, days, exact: true }, ...spanOf(coming) };
    return { value: { from, ...(weekend && { days: ahead === 0 && untilDay < 0 ? 1 : 2 }) }, ...spanOf(coming) };
  }
  const starting = STARTING.exec(text);
  const [found] = findPeriods(starting ? blanked(text, spanOf(starting)) : text, context);
  if (!found) return undefined;
  const span = { start: found.start, end: found.end };
  if (found.problem) return { doubt: { message: found.problem, span } };
  const words = text.slice(span.start, span.end);
  const { from, to } = found.value;
  if (!from || (found.grain && found.grain !== "day" && found.grain !== "week"))
    return { value: { from: null, roughly: words }, ...span };
  // Periods look back, as tables do. A trip lies ahead.
  const open = !to || (/^(from|since|after)\b/i.test(words) && !found.ends && to === today.toISODate());
  const years = found.yearless && dayOf(open ? from : to) < today ? 1 : 0;
  const first = dayOf(from).plus({ years });
  if (found.grain === "week" && /\bthis\b/i.test(words)) return { value: { from: today.toISODate() }, ...span };
  const days = open ? 1 : dayOf(to).plus({ years }).diff(first, "days").days + 1;
  const length = days > 1 && found.grain !== "week" ? { days, exact: true } : {};
  return { value: { from: first.toISODate(), ...length }, ...span };
}

export function readWhen(text: string, context: ReadContext): SlotReading<When> {
  const length = readLength(text);
  const dates = readDates(length ? blanked(text, length) : text, context);
  if (dates && "doubt" in dates) return dates;
  const [first, second] = [length, dates].flatMap((found) => (found ? { start: found.start, end: found.end } : []));
  if (!first) return undefined;
  const { exact, ...dated } = dates?.value ?? {};
  const days = length?.value ?? dated.days;
  if (exact && days !== dated.days)
    return {
      doubt: { message: `Those dates are ${dated.days} days, not ${days}. How many days is the trip?`, span: first },
    };
  if (days !== undefined && (days < 1 || days > MOST_DAYS))
    return { doubt: { message: `I plan trips of 1 to ${MOST_DAYS} days. How long is this one?`, span: first } };
  return { value: { ...dated, ...(days && { days }) }, ...first, also: second && [second] };
}
