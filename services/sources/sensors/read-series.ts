import type { Catalogue, ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { Filter, Query } from "../../../state/query.js";
import type { Found, Hours, Period, SlotDoubt } from "../../../state/workflow.js";
import { fold, listOf } from "../../text/words.js";
import { findHours } from "../../time/hours.js";
import { findPeriods } from "../../time/periods.js";
import { isOutdoor } from "../../weather/own-series.js";

/** One quantity at one place, by the names that a query takes. */
export interface SeriesSource {
  table: string;
  column: string;
  time: string;
  filters: Filter[];
  additive?: boolean;
  /** Its times are dates, so it has no hours. */
  daily?: boolean;
  /** The room or other tag value, as it is stored. */
  room?: string;
}

export interface Times {
  period?: Period;
  hours?: Hours;
  days?: "weekdays" | "weekends";
}

const ROOM = /\b(room|lab|laboratory|zone|space|office)\b/;
const PLACE = /\b(room|lab|laboratory|zone|space|office|location|area|site|building|floor|meter)\b/;
const DEVICE = /\b(sensor|device)\b/;
const NOT_THE_AIR = /\b(dew|set|setpoint|target|supply|return|water|wall|surface|min|max|delta|diff|difference)\b/;
const MONDAY_TO_FRIDAY = String.raw`mon(?:day)?s?\s*(?:to|through|thru|[-–])\s*fri(?:day)?s?(?!,? (?:the )?\d\d?(?:st|nd|rd|th)?\b(?![:.]|\s*(?:[ap]m|to|-)))`;
const DAYS = new RegExp(
  String.raw`\b(?:(?<but>excluding|except(?: on| at)?|without|not on|not at) |(?:on|at|during|for|over|from) )?(?<!(?:last|this|next|past|the) )(?:week ?days|working days|workdays|business days|${MONDAY_TO_FRIDAY}|(?<weekends>weekends))(?: only)?\b`,
  "gi",
);
const MOST_CHOICES = 8;

const timeOf = ({ series, dateColumn }: TableInfo) => series?.time ?? dateColumn;

/** The columns that tell one series of a table from another. */
const tagsOf = ({ series, columns }: TableInfo): ColumnInfo[] =>
  columns.filter(({ name, type }) =>
    series ? series.by.includes(name) : type === "text" && [PLACE, DEVICE].some((kind) => kind.test(fold(name))),
  );

const namesOf = ({ name, label, synonyms }: ColumnInfo): string[] => [name, label, ...synonyms].map(fold);

/** "Lab 3" names Laboratory 3, and the other way round. */
const sameWord = (typed: string, stored: string): boolean =>
  typed === stored || [typed, stored].every((word) => /^lab(oratory)?$/.test(word));

/** Every room, meter or other tag value that the text names, in order. The longest name wins. */
export function findRooms(text: string, { tables }: Catalogue): Found<string>[] {
  const words = [...text.matchAll(/\p{L}+|\p{N}+/gu)];
  const typed = words.map(([word]) => fold(word));
  const found = tables
    .filter(timeOf)
    .flatMap(tagsOf)
    .flatMap(({ name, values = [] }) =>
      values
        .filter((value) => !isOutdoor(value))
        .flatMap((value) => {
          const own: string[] = fold(value).match(/\p{L}+|\p{N}+/gu) ?? [];
          // A name such as "A" or "12" needs its kind before it.
          const spellings = [
            [fold(name), ...own],
            ...(/\p{L}{2}|\p{L}.*\d/u.test(value)
              ? [own]
              : [
                  ["room", ...own],
                  ["lab", ...own],
                ]),
          ];
          return spellings.flatMap((spelling) =>
            words.flatMap(({ index: start }, first) => {
              const last = words[first + spelling.length - 1];
              const matches =
                last && own.length > 0 && spelling.every((word, at) => sameWord(typed[first + at] ?? "", word));
              return matches ? { value, start, end: last.index + last[0].length } : [];
            }),
          );
        }),
    );
  const kept: Found<string>[] = [];
  for (const room of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (room.start >= (kept.at(-1)?.end ?? 0)) kept.push(room);
  }
  return kept;
}

function columnsFor(table: TableInfo, quantity: string): ColumnInfo[] {
  const measures = table.columns.filter(({ role, type }) => role === "measure" && type === "number");
  const named = measures.filter((column) => namesOf(column).includes(quantity));
  if (named.length > 0) return named;
  const holds = (name: string) => ` ${name.replace(/\btemp\b/, "temperature")} `.includes(` ${quantity} `);
  return measures.filter((column) => namesOf(column).some(holds) && !NOT_THE_AIR.test(fold(column.name)));
}

/**
 * The indoor series of a `quantity`, such as "temperature", in a room that `findRooms` gave. It asks when that leaves
 * several rooms or columns, so that none are averaged unasked. Undefined when the data has no such series.
 */
export function findSeries(
  catalogue: Catalogue,
  quantity: string,
  room?: string,
): SeriesSource | SlotDoubt | undefined {
  const wanted = fold(quantity);
  const candidates = catalogue.tables.flatMap((table) => {
    const [time, tags] = [timeOf(table), tagsOf(table)];
    const tag = room === undefined ? undefined : tags.find(({ values }) => values?.includes(room));
    if (!time || (room !== undefined && !tag)) return [];
    const indoors = (column: ColumnInfo) => isOutdoor(wanted) || ![table.name, column.name].some(isOutdoor);
    return columnsFor(table, wanted)
      .filter(indoors)
      .map((column) => ({ table, time, tags, tag, column }));
  });
  const [only, rival] = candidates;
  if (!only) return undefined;
  if (rival) {
    const names = candidates.slice(0, MOST_CHOICES).map(({ table, column }) => `${column.label} in ${table.name}`);
    return { doubt: { message: `"${quantity}" could be ${listOf(names, "disjunction")}.` }, forModel: true };
  }
  const { table, time, tags, tag, column } = only;
  const filters: Filter[] = tag && room ? [{ column: tag.name, op: "=", value: room }] : [];
  // The sensors of one room are averaged. The rooms of one building are not.
  const isOpen = (other: ColumnInfo) => (tag ? ROOM.test(fold(other.name)) && !ROOM.test(fold(tag.name)) : true);
  const open = tags.filter(isOpen).sort((a, b) => Number(PLACE.test(fold(b.name))) - Number(PLACE.test(fold(a.name))));
  for (const { name, label, values } of open) {
    const indoors = values?.filter((value) => !isOutdoor(value));
    const [one, another] = indoors ?? [];
    if (one && !another) {
      if (values?.length !== 1) filters.push({ column: name, op: "=", value: one });
      continue;
    }
    if (indoors?.length === 0) return undefined;
    const known = indoors ? ` The data has ${listOf(indoors.slice(0, MOST_CHOICES))}.` : "";
    return { doubt: { message: `Which ${label} do you mean?${known}` } };
  }
  const daily = table.columns.some(({ name, type }) => name === time && type === "date");
  return { daily, table: table.name, column: column.name, time, filters, additive: column.additive, room };
}

/** The period, hours and days that the text names. A second period or range of hours is left unaccounted for. */
export function findTimes(text: string, clock: { now: Date; timeZone: string }): Found<Times> | SlotDoubt | undefined {
  const spans: Pick<Found<unknown>, "start" | "end">[] = [];
  let rest = text;
  const take = <Value>(found?: Found<Value>) => {
    if (!found) return undefined;
    spans.push({ start: found.start, end: found.end });
    rest = rest.slice(0, found.start) + " ".repeat(found.end - found.start) + rest.slice(found.end);
    return found.value;
  };
  const [named] = [...text.matchAll(DAYS)].map(({ 0: words, index: start, groups = {} }): Found<Times["days"]> => {
    return { value: !groups.weekends === !groups.but ? "weekdays" : "weekends", start, end: start + words.length };
  });
  let days = take(named);
  const ranges = findHours(rest);
  const [timed, worded] = [true, false].map((digits) =>
    ranges.find(({ start, end }) => /\d/.test(text.slice(start, end)) === digits),
  );
  const name = worded ? text.slice(worded.start, worded.end) : "";
  // "Outside working hours" also holds the weekend's days, which one range of hours cannot say.
  if (/^out/i.test(name))
    return { doubt: { message: `Give "${name}" as times, such as 18:00 to 08:00.` }, forModel: true };
  const hours = take(timed ?? worded);
  const working = /(work|working|office|business) hours/i.test(name);
  if (timed && working) take(worded);
  const [found] = findPeriods(rest, clock);
  if (found?.problem) return { doubt: { message: found.problem } };
  const period = take(found);
  if (working && !(period?.from && period.from === period.to)) days ??= "weekdays";
  const [first, ...also] = spans;
  return (
    first && { ...first, also, value: { ...(period && { period }), ...(hours && { hours }), ...(days && { days }) } }
  );
}

/** The series by the hour, in the columns `hour` and `as`. An amount such as energy is summed. */
export function hourlyQuery(source: SeriesSource, { period, hours, days }: Times, as: string): Query {
  const { table, column, time, additive } = source;
  const filters: Filter[] = [
    ...source.filters,
    ...(period ? [{ column: time, period }] : []),
    ...(hours ? [{ column: time, hours }] : []),
  ];
  if (days)
    filters.push({ column: time, part: "day_type", op: "in", value: [days === "weekdays" ? "weekday" : "weekend"] });
  return {
    table,
    measures: [{ fn: additive ? "sum" : "mean", column, as }],
    filters,
    groupBy: [{ column: time, part: source.daily ? "day" : "hour" }],
  };
}
