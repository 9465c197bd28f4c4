import { DateTime } from "luxon";
import { findNeighbouringPeriod } from "../../../../../services/time/neighbouring-period.js";
import { type FoundPeriod, findPeriods } from "../../../../../services/time/periods.js";
import { TIME_BUCKETS } from "../../../../../state/query.js";
import type { ReadingContext } from "../../../../../state/reading.js";
import { isDate } from "../schema.js";

const AHEAD = /\b(?:expires?|expiring|ends?|ending|due|runs? out|running out|renewal) $/i;
const WITHIN = /\bwithin(?= \d+ (?:day|week|month)s?\b)/gi;
const OLDER = /\bolder than (\d{1,4}) (day|week)s?\b/gi;
/** "Recent orders", and not "the most recent" or "5 recent orders", which are a ranking. */
const RECENT = /(?<!\b(?:most|more|least|less|\d+) )\brecent(?= \p{L})/iu;
export const RECENT_DAYS = 30;
const STEP_BACK =
  /^\s*(?:(?:and|now|what|how|about|same|for|in|during|the)\b[\s,]*)*(?:previous|prior|preceding) \w+(?: instead)?\W*$/i;

const dayOf = (date: DateTime) => date.toFormat("yyyy-MM-dd");
const dateOf = (day: string) => DateTime.fromISO(day, { zone: "utc" });

/** What is "due this month" or "expiring before July" may lie after today. `last` is the latest such date in the data. */
function lookingAhead(period: FoundPeriod, words: string, today: string, last: string): FoundPeriod {
  const { from, to } = period.value;
  const unit = TIME_BUCKETS.find((bucket) => words.toLowerCase().endsWith(`this ${bucket}`));
  if (unit && to === today && /^(in |during )?this/i.test(words))
    return { ...period, value: { from, to: dayOf(dateOf(to).endOf(unit)) } };
  if (!period.yearless || period.ends || !to || to >= today) return period;
  const nextYear = (day: string) => dayOf(dateOf(day).plus({ years: 1 }));
  const value = { ...(from && { from: nextYear(from) }), to: nextYear(to) };
  return (value.from ?? today) <= last ? { ...period, value, yearless: false } : period;
}

/** The periods in a question, with those that only the data and the words before them can settle. */
export function periodsIn(text: string, context: ReadingContext): FoundPeriod[] {
  // As a follow-up, "the previous week" counts from the last question's week. One that cannot be told is asked about.
  const asked = context.previous?.filters?.find((filter) => "period" in filter)?.period;
  const neighbour = STEP_BACK.test(text) ? findNeighbouringPeriod(text, asked) : undefined;
  if (neighbour) return "doubt" in neighbour ? [] : [neighbour];
  const now = DateTime.fromJSDate(context.now, { zone: context.timeZone });
  const columns = context.catalogue.tables.flatMap((table) => table.columns);
  const deadlines = columns.filter((column) => isDate(column) && /\b(expir|end|due|renew)/.test(column.label));
  const last =
    deadlines
      .map(({ max = "" }) => String(max).slice(0, 10))
      .sort()
      .at(-1) ?? "";
  const looksAhead = (at: number) =>
    last > dayOf(now) && AHEAD.test(text.slice(0, at)) && !/\b(did|was|were)\b/i.test(text);
  const worded = text.replace(WITHIN, (word, at) => (looksAhead(at) ? "next".padEnd(word.length) : word));
  const found = findPeriods(worded, context).map((period) =>
    looksAhead(period.start) ? lookingAhead(period, text.slice(period.start, period.end), dayOf(now), last) : period,
  );
  const recent = found.length === 0 && !columns.some(({ label }) => /\brecent/.test(label)) && RECENT.exec(text);
  if (recent) {
    const value = { from: dayOf(now.minus({ days: RECENT_DAYS - 1 })), to: dayOf(now) };
    found.push({ value, start: recent.index, end: recent.index + recent[0].length });
  }
  const ages = columns.some(({ label }) => /\bage\b/.test(label)) ? [] : [...text.matchAll(OLDER)];
  return found.concat(
    ages.map(({ 0: words, 1: count, 2: unit = "", index }) => {
      const to = dayOf(now.minus({ [unit.toLowerCase()]: Number(count) }).minus({ days: 1 }));
      return { value: { to }, start: index, end: index + words.length };
    }),
  );
}
