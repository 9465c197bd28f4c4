import type { DateTime } from "luxon";
import type { Period } from "../../state/workflow.js";
import { type Span, spanOf, type Term } from "./calendar.js";

/** A `problem` is the rest of a sentence that begins with the words as written. */
export type Resolved = { span: Span; problem?: undefined } | { problem: string };

export const isYearless = ({ parts }: Term): boolean => parts !== undefined && parts.year === undefined;

export function resolve(term: Term, today: DateTime): Resolved {
  const whole = term.parts ? spanOf(term.parts, today) : term.span;
  if (term.problem) return { problem: term.problem };
  const span = whole?.to.isValid && term.adjust ? term.adjust(whole) : whole;
  if (!whole || !span?.from.isValid || !span.to.isValid || span.from.year < 1 || span.to.year > 9999) {
    return { problem: "is not in the calendar. Check the date." };
  }
  if (span.from >= span.to && !term.timed && term.bare !== "edge")
    return { problem: "holds no time. Give a longer period." };
  if (term.parts?.weekday && term.parts.weekday !== whole.from.weekday) {
    return { problem: `names the wrong weekday: ${whole.from.toFormat("d MMMM y 'is a' cccc")}. Check the date.` };
  }
  return { span };
}

/** Gives `term` the month and year that it leaves to its neighbour, as in "5 to 9 May 2024" and "May 5-9, 2024". */
export function share(term: Term, { parts: other }: Term, yearsApart = 0): Term {
  const { parts } = term;
  if (!parts || !other || (other.month ?? other.day) === undefined) return term;
  const year = parts.year ?? (other.year === undefined ? undefined : other.year + yearsApart);
  if (term.bare !== "day") return { ...term, parts: { ...parts, year } };
  return other.day === undefined || other.month === undefined
    ? term
    : { ...term, bare: undefined, parts: { ...parts, year, month: other.month } };
}

/** Completes both ends of a range, so that "November to February" runs over the new year. */
export function shareRange(first: Term, last: Term, today: DateTime): [Term, Term] {
  const wraps = Number((first.parts?.month ?? 0) > (last.parts?.month ?? 12));
  const from = share(first, last, -wraps);
  const year = from.parts && from.bare !== "day" ? spanOf(from.parts, today).from.year : undefined;
  const to = share(last, { parts: { ...from.parts, year: Number.isNaN(year) ? undefined : year } }, wraps);
  return [from, to];
}

/** Dates where both ends fall on midnight, and times otherwise. */
export function periodOf({ from, to }: Partial<Span>): Period {
  const timed = [from, to].some((end) => end && end.toMillis() % 86_400_000 !== 0);
  const write = (time: DateTime) => time.toISO()?.slice(0, timed ? (time.second ? 19 : 16) : 10);
  return { ...(from && { from: write(from) }), ...(to && { to: write(timed ? to : to.minus({ days: 1 })) }) };
}
