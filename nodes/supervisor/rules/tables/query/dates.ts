import { DateTime } from "luxon";
import { MONTHS } from "../../../../../services/time/calendar.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, Group } from "../../../../../state/query.js";
import type { Period } from "../../../../../state/workflow.js";
import { fieldOf, isDate, placesOf } from "../schema.js";
import { is, type Place, type Span, type Token, tagged, Unclear } from "../tokens.js";
import { RECENT_DAYS } from "../words/periods.js";
import { type Draft, Unanswerable } from "./draft.js";
import {
  dateRanking,
  denyEvent,
  dropPassedState,
  dropPassedStates,
  eventAt,
  isOfOneEvent,
  type LastingState,
  lastingState,
} from "./events.js";
import { dateOfRelatedEvent, refuseUnrelatedDate } from "./passed-verbs.js";
import { redateCarried } from "./redating.js";

/** A period over a table that keeps only a year, and perhaps a month, in columns of their own. */
function onCalendar({ table }: Place, { from, to }: Period, span: Span): Filter {
  const [year, month] = ["year", "month"].map((part) => placesOf(table).find(({ column }) => column.calendar === part));
  const [first, last] = [from, to].map((date) => (date ? DateTime.fromISO(date, { zone: "utc" }) : undefined));
  const whole = (unit: "year" | "month") =>
    (!first || first.equals(first.startOf(unit))) && (!last || last.hasSame(last.endOf(unit), "day"));
  if (year && whole("year")) {
    const column = fieldOf(year);
    if (first && last)
      return first.year === last.year
        ? { column, op: "=", value: first.year }
        : { column, op: "between", value: [first.year, last.year] };
    return { column, op: first ? ">=" : "<=", value: (first ?? last)?.year };
  }
  if (!year || !month || !first || !last?.hasSame(first, "year") || !whole("month"))
    throw new Unclear(span, "The data has no dates fine enough for {}.");
  const numbers = MONTHS.map((_, index) => index + 1).slice(first.month - 1, last.month);
  const names = month.column.values?.filter((value) =>
    numbers.some((number) => MONTHS[number - 1]?.startsWith(value.toLowerCase())),
  );
  return {
    all: [
      { column: fieldOf(year), op: "=", value: first.year },
      { column: fieldOf(month), op: "in", value: names ?? numbers },
    ],
  };
}

/** The year of a period that names none: that of the question before, or else the latest in which the data has it. */
function withYear(period: Period, { column }: Place, previous: Filter[] = []): Period {
  const { from, to } = period;
  if (!from || to?.length !== 10 || from.slice(0, 4) !== to.slice(0, 4)) return period;
  const earlier = previous.find((filter) => "period" in filter)?.period;
  const asked = earlier?.to?.slice(0, 4) === earlier?.from?.slice(0, 4) ? earlier?.from : undefined;
  const last = column.calendar ? `${column.max}-12-31` : String(column.max);
  const latest = Number(last.slice(0, 4)) - Number(last.slice(4) < from.slice(4));
  const year = asked ? Number(asked.slice(0, 4)) : last < from ? latest : undefined;
  if (!year) return period;
  const [start, end] = [DateTime.fromISO(from, { zone: "utc" }), DateTime.fromISO(to, { zone: "utc" })];
  const moved = end.day === end.daysInMonth && start.day === 1 ? end.set({ year }).endOf("month") : end.set({ year });
  return { from: start.set({ year }).toFormat("yyyy-MM-dd"), to: moved.toFormat("yyyy-MM-dd") };
}

function condition(draft: Draft, { time, start, end }: Token<"when">, place: Place): Token<"filter"> {
  const column = fieldOf(place);
  const base = { kind: "filter", table: place.table, timed: true, start, end } as const;
  if (is(time, "hours")) {
    const clock =
      place.column.type === "date"
        ? placesOf(place.table).find((each) => ["timestamp", "time"].includes(each.column.type))
        : place;
    if (!clock || clock.column.calendar) throw new Unclear(time, "The data has no times of day, so I cannot use {}.");
    if (clock !== place) draft.note(`Times of day go by the ${clock.column.label}.`);
    return { ...base, filter: { column: fieldOf(clock), hours: time.hours } };
  }
  if (is(time, "cycle")) {
    if (!isDate(place.column)) throw new Unclear(time, "The data has no dates fine enough for {}.");
    return {
      ...base,
      filter: { column, part: time.part, op: "in", value: time.values },
      picks: { column, part: time.part },
    };
  }
  const { value, grain, ends, yearless } = time.period;
  const within = (period: Period): Filter =>
    isDate(place.column) ? { column, period } : onCalendar(place, period, time);
  const period = yearless ? withYear(value, place, draft.scope.previous?.filters) : value;
  if (yearless && period.from)
    draft.note(`No year was given for "${draft.typed(time)}", so I took ${period.from.slice(0, 4)}.`);
  if (/^recent$/i.test(draft.typed(time))) draft.note(`I took "recent" to be the past ${RECENT_DAYS} days.`);
  const picks: Group = isDate(place.column) ? { column, part: grain } : { column };
  return {
    ...base,
    filter: within(period),
    picks: isDate(place.column) || grain === "year" ? picks : undefined,
    ends: ends?.map((each) => within(yearless ? withYear(each.value, place, [{ column, period }]) : each.value)),
  };
}

/** What was "active in May" began by the end of May, and had not ended before it. Its state today does not matter. */
function overlap(draft: Draft, when: Token<"when">, { state, first, last }: LastingState): Token<"filter"> {
  const token = condition(draft, when, first);
  if (!("period" in token.filter)) throw new Unclear(when);
  const { from, to } = token.filter.period;
  const ends = fieldOf(last);
  const begun: Filter = to ? { column: fieldOf(first), period: { to } } : { column: fieldOf(first), op: "present" };
  const running: Filter[] = from
    ? [
        {
          any: [
            { column: ends, period: { from } },
            { column: ends, op: "missing" },
          ],
        },
      ]
    : [];
  draft.note(`Each ${first.table.label} counts from its ${first.column.label} to its ${last.column.label}.`);
  draft.drop(state);
  return { ...token, filter: { all: [begun, ...running] }, picks: undefined, ends: undefined };
}

/** "Cancelled in May" may be read off a status, but then no column says when that happened. */
function checkEvent(draft: Draft, when: Token<"when">, date: Place): void {
  const state = draft.earlier(when).findLast((token) => !tagged(token, "in"));
  if (!is(state, "filter") || !state.picks || !/^[a-z]+ed$/.test(draft.typed(state))) return;
  if (!isOfOneEvent(date)) return;
  const fact = `The data does not say when a row was ${draft.typed(state)}`;
  if (!is(when.time, "period")) throw new Unclear(when, `${fact}, so I cannot use {}.`);
  // Where several events have a date, none of them stands for another.
  const dates = placesOf(date.table).filter((place) => isDate(place.column) && isOfOneEvent(place));
  if (dates.length > 1 && state.end + 1 === when.start)
    throw new Unanswerable(
      when,
      `${fact}, so I cannot use {}.`,
      dates.map(({ column }) => `${draft.typed(when)} by ${column.label}`),
    );
  draft.note(`${fact}, so the period goes by the ${date.column.label}.`);
}

/** Rows with no date go by the events that the question tests. Of several that it does not name, none is guessed. */
function eventsFor(draft: Draft, root: TableInfo, when: Token<"when">): TableInfo {
  const { schema } = draft.scope;
  const usual = schema.dateOf(root)?.table;
  if (!usual || schema.toOne(root, usual)) return root;
  const tested = draft.all("filter").filter(({ table, inherited }) => table.dateColumn && !inherited);
  const named = tested.findLast(({ start }) => start < when.start) ?? tested[0];
  if (named) return named.table;
  const rivals = schema.catalogue.tables.filter(
    (table) => table.dateColumn && schema.distance(root, table) === schema.distance(root, usual),
  );
  if (usual.main || rivals.length < 2 || draft.scope.previous) return root;
  throw new Unclear(when, `Is {} about ${rivals.map(({ name }) => name.replaceAll("_", " ")).join(" or ")}?`);
}

function noteDate(draft: Draft, { table, column }: Place, root: TableInfo): void {
  draft.note(`Dates go by the ${table === root ? "" : `${table.label}'s `}${column.label}.`);
}

/** Chooses the date for each condition on time and each time bucket, and says so where there was a choice. */
export function chooseDates(draft: Draft, root: TableInfo): void {
  const { schema, previous } = draft.scope;
  redateCarried(draft, root);
  dateRanking(draft, root);
  const apart = draft.take("dated")[0]?.date;
  const buckets = [draft.subject, ...draft.all("group").map(({ by }) => by)];
  const stated =
    apart ??
    [...draft.all("when"), ...buckets].flatMap((token) => (is(token, "when", "time") ? (token.names ?? []) : []))[0];
  const carried = [...(previous?.filters ?? []), ...(previous?.groupBy ?? [])]
    .flatMap((each) => ("period" in each || "part" in each ? (schema.place(each.column, root) ?? []) : []))
    .find(({ table }) => schema.toOne(root, table));
  // "Lapsed permits last year" go by the date that "lapsed" also names.
  const states = draft.all("filter").map((filter) => draft.typed(filter).toLowerCase());
  const implied = placesOf(root).find(
    ({ column }) => isDate(column) && column.synonyms.some((word) => states.includes(word)),
  );
  const dateFor = (table: TableInfo, span: Span): Place => {
    const place =
      (table === root || stated?.table === table ? (stated ?? carried ?? implied) : undefined) ?? schema.dateOf(table);
    if (!place) throw new Unclear(span, "The data has no date column, so I cannot use {}.");
    if (place.table === root && ![stated, carried, implied].includes(place)) refuseUnrelatedDate(draft, span, place);
    const choice = place.table.columns.filter(isDate).length > 1 || place.table !== root;
    if (choice && place !== stated) noteDate(draft, place, root);
    return place;
  };
  // Found beforehand, since the first period to take an event may use up its state.
  const times = apart ? [] : [...draft.all("when"), ...buckets, draft.word("trend")].flatMap((each) => each ?? []);
  const events = new Map(times.map((time) => [time.start, eventAt(draft, time, root)]));
  const eventDate = ({ start }: Span): Place | undefined => {
    const event = events.get(start);
    if (!event) return undefined;
    noteDate(draft, event.date, root);
    dropPassedState(draft, event);
    return event.date;
  };
  for (const when of draft.all("when")) {
    const lasting = lastingState(draft, when);
    if (lasting) {
      draft.replace(when, overlap(draft, when, lasting));
      continue;
    }
    const mentions = draft.all("table").filter(({ table }) => !schema.toOne(root, table));
    const earlier = mentions.filter(({ start }) => start < when.start);
    // In "rented a van in May", the van has no date, and the renting does.
    const mention =
      earlier.findLast(({ table }) => table.dateColumn) ??
      earlier.at(-1) ??
      (root.dateColumn ? undefined : mentions[0]);
    // A row's few details share its date; its many events have their own.
    const detail =
      mention &&
      !mention.verbal &&
      root.dateColumn &&
      (mention.table.rowCount ?? Infinity) <= (root.rowCount ?? 0) * 1.2 &&
      root.links.length > 0;
    const related = when.names || stated || events.get(when.start) ? undefined : dateOfRelatedEvent(draft, when, root);
    if (related) noteDate(draft, related, root);
    const named = when.names ?? eventDate(when) ?? related;
    const date = named ?? dateFor(mention && !detail ? mention.table : eventsFor(draft, root, when), when);
    if (detail && !named && date.table !== mention.table)
      draft.note(`The period applies to the ${root.label}, not the ${mention.table.label}.`);
    if (!named && date !== stated) checkEvent(draft, when, date);
    const token = condition(draft, when, date);
    const isEvent = events.get(when.start) || (when.names && !/date|time/i.test(draft.typed(when)));
    draft.replace(when, token);
    if (isEvent && date.table === root) denyEvent(draft, token, date);
  }
  const dated = (time: Token<"time">): Token<"time"> => {
    const names = time.names ?? eventDate(time) ?? dateFor(root, time);
    // Over more than a few days, "by hour" means the hours of the day.
    const recurs =
      time.part === "hour" &&
      !time.grouping &&
      !time.names &&
      daysCovered(draft, names) > 3 &&
      !draft.all("measure").some(({ over }) => over);
    return { ...time, names, part: recurs ? "hour_of_day" : time.part };
  };
  for (const group of draft.all("group"))
    if (is(group.by, "time")) draft.replace(group, { ...group, by: dated(group.by) });
  if (is(draft.subject, "time")) draft.subject = dated(draft.subject);
  for (const figure of draft.all("measure")) {
    if (is(figure.counted, "time"))
      draft.replace(figure, {
        ...figure,
        counted: { ...figure.counted, names: figure.counted.names ?? dateFor(root, figure) },
      });
  }
  const trend = draft.word("trend");
  if (trend) groupTrend(draft, trend, eventDate(trend) ?? dateFor(root, trend), buckets);
  dropPassedStates(draft);
}

/** A trend that names no time bucket is given one. */
function groupTrend(draft: Draft, { start, end }: Span, names: Place, buckets: (Token | undefined)[]): void {
  draft.takeWords("trend");
  if (buckets.some((by) => is(by, "time") || (is(by, "column") && (isDate(by.column) || by.column.calendar)))) return;
  const by = { kind: "time", part: bucketFor(draft, names), names, start, end } as const;
  draft.tokens.push({ kind: "group", by, start, end });
}

function daysCovered(draft: Draft, { column }: Place): number {
  const period = draft.all("filter").flatMap(({ filter }) => ("period" in filter ? [filter.period] : []))[0];
  return (Date.parse(period?.to ?? String(column.max)) - Date.parse(period?.from ?? String(column.min))) / 86_400_000;
}

/** A bucket that gives a trend enough points, and not too many. */
function bucketFor(draft: Draft, place: Place) {
  const days = daysCovered(draft, place);
  if (!isDate(place.column) || days > 1500) return "year";
  return days < 2 && place.column.type === "timestamp" ? "hour" : days <= 45 ? "day" : days <= 120 ? "week" : "month";
}
