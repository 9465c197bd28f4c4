import { DateTime } from "luxon";
import type { Found } from "../../state/workflow.js";
import { inFull, lasting, type Moment, type Span, type Term, unitAt, WEEKDAYS } from "./calendar.js";
import { CLOCK, readClock } from "./clock.js";
import { END, matchAt, sticky, UNTIL } from "./patterns.js";
import { COUNT, countOf, type Groups, grainOf, PHRASES, UNIT } from "./phrases.js";

const instant = (time: DateTime): Span => ({ from: time, to: time });

function portion({ side, count, unit }: Groups, { from, to }: Span): Span {
  const length = { [grainOf(unit)]: countOf(count) };
  const grain = countOf(count) === 1 && unit !== "week" ? grainOf(unit) : undefined;
  if (side === "first") return { from, to: DateTime.min(from.plus(length), to), grain };
  return { from: DateTime.max(to.minus(length), from), to, grain };
}

function beside({ beside, count, unit }: Groups, { from, to }: Span): Span {
  const length = { [grainOf(unit)]: countOf(count) };
  return beside === "after" ? lasting(to, length) : { from: from.minus(length), to: from };
}

/** Words before a simple phrase that pick a part of it, or the week around it. */
const PREFIXES: [RegExp, (groups: Groups, span: Span) => Span, Term["bare"]?][] = [
  [sticky("(?:the )?week of "), (_, { from }) => unitAt(from, "week")],
  [
    sticky("(?:the )?week (?:starting|beginning|commencing)(?: on)? "),
    (_, { from }) => (from.weekday === 1 ? unitAt(from, "week") : lasting(from, { weeks: 1 })),
  ],
  [sticky(`the (?:${COUNT} )?${UNIT}s? (?<beside>before|after) `), beside],
  [sticky("(?:the )?week ending(?: on)? "), (_, { to }) => ({ from: to.minus({ weeks: 1 }), to })],
  [sticky(`(?:the )?(?<side>first|last|final) (?:${COUNT} )?${UNIT}s? (?:of|in) `), portion],
  [sticky("(?:the )?(?:start|beginning) of "), (_, { from }) => instant(from), "edge"],
  [sticky("(?:the )?end of "), (_, { to }) => instant(to), "edge"],
];
const CURRENT_UNIT = sticky(`(?:the )?${UNIT}${END}(?! \\d| of| before)`);
const TIME_BEFORE = sticky(`(?<clock>${CLOCK}),? (?:on )?`);
const TIME_AFTER = sticky(`(?:T|,? (?:at )?)(?<clock>${CLOCK})${END}`);

const TOO_PRECISE = sticky(
  String.raw`(?:T|,? (?:at )?)\d\d?:\d\d(?:(?::\d\d(?:\.\d+)?)?(?:Z|\+\d\d:?\d\d| UTC| GMT)|:(?!00)\d\d|(?<=T\d\d:\d\d):\d\d-\d\d:\d\d)${END}`,
);

const lowered = (groups: Groups = {}): Groups =>
  Object.fromEntries(Object.entries(groups).map(([name, text]) => [name, text?.toLowerCase()]));

function simpleTerm(text: string, start: number, moment: Moment): Found<Term> | undefined {
  let longest: Found<Term> | undefined;
  for (const { pattern, read } of PHRASES) {
    const match = matchAt(pattern, text, start);
    const end = start + (match?.[0].length ?? 0);
    const value = match && end > (longest?.end ?? start) ? read(lowered(match.groups), moment) : undefined;
    if (value) longest = { value, start, end };
  }
  return longest;
}

function prefixedTerm(text: string, start: number, moment: Moment): Found<Term> | undefined {
  for (const [pattern, pick, bare] of PREFIXES) {
    const match = matchAt(pattern, text, start);
    if (!match) continue;
    const at = start + match[0].length;
    const current = bare && matchAt(CURRENT_UNIT, text, at);
    const inner: Omit<Found<Term>, "start"> | undefined = current
      ? { value: { span: unitAt(moment.today, grainOf(lowered(current.groups).unit)) }, end: at + current[0].length }
      : simpleTerm(text, at, moment);
    if (!inner || inner.value.bare === "day" || inner.value.bare === "edge") continue;
    // "The week of March" names no week, and "the last day in March that ..." asks for a date.
    if (/^(the\s+)?week/i.test(match[0]) && inner.value.parts && inner.value.parts.day === undefined) continue;
    if (match.groups?.side && !match.groups.count && /in\s+$/i.test(match[0])) continue;
    const adjust = (span: Span) => pick(lowered(match.groups), inFull(span));
    return { value: { ...inner.value, since: undefined, bare, adjust }, start, end: inner.end };
  }
  return undefined;
}

/** In "8:00 to 18:00 Monday to Friday", the time is no one day's. */
const DAYS_OF_WEEK = sticky(`(?:${WEEKDAYS.join("|")})${UNTIL}(?:${WEEKDAYS.join("|")})`);

function atTime(term: Term, clock = ""): Term | undefined {
  const isDay = term.problem || term.parts?.day !== undefined || term.span?.grain === "day";
  if (!isDay || term.adjust || term.bare === "day") return undefined;
  const minutes = readClock(clock);
  if (minutes === undefined) return { problem: "has a time that no clock shows. Write it as in 14:30." };
  const adjust = ({ from }: Span) => instant(lasting(from, { minutes }).to);
  return { ...term, since: undefined, timed: true, adjust };
}

/** The ways to read a time that begins at `start`, the longest first. */
export function termsAt(text: string, start: number, moment: Moment): Found<Term>[] {
  const before = matchAt(TIME_BEFORE, text, start);
  if (before) {
    if (matchAt(DAYS_OF_WEEK, text, start + before[0].length)) return [];
    const day = simpleTerm(text, start + before[0].length, moment);
    const value = day && atTime(day.value, before.groups?.clock);
    return value ? [{ value: { ...value, bare: "clock" }, start, end: day.end }] : [];
  }
  const term = prefixedTerm(text, start, moment) ?? simpleTerm(text, start, moment);
  if (!term) return [];
  const precise = matchAt(TOO_PRECISE, text, term.end);
  if (precise) {
    const problem = "has seconds or a zone. Give the local time to the minute, as in 14:30.";
    return [{ value: { problem }, start, end: term.end + precise[0].length }];
  }
  const after = matchAt(TIME_AFTER, text, term.end);
  const value = after && atTime(term.value, after.groups?.clock);
  const timed = value ? [{ value, start, end: term.end + after[0].length }] : [];
  return /^T\d/i.test(text.slice(term.end, term.end + 2)) ? timed : [...timed, term];
}
