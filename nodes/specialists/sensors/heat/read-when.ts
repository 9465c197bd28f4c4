import { DateTime } from "luxon";
import { z } from "zod";
import { findTimes, type Times } from "../../../../services/sources/sensors/read-series.js";
import { blanked, type Span, spanOf } from "../../../../services/text/spans.js";
import { findNeighbouringPeriod } from "../../../../services/time/neighbouring-period.js";
import { findPeriods } from "../../../../services/time/periods.js";
import type { Hours, ReadContext, SlotReading } from "../../../../state/workflow.js";
import { beyondRules, foundIn, phrase, spansOf } from "./spans.js";
import { MONTH } from "./wording.js";

export interface When extends Pick<Times, "period"> {
  hours?: Hours | "all";
  days?: Times["days"] | "all";
  /** The hours or the days follow from "working hours", and were not spelt out. */
  usual?: ("hours" | "days")[];
  /** Days to leave out, as the ends of their ISO dates: `-06` or `-12-06`. */
  except?: string[];
}

const ALL_DAY = phrase(
  `all day(?: long)?|(?:the )?(?:whole|entire|full) days?|all hours|a?round the clock|24 ?(?:hours|h)(?: (?:a|per) day)|day and night`,
);
const EVERY_DAY = phrase(
  `(?:including|include|with|and) (?:the )?weekends?|weekends? (?:included|too)|(?:seven|7) days a week|all days|every day(?: of the week)?`,
);
const ALWAYS = phrase("24/7");
const WEEKDAYS = phrase(`(?:each|every|per|on an?|on the|the) (?:week|working |work|business )days?|
  (?:exclude|ignor(?:e|ing)|skip(?:ping)?|omit(?:ting)?|leav(?:e|ing) out|no|without|excluding) (?:the )?weekends?|weekends? excluded|weekday`);
const WORKING_HOURS = phrase("(?:working|work|office|business) hours");
const LEFT_OUT = phrase(
  "exclud(?:e|ing)|except(?: for| on)?|without|leav(?:e|ing) out|skip(?:ping)?|omit(?:ting)?|not counting|but not",
);
const ORDINALS = new RegExp(
  String.raw`^(?:(?:,| and)? (?:the )?\d\d?(?:st|nd|rd|th))+\b(?!,? (?:of |to |and )?(?:${MONTH}|the \d|\d))`,
  "i",
);
/** Numbers with no month beside them, which end as no early morning would. */
const BARE_HOURS = phrase(
  String.raw`(?<!(?:${MONTH}),? )(?:from |between |hours (?:of |are )?)?(?<![-/:.])(\d\d?) ?h?(?: to | and | until |-to-|[-–])(\d\d?) ?h?(?![-/:.,]?\d| ?[ap]\.?m|,? (?:of )?(?:${MONTH})\b)`,
);

const Earlier = z.object({ period: z.object({ from: z.string(), to: z.string() }) });

const clock = (hour: number) => `${String(hour).padStart(2, "0")}:00`;

function bareHours(text: string): (Span & { value: Hours }) | undefined {
  for (const match of text.matchAll(BARE_HOURS)) {
    const [from, last] = [Number(match[1]), Number(match[2])];
    const to = last < from && from <= 12 ? last + 12 : last;
    if (from < to && to > 12 && to <= 24) return { ...spanOf(match), value: { from: clock(from), to: clock(to) } };
  }
  return undefined;
}

function daysLeftOut(text: string, context: ReadContext): (Span & { days: string[] })[] {
  return spansOf(LEFT_OUT, text).flatMap(({ start, end }) => {
    const after = text.slice(end, end + 80);
    const ordinals = ORDINALS.exec(after)?.[0];
    const numbers = ordinals?.match(/\d+/g)?.map((day) => `-${day.padStart(2, "0")}`);
    if (ordinals && numbers) return { start, end: end + ordinals.length, days: numbers };
    const [found] = findPeriods(after, context);
    const { from, to } = found?.value ?? {};
    if (!found || !from || from !== to || !/^ (?:the )?$/.test(after.slice(0, found.start))) return [];
    if (!/\d/.test(after.slice(0, found.end))) return [];
    return { start, end: end + found.end, days: [found.yearless ? from.slice(4) : from] };
  });
}

/** The shared reading of period, hours and days, with the ways in which a request widens or narrows them. */
export function readWhen(text: string, context: ReadContext): SlotReading<When> {
  const spans: Span[] = [];
  // Words on either side of another slot's do not make a phrase: "in the Optics Lab last week".
  let rest = text.replace(/ /g, (blank, at: number) => (context.request[at] === blank ? blank : "§"));
  const take = (found: Span[]) => {
    spans.push(...found);
    rest = found.reduce(blanked, rest);
    return found.length > 0;
  };
  const last = context.followUp ? Earlier.safeParse(context.previous).data?.period : undefined;
  const neighbour = findNeighbouringPeriod(rest, last);
  if (neighbour && "doubt" in neighbour) return neighbour;
  take(neighbour ? [neighbour] : []);
  const except = daysLeftOut(rest, context);
  take(except);
  const always = take(spansOf(ALWAYS, rest));
  const allDay = take(spansOf(ALL_DAY, rest)) || always;
  const widening = spansOf(EVERY_DAY, rest);
  const everyDay = take(widening) || always;
  const weekdays = take(spansOf(WEEKDAYS, rest));
  const working = spansOf(WORKING_HOURS, rest);
  const spelt = findTimes(working.reduce(blanked, rest), context);
  const read = findTimes(rest, context);
  if (read && "doubt" in read) return read;
  const said = spelt && "value" in spelt ? spelt.value : {};
  take(read ? [read, ...(read.also ?? []), ...working] : []);
  // "On weekdays (Monday to Friday)" says one thing twice.
  const echo = findTimes(rest, context);
  if (
    echo &&
    "value" in echo &&
    JSON.stringify(echo.value) === JSON.stringify({ days: said.days ?? (weekdays && "weekdays") })
  )
    take([echo]);
  const [second] = read?.value.period ? findPeriods(rest, context) : [];
  if (second) return beyondRules(text, second, "is a second period. Ask about one, and then about the other.");
  const bare = said.hours ? undefined : bareHours(rest);
  take(bare ? [bare] : []);

  const named = said.days ?? (weekdays ? "weekdays" : undefined);
  const withWeekends = widening.some(({ start, end }) => /weekend|week$/i.test(text.slice(start, end)));
  const days = withWeekends ? "all" : (named ?? (everyDay ? "all" : undefined));
  const hours = said.hours ?? bare?.value ?? (allDay && working.length === 0 ? "all" : undefined);
  const implied: Times = { ...(neighbour && { period: neighbour.value }), ...read?.value };
  const usual = [
    ...(!hours && implied.hours ? ["hours" as const] : []),
    ...(!days && implied.days ? ["days" as const] : []),
  ];
  const today = DateTime.fromJSDate(context.now, { zone: context.timeZone }).toFormat("yyyy-MM-dd");
  const { from, to } = implied.period ?? {};
  // There are no readings of the future to pair a forecast with.
  const period = from ? { from, to: to && (to.slice(0, 10) <= today || from > today) ? to : today } : implied.period;
  const value: When = {
    ...implied,
    ...(period && { period }),
    ...(hours && { hours }),
    ...(days && { days }),
    ...(except.length > 0 && { except: except.flatMap(({ days }) => days) }),
    usual,
  };
  return foundIn(value, spans);
}

/** Days that were left out of one period are not left out of another. */
export function mergeWhen(previous: When, value: When): When {
  const except = [...(value.period ? [] : (previous.except ?? [])), ...(value.except ?? [])];
  const usual = [...(previous.usual ?? []).filter((what) => !value[what]), ...(value.usual ?? [])];
  return { ...previous, ...value, except, usual };
}
