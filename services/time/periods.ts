import type { Found, Period } from "../../state/workflow.js";
import { COUNT_WORDS } from "../units/counts.js";
import { type Grain, inFull, lasting, type Moment, momentOf, type Span, type Term } from "./calendar.js";
import { lengthAt } from "./clock.js";
import { END, matchAt, START, sticky, UNTIL } from "./patterns.js";
import { isYearless, periodOf, resolve, share, shareRange } from "./resolve.js";
import { isAmount, opensHours, stands } from "./standing.js";
import { termsAt } from "./terms.js";

export type FoundPeriod = Found<Period> & {
  /** Set when the words name one such unit. "This month" is one, although it ends today. */
  grain?: Grain;
  /** No year was given, so it is the latest that has begun. */
  yearless?: boolean;
  /** Why the words cannot be used, as a sentence. `value` is then empty. */
  problem?: string;
  /** For a period that runs "until" some time, that time as a period of its own. */
  until?: Period;
  /** Each end of a range as a period of its own, for "the change from X to Y". */
  ends?: [Found<Period>, Found<Period>];
};

type Bound = "within" | "since" | "after" | "until" | "before";

const AGO = `(?= (?:\\d+|${COUNT_WORDS}|a) (?:day|week|month|quarter|year)s? ago)`;
const LEADS: Record<Bound, string> = {
  since:
    "(?:ever )?since|(?:on|in) or after|(?:starting|beginning)(?: from| on| in)?|as from|no earlier than|not before",
  until: String.raw`(?:on|in) or before|(?:up )?(?:to and including|until|till)|up to|through|as (?:of|at)|no later than|not after|at least${AGO}|by(?= (?:the end|end of|\d\d?(?:st|nd|rd|th)? \p{L}|\d{4}-\d\d-|\p{L}+ \d\d?\b))`,
  after: `after|later than|(?:less than|fewer than|under)${AGO}`,
  before: `before|prior to|earlier than|(?:more than|over)${AGO}`,
  within: "in|on|during|for|within|throughout|over(?= (?:the|last|this|past) )|from|between",
};
const BOUNDS: Bound[] = ["since", "until", "after", "before", "within"];
const NOUN =
  "(?:(?:all|the whole) of )?(?:(?:the )?(?:(?:calendar )?years?|months? of|period(?: of| from| between)?) (?!of |to |before ))?";
const LEAD = sticky(`(?:${BOUNDS.map((bound) => `(?<${bound}>${LEADS[bound]})`).join("|")}) ${NOUN}`);
const JOINER = sticky(UNTIL);
const AND = sticky(" and ");
const SECOND_BOUND = sticky(",? (?:and |but )?");
const SEPARATOR = sticky(
  String.raw`(?:,? (?:and|or|&|vs\.?|versus|against|than|with|compared (?:to|with)) |, )(?=(?<lead>(?:in|on|for|during) )?)`,
);
const SHORT_YEAR = sticky(String.raw`(?<=\d\d(\d\d))[-–](\d\d)${END}(?![-/]\d)`);
const TAIL = sticky(
  `(?:['’]s| inclusive|(?<since> onwards?| (?:or|and) (?:later|after)(?! \\w)| on(?=[?.,]|$))|(?<until> (?:or|and) (?:earlier|before)(?! \\w)))${END}`,
);
const WORD_START = new RegExp(`${START}[\\p{L}\\p{N}]`, "gu");

interface Scan {
  text: string;
  moment: Moment;
}

/** Leading words, which may be none, and the readings of the time that follows them. */
interface Phrase {
  start: number;
  lead: string;
  bound: Bound;
  terms: Found<Term>[];
}

function phraseAt({ text, moment }: Scan, start: number): Phrase {
  const match = matchAt(LEAD, text, start);
  const bound = BOUNDS.find((name) => match?.groups?.[name]) ?? "within";
  const lead = match?.[0].toLowerCase() ?? "";
  return { start, lead, bound, terms: termsAt(text, start + lead.length, moment) };
}

function limits(bound: Bound, span: Span, term: Term): Partial<Span> {
  const edge = term.since ? lasting(term.since, { days: 1 }) : span;
  if (bound === "since") return { from: edge.from };
  if (bound === "after") return { from: edge.to };
  if (bound === "until") return { to: edge.to };
  if (bound === "before") return { to: edge.from };
  return term.timed ? lasting(span.from, { minutes: lengthAt(span.from.minute) }) : span;
}

function failed({ text }: Scan, start: number, words: Omit<Found<unknown>, "value">, problem: string): FoundPeriod {
  return { value: {}, start, end: words.end, problem: `"${text.slice(words.start, words.end)}" ${problem}` };
}

function single(scan: Scan, { start, bound, lead }: Phrase, term: Found<Term>): FoundPeriod {
  const resolved = resolve(term.value, scan.moment.today);
  if (resolved.problem !== undefined) return failed(scan, start, term, resolved.problem);
  const tail = matchAt(TAIL, scan.text, term.end);
  const open = bound === "within" ? BOUNDS.find((name) => tail?.groups?.[name]) : undefined;
  const fromInstant = lead.startsWith("from") && resolved.span.from.equals(resolved.span.to);
  const side = open ?? (fromInstant ? "since" : bound);
  const span = limits(side, side === "within" ? resolved.span : inFull(resolved.span), term.value);
  return {
    value: periodOf(span),
    start,
    end: term.end + (tail?.[0].length ?? 0),
    ...(span.grain && { grain: span.grain }),
    ...(/^(up )?(until|till)/.test(lead) && { until: periodOf(inFull(resolved.span)) }),
    ...(isYearless(term.value) && { yearless: true }),
  };
}

function joined(
  scan: Scan,
  start: number,
  terms: [Found<Term>, Found<Term>],
  bounds: [Bound, Bound],
): FoundPeriod | undefined {
  const { text, moment } = scan;
  const [first, last] = terms;
  const [from, to] = shareRange(first.value, last.value, moment.today);
  if (from.bare === "day" || to.bare === "day" || (to.timed && !from.timed) || opensHours(text, last)) return undefined;
  if ((last.value.bare === "year" || last.value.bare === "day") && isAmount(text, last.end)) return undefined;
  // "Monday to Friday" recurs.
  if (
    from.bare === "edge" &&
    to.bare === "edge" &&
    !from.adjust &&
    !to.adjust &&
    /day$/i.test(text.slice(last.start, last.end))
  )
    return undefined;
  const words = { start: first.start, end: last.end };
  const [left, right] = [resolve(from, moment.today), resolve(to, moment.today)];
  if (left.problem !== undefined) return { ...failed(scan, start, first, left.problem), end: last.end };
  if (right.problem !== undefined) return failed(scan, start, last, right.problem);
  const span = { ...limits(bounds[0], left.span, from), ...limits(bounds[1], right.span, to) };
  const ends: FoundPeriod["ends"] = [
    { ...first, value: periodOf(limits("within", left.span, from)) },
    { ...last, value: periodOf(limits("within", right.span, to)) },
  ];
  if (span.from && span.to && span.from >= span.to) {
    return { ...failed(scan, start, words, "ends before it starts. Put the earlier date first."), ends };
  }
  const end = last.end + (matchAt(TAIL, text, last.end)?.[0].length ?? 0);
  return { value: periodOf(span), start, end, ends, ...(isYearless(from) && { yearless: true }) };
}

/** The readings of what may close a range that `first` opens. */
function closing(scan: Scan, { lead, bound }: Phrase, first: Found<Term>): Pick<Phrase, "bound" | "terms"> | undefined {
  const { text, moment } = scan;
  const [short, own = "", next = ""] = (first.value.bare === "year" && matchAt(SHORT_YEAR, text, first.end)) || [];
  if (short && next > own) {
    const value = { parts: { year: (first.value.parts?.year ?? 0) + Number(next) - Number(own) } };
    return { bound: "until", terms: [{ value, start: first.end + 1, end: first.end + short.length }] };
  }
  const joiner =
    matchAt(JOINER, text, first.end) ?? (lead.includes("between") ? matchAt(AND, text, first.end) : undefined);
  if (joiner) return { bound: "until", terms: termsAt(text, first.end + joiner[0].length, moment) };
  const gap = bound === "within" ? undefined : matchAt(SECOND_BOUND, text, first.end);
  const second = gap && phraseAt(scan, first.end + gap[0].length);
  return second?.bound === "until" || second?.bound === "before" ? second : undefined;
}

function range(scan: Scan, phrase: Phrase): FoundPeriod | undefined {
  if (phrase.bound === "until" || phrase.bound === "before") return undefined;
  for (const first of phrase.terms) {
    const close = closing(scan, phrase, first);
    for (const last of close?.terms ?? []) {
      const bounds: [Bound, Bound] = [phrase.bound === "after" ? "after" : "since", close?.bound ?? "until"];
      const found = joined(scan, phrase.start, [first, last], bounds);
      if (found) return found;
    }
  }
  return undefined;
}

function alone({ text }: Scan, phrase: Phrase, term: Found<Term>, listed: boolean): boolean {
  const { bare, adjust } = term.value;
  if (bare === "clock") return phrase.bound === "since";
  if (bare === "edge")
    return adjust ? phrase.bound !== "within" || phrase.lead.startsWith("from") : /^since/.test(phrase.lead);
  return stands(text, term, phrase.lead, listed);
}

/** One period, or several that share their month or year: "January and February 2026". */
function list(scan: Scan, head: Phrase): FoundPeriod[] {
  const items: { phrase: Phrase; term: Found<Term> }[] = [];
  for (let phrase: Phrase | undefined = head; phrase && items.length < 31; ) {
    const term: Found<Term> | undefined = phrase.terms.find((each) => !opensHours(scan.text, each));
    if (!term || (items.length > 0 && (phrase.bound !== "within" || range(scan, phrase)))) break;
    items.push({ phrase, term });
    const separator: RegExpExecArray | undefined = matchAt(SEPARATOR, scan.text, term.end);
    phrase = separator && phraseAt(scan, term.end + separator[0].length);
  }
  const yearless = items.map(({ term }) => isYearless(term.value));
  const lend = (item: (typeof items)[number], neighbour: (typeof items)[number] | undefined, side: number) => {
    if (!neighbour) return;
    const [earlier, later] = (side < 0 ? [item, neighbour] : [neighbour, item]).map(({ term }) => term.value.parts);
    const overNewYear =
      later?.month === 1 && (earlier?.month ?? 0) + (earlier?.months ?? 1) === 13 && earlier?.months !== 6;
    item.term = { ...item.term, value: share(item.term.value, neighbour.term.value, overNewYear ? side : 0) };
  };
  for (const [index, item] of [...items.entries()].reverse()) lend(item, items[index + 1], -1);
  for (const [index, item] of items.entries()) {
    // A plain number after a date is a day only where the month came first, as in "March 1 and 15".
    const before = items[index - 1];
    const monthFirst = before && /^\p{L}/u.test(scan.text.slice(before.term.start, before.term.end));
    if (item.term.value.bare !== "day" || (monthFirst && yearless[index - 1])) lend(item, before, 1);
  }
  for (const [index, item] of items.entries()) {
    // "March 2023 and 2024" is two Marches.
    const { parts } = items[index - 1]?.term.value ?? {};
    if (item.term.value.bare !== "year" || item.phrase.lead || !parts?.month || !parts.year) continue;
    const year = item.term.value.parts?.year;
    if (year !== parts.year) item.term = { ...item.term, value: { bare: "year", parts: { ...parts, year } } };
  }
  const months = items.filter(({ term }) => term.value.parts?.month !== undefined).length;
  const usable = items.findIndex(({ phrase, term }) => !alone(scan, phrase, term, months > 1));
  return items.slice(0, usable < 0 ? undefined : usable).map(({ phrase, term }) => single(scan, phrase, term));
}

/** "Before 2023 and after 2020" is one period, although its end comes first. */
function between(text: string, first: FoundPeriod | undefined, last: FoundPeriod): FoundPeriod | undefined {
  const [to, from] = [first?.value.to, last.value.from];
  if (!first || !to || !from || first.value.from || last.value.to || from.length !== to.length || from > to)
    return undefined;
  const adjacent = first.end + (matchAt(SECOND_BOUND, text, first.end)?.[0].length ?? 0) === last.start;
  return adjacent ? { ...first, ...last, value: { from, to }, start: first.start } : undefined;
}

/** Every period in the text, in order and without overlap. A span holds its leading words, such as "in" or "since". */
export function findPeriods(text: string, { now, timeZone }: { now: Date; timeZone: string }): FoundPeriod[] {
  const scan = { text, moment: momentOf(now, timeZone) };
  const found: FoundPeriod[] = [];
  for (const { index } of text.matchAll(WORD_START)) {
    if (index < (found.at(-1)?.end ?? 0)) continue;
    const phrase = phraseAt(scan, index);
    if (phrase.terms.length === 0) continue;
    const whole = range(scan, phrase);
    for (const period of whole ? [whole] : list(scan, phrase)) {
      const both = between(text, found.at(-1), period);
      if (both) found.pop();
      found.push(both ?? period);
    }
  }
  return found;
}
