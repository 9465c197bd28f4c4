import { DateTime } from "luxon";
import pluralize from "pluralize";
import { bindQuery } from "../../../../services/query/bind/query.js";
import { fold } from "../../../../services/text/words.js";
import { describePeriod } from "../../../../services/time/describe.js";
import { type FoundPeriod, findPeriods } from "../../../../services/time/periods.js";
import type { Filter, Measure, Query } from "../../../../state/query.js";
import type { Doubt, ReadingContext, TableReading } from "../../../../state/reading.js";
import { readTableQuestion } from "../tables/read-question.js";
import { isOngoing, OPENER, PRECEDING, type Premise, premisesOf, sidesOf } from "./premise.js";

type Unread = Extract<TableReading, { kind: "doubt" }>;
/** `params` are those of `explain_change`, and `query` gives the figure itself, for a follow-up to build on. */
type WhyReading = { kind: "change"; params: Record<string, unknown>; query: Query; notes: string[] } | Unread;
type Sides = { period?: FoundPeriod; baseline?: FoundPeriod };

const NO_CHANGE =
  "The data shows what happened, not why. I can show which groups lie behind a rise or fall in a count, total, average or rate, if you name one.";
const ONE_FIGURE = "I can explain the change in one count, total, average or rate at a time. Which one do you mean?";
const TWO_PERIODS = 'I compare whole days in two periods, as in "from May to June" or "in June compared with May".';
const NEGATION = /^\s*\w+n['’]t\b|\b(?:not|never)(?: \w+)? (?=\S+\s*$)/i;

const unread = (message: string, more: Partial<Doubt> = {}): Unread => ({
  kind: "doubt",
  doubt: { message, ...more },
  familiar: true,
});

/** Reads the direction and periods of a "why" question, and leaves the rest to the grammar. Undefined for any other. */
export async function readWhyQuestion(text: string, context: ReadingContext): Promise<WhyReading | undefined> {
  const opener = OPENER.exec(text);
  if (!opener) return undefined;
  const words = withoutPreceding(text.slice(opener[0].length), context);
  const periods = findPeriods(words, context);
  const { rest, period, baseline } = sidesOf(words, periods);
  const premises = NEGATION.test(rest) ? [] : premisesOf(rest);
  if (premises.length === 0) {
    if (!opener.groups?.why) return undefined;
    const reading = await readTableQuestion(words, context);
    return { ...unread(NO_CHANGE), familiar: reading.kind !== "doubt" || reading.familiar };
  }
  const problem = periods.find((each) => each.problem)?.problem;
  if (problem) return unread(problem);
  const inDays = periods.every(({ value: { from, to } }) => from?.length === 10 && (to ?? from).length === 10);
  if (!inDays || period.length > 1 || baseline.length > 1) return unread(TWO_PERIODS);

  const sides = { period: period[0], baseline: baseline[0] };
  const readings: WhyReading[] = [];
  for (const premise of premises.slice(0, 3))
    for (const subject of premise.subjects) {
      const reading = await readPremise(text, premise, subject, sides, context);
      if (reading.kind === "change") return reading;
      readings.push(reading);
    }
  return readings[0];
}

/** A period is set against the one before it anyway, so words that say just that can go. */
function withoutPreceding(words: string, context: ReadingContext): string {
  const [said, unit, unitBefore] = PRECEDING.exec(words) ?? [];
  const rest = said ? words.replace(said, " ") : words;
  const [only, second] = said ? findPeriods(rest, context) : [];
  return only?.grain && !second && only.grain === (unit ?? unitBefore)?.toLowerCase() ? rest : words;
}

async function readPremise(
  text: string,
  premise: Premise,
  subject: string,
  sides: Sides,
  context: ReadingContext,
): Promise<WhyReading> {
  const named = sides.period ?? sides.baseline;
  const pointsBack = /^(it|that|this|they)?$/i.test(subject);
  if (pointsBack && !context.previous) return unread(ONE_FIGURE);
  // The grammar gets one period, so that it chooses the date column and the year as for any other question.
  const dates = named ? describePeriod(named.value) : "";
  const when = named?.yearless ? dates.replace(/ \d{4}\b/g, "") : dates;
  const question = `${pointsBack ? "and" : subject} ${when}`.trim();
  const previous = pointsBack && context.previous ? timeless(context.previous, Boolean(named)) : undefined;
  const reading: TableReading =
    previous && !named
      ? { kind: "query", query: previous, notes: [] }
      : await readTableQuestion(question, { ...context, previous });
  if (reading.kind === "doubt") return inOwnWords(reading, question, text);
  if (reading.kind === "overview") return unread(ONE_FIGURE);

  const { query, notes } = reading;
  const measure = measureOf(query, subject, context);
  if (!measure || /\bthan\b(?! \W?\d)/i.test(subject)) return unread(ONE_FIGURE);
  const [dated, rival] = (query.filters ?? []).filter((filter) => "period" in filter);
  if (rival || (named && !dated)) return unread("I found no date on these rows themselves to compare periods by.");
  const filters = (query.filters ?? []).filter((filter) => filter !== dated);
  if (!named && (await mayNotBeOverTime(text, premise, filters, context))) {
    const question = `${text.replace(/[\s?.!]+$/, "")} in the last 30 days?`;
    const message = `I cannot tell whether "${premise.words}" means a change over time. If it does, name the period.`;
    return unread(message, { choices: [{ label: "in the last 30 days", question }] });
  }
  const years = Number(dated?.period.from?.slice(0, 4)) - Number(named?.value.from?.slice(0, 4)) || 0;
  const [period, baseline] = [sides.period, sides.baseline].map((side) => side && daysOf(side, years));
  const { claim } = premise;
  const params = { table: query.table, measure, filters, date: dated?.column, claim, baseline };
  const figure = { table: query.table, measures: [measure], filters: query.filters };
  return { kind: "change", params: { ...params, period: named ? period : dated?.period }, query: figure, notes };
}

/** The last question's figure, without the grouping by time in which its change was seen. */
function timeless({ groupBy, filters, ...query }: Query, dropsPeriod: boolean): Query {
  const isTrend = groupBy?.some(({ part }) => part);
  return {
    ...query,
    groupBy: groupBy?.filter(({ part }) => !part),
    filters: filters?.filter((filter) => !("period" in filter && (dropsPeriod || isTrend))),
  };
}

/** The one figure that the query gives. Rows stand for their number, and an amount for its total or average. */
function measureOf(query: Query, subject: string, { catalogue }: ReadingContext): Measure | undefined {
  const { measures = [], select, groupBy = [], orderBy, limit } = query;
  if (groupBy.length > 0 || orderBy || limit || measures.length > 1) return undefined;
  if (measures[0]) return measures[0].fn === "change" ? undefined : measures[0];
  const { table, values } = bindQuery(query, catalogue);
  if (!select) {
    // "The climber" is one row, whose fall is not a fall in their number.
    const isPlural = fold(subject)
      .split(" ")
      .some((word) => word.length > 3 && pluralize.isPlural(word));
    const namesOne = new RegExp(`(^| )${fold(table.label)}( \\S*\\d\\S*)?$`).test(fold(subject));
    return isPlural && !namesOne ? { fn: "count" } : undefined;
  }
  const amounts = values.flatMap(({ value, column }, at) => (column.role === "measure" ? { value, at } : []));
  const [amount, second] = amounts;
  if (!amount || second || amount.value.kind !== "field") return undefined;
  const { column, table: owner } = amount.value.field;
  return owner === table ? { fn: column.additive === false ? "mean" : "sum", column: column.name } : undefined;
}

/** "Higher in the North" may compare places, and "down" may be a state that the data records. */
async function mayNotBeOverTime(text: string, premise: Premise, filters: Filter[], { data }: ReadingContext) {
  if (isOngoing(text)) return false;
  if (premise.comparative) return filters.length > 0 || /^so /i.test(premise.words);
  return /^(up|down)$/i.test(premise.words) && (await data.findValues([premise.words])).length > 0;
}

/** "This month" is given whole, so that it is set against the same days of the month before. */
function daysOf({ value, grain, yearless }: FoundPeriod, years: number) {
  const moved = (date = "") => DateTime.fromISO(date, { zone: "utc" }).plus({ years: yearless ? years : 0 });
  const endsMonth = DateTime.fromISO(value.to ?? "", { zone: "utc" }).plus({ days: 1 }).day === 1;
  const to = grain ? moved(value.from).endOf(grain) : moved(value.to).endOf(endsMonth ? "month" : "day");
  return { from: moved(value.from).toISODate(), to: to.toISODate() ?? undefined };
}

/** Restates a doubt about the reworded question in terms of the one that was asked. */
function inOwnWords({ doubt, familiar }: Unread, question: string, text: string): Unread {
  const typed = doubt.span ? question.slice(doubt.span.start, doubt.span.end) : "";
  const start = typed ? text.lastIndexOf(typed) : -1;
  if (start < 0) return { ...unread(typed ? ONE_FIGURE : doubt.message), familiar };
  const span = { start, end: start + typed.length };
  const choices = doubt.choices?.map(({ label }) => ({
    label,
    question: text.slice(0, start) + label + text.slice(span.end),
  }));
  return { ...unread(doubt.message, { span, choices }), familiar };
}
