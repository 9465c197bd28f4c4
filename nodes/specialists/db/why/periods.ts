import { DateTime } from "luxon";
import { formatLabel } from "../../../../services/text/prose.js";
import { describePeriod } from "../../../../services/time/describe.js";
import type { ColumnInfo } from "../../../../state/catalogue.js";
import { AssayError } from "../../../../state/errors.js";
import type { Change } from "./input.js";

/** Both days are included. */
export type Days = { from: DateTime; to: DateTime };
export type Pair<Side> = { before: Side; after: Side };
export type Comparison = Pair<Days> & { notes: string[] };

const UNITS = ["year", "quarter", "month", "week"] as const;
const DEFAULT_DAYS = [30, 90];
/** For weekly rows, of which 30 days hold now four and now five. */
const DEFAULT_WEEKS = [28, 91];

const day = (text: string) => DateTime.fromISO(text.slice(0, 10), { zone: "utc" });
const iso = (date: DateTime) => date.toFormat("yyyy-MM-dd");
const sayDay = (date: DateTime) => formatLabel(iso(date));
const between = (from: DateTime, to: DateTime) => Math.round(to.diff(from, "days").days);

export const lengthOf = ({ from, to }: Days): number => between(from, to) + 1;
export const asPeriod = ({ from, to }: Days) => ({ from: iso(from), to: iso(to) });
export const sayDays = (days: Days): string => describePeriod(asPeriod(days));

const unitAt = (date: DateTime, unit: (typeof UNITS)[number]): Days => ({
  from: date.startOf(unit),
  to: date.endOf(unit).startOf("day"),
});

const unitOf = ({ from, to }: Days) =>
  UNITS.find((unit) => +unitAt(from, unit).from === +from && +unitAt(from, unit).to === +to);

const ending = (to: DateTime, days: number): Days => ({ from: to.minus({ days: days - 1 }), to });

function preceding(days: Days): Days {
  const [unit, eve] = [unitOf(days), days.from.minus({ days: 1 })];
  return unit ? unitAt(eve, unit) : ending(eve, lengthOf(days));
}

/** The days that the data covers. A row that is dated once a week, month, quarter or year stands for all of it. */
export function coverageOf({ min, max, distinct = 0, label }: ColumnInfo, today: DateTime) {
  if (typeof min !== "string" || typeof max !== "string")
    throw new AssayError("declined", `No row has a ${label}, so there are no periods to compare.`);
  const [first, last] = [day(min), day(max)];
  const gap = distinct > 1 ? between(first, last) / (distinct - 1) : 0;
  const onEdges = [first, last].every((date) => date.day === 1 || date.day === date.daysInMonth);
  const unit = onEdges && gap >= 28 ? UNITS[gap > 360 ? 0 : gap > 88 ? 1 : 2] : undefined;
  const [from, to] = unit ? [unitAt(first, unit).from, unitAt(last, unit).to] : [first, last];
  return { from, to: DateTime.min(to, unit ? unitAt(today, unit).to : today), unit, weekly: gap === 7 };
}
type Coverage = ReturnType<typeof coverageOf>;

/** The periods to compare, like for like. With none named there may be a longer pair too, for when rows are few. */
export function comparisonsOf({ period, baseline }: Change, covered: Coverage, today: DateTime): Comparison[] {
  const read = ({ from, to }: NonNullable<Change["period"]>) => ({ from: day(from), to: to ? day(to) : covered.to });
  const stated = baseline && read(baseline);
  const after = period ? read(period) : stated && latestLike(stated, covered);
  if (!after) return defaults(covered, today);
  const ends = +covered.to < +today ? `the data ends on ${sayDay(covered.to)}` : `today is ${sayDay(today)}`;
  const before = stated ?? preceding(after);
  const late = [after, before].find(({ from }) => from > covered.to);
  if (late) throw new AssayError("declined", `There is nothing to compare from ${sayDay(late.from)} on: ${ends}.`);
  if ([after, before].some(({ from, to }) => from > to))
    throw new AssayError("bad_query", "A period ends before it starts.");
  if (+after.from === +today && !covered.unit)
    throw new AssayError("declined", "That period began today, which is not over. Ask about an earlier one.");
  const alike = lengthOf(before) === lengthOf(after) || (unitOf(after) && unitOf(after) === unitOf(before));
  if (!alike || (before.from <= after.to && after.from <= before.to)) {
    const fault = alike ? "overlap" : "differ in length";
    const sides = `The times ${sayDays(before)} and ${sayDays(after)} ${fault}.`;
    throw new AssayError("unclear", `${sides} Name two separate periods of one kind, such as two months.`);
  }
  return [evened({ before, after }, covered, ends)];
}

function latestLike(days: Days, covered: Coverage): Days {
  const unit = unitOf(days);
  return unit ? unitAt(covered.to, unit) : ending(covered.to, lengthOf(days));
}

/** Where the data covers only part of one period, both are cut to the same days. */
function evened(pair: Pair<Days>, covered: Coverage, ends: string): Comparison {
  const sides = [pair.before, pair.after];
  const skipped = Math.max(0, ...sides.map(({ from }) => between(from, covered.from)));
  const unfinished = sides.some(({ to }) => to > covered.to);
  if (skipped === 0 && !unfinished) return { ...pair, notes: [] };
  const kept = Math.min(...sides.map(({ from, to }) => lengthOf({ from, to: DateTime.min(to, covered.to) })));
  const starts = `the data starts on ${sayDay(covered.from)}`;
  if (2 * skipped > kept)
    throw new AssayError("declined", `There is too little to compare with ${sayDays(pair.before)}: ${starts}.`);
  const cut = ({ from }: Days) => ending(from.plus({ days: kept - 1 }), kept - skipped);
  const causes = [...(skipped > 0 ? [starts] : []), ...(unfinished ? [ends] : [])].join(" and ");
  const notes = [`I compared the same days of both periods, since ${causes}.`];
  return { before: cut(pair.before), after: cut(pair.after), notes };
}

function defaults(covered: Coverage, today: DateTime): Comparison[] {
  const { unit, to } = covered;
  const half = Math.floor(lengthOf(covered) / 2);
  const fitting = (covered.weekly ? DEFAULT_WEEKS : DEFAULT_DAYS).filter((days) => days <= half);
  const lengths = fitting.length > 0 ? fitting : [covered.weekly ? half - (half % 7) : half];
  const latest = unit ? [unitAt(to, unit)] : lengths.map((days) => ending(to, days));
  return latest.map((after, index) => {
    const days = lengthOf(after);
    const before = unit ? preceding(after) : ending(after.from.minus({ days: 1 }), days);
    if (days < 1 || before.from < covered.from)
      throw new AssayError("declined", "The data covers too short a time to compare two periods.");
    const last = `${unit ?? (days === 1 ? "day" : `${days} days`)}${to < today ? " of the data" : ""}`;
    const widened = index > 0 ? `, as ${lengths[0]} days hold too few rows` : "";
    const note = `No period was named, so I compared the last ${last} with the ${unit || days === 1 ? "one" : days} before${widened}.`;
    return { before, after, notes: [note] };
  });
}
