import { DateTime } from "luxon";
import { BUCKET_FORMATS, PART_NAMES, readTime } from "../../../../../services/query/bind/literal.js";
import { type Condition, flatten, type Value } from "../../../../../services/query/bound.js";
import type { Literal, TimePart } from "../../../../../state/query.js";
import { DAY_MS, HOUR_MS, type Span, spanOf } from "../span.js";

/** What is known of a reading: some of its cells, and the local clock in milliseconds. */
export type Known = { cells: Record<string, Literal | null>; clock?: number };

const PARTS: Partial<Record<TimePart, (time: DateTime) => number>> = {
  year: (time) => time.year,
  weekday: (time) => time.weekday,
  day_type: (time) => (time.weekday > 5 ? 2 : 1),
  hour_of_day: (time) => time.hour,
  day_of_month: (time) => time.day,
  month_of_year: (time) => time.month,
  quarter_of_year: (time) => time.quarter,
};

const utc = (clock: number) => DateTime.fromMillis(clock, { zone: "utc" });
const clockOf = (instant: number, zone: string) => instant + DateTime.fromMillis(instant, { zone }).offset * 60_000;
export const instantOf = (clock: number, zone: string): number =>
  Number.isFinite(clock) ? utc(clock).setZone(zone, { keepLocalTime: true }).toMillis() : clock;
const sinceMidnight = (text: string) => (Number(text.slice(0, 2)) * 60 + Number(text.slice(3, 5))) * 60_000;

const ownField = (value: Value) => (value.kind === "field" && value.field.route.length === 0 ? value : undefined);

/** The cell and the literals in a form in which they compare as the query compares them. */
function comparable(value: Value, literals: Literal[], { cells, clock }: Known): (Literal | null | undefined)[] {
  const { field, part, type } = ownField(value) ?? {};
  if (!field) return [];
  if (field.column.role !== "time") {
    const caseless = (cell: Literal | null | undefined) => (typeof cell === "string" ? cell.toLowerCase() : cell);
    return [cells[field.column.name], ...literals].map(caseless);
  }
  if (clock === undefined || field.column.name !== field.table.series?.time) return [];
  const [time, names, rank] = [utc(clock), part && PART_NAMES[part], part && PARTS[part]];
  if (rank) return [rank(time), ...literals.map((each) => (names ? names.indexOf(String(each)) + 1 : Number(each)))];
  if (part)
    return [
      (part === "week" ? time.startOf(part) : time.startOf("hour")).toFormat(BUCKET_FORMATS[part] ?? ""),
      ...literals,
    ];
  const byDay = type === "date" || literals.every((each) => String(each).length <= 10);
  return [
    (byDay ? time.startOf("day") : time).toMillis(),
    ...literals.map((each) => readTime(String(each)).toMillis()),
  ];
}

function literalHolds({ value, op, literals }: Extract<Condition, { kind: "literal" }>, known: Known) {
  const [cell, ...rest] = comparable(value, literals, known);
  if (cell === undefined) return undefined;
  if (cell === null) return op === "missing";
  const [first, second] = [rest[0] ?? "", rest[1] ?? ""];
  const wraps = value.kind === "field" && value.part && first > second;
  return {
    "=": rest.includes(cell),
    in: rest.includes(cell),
    "!=": !rest.includes(cell),
    not_in: !rest.includes(cell),
    ">": cell > first,
    ">=": cell >= first,
    "<": cell < first,
    "<=": cell <= first,
    between: wraps ? cell >= first || cell <= second : cell >= first && cell <= second,
    contains: String(cell).includes(String(first)),
    starts_with: String(cell).startsWith(String(first)),
    ends_with: String(cell).endsWith(String(first)),
    missing: false,
    present: true,
  }[op];
}

/** Whether a reading meets all of `conditions`, or undefined if that depends on what is not known. */
export function holds(conditions: Condition[], known: Known): boolean | undefined {
  const each = conditions.map((condition) => oneHolds(condition, known));
  return each.includes(false) ? false : each.includes(undefined) ? undefined : true;
}

function oneHolds(condition: Condition, known: Known): boolean | undefined {
  if (condition.kind === "literal") return literalHolds(condition, known);
  if (condition.kind === "all") return holds(condition.conditions, known);
  if (condition.kind === "not") {
    const inner = holds(condition.conditions, known);
    return inner === undefined ? undefined : !inner;
  }
  if (condition.kind === "any") {
    const each = condition.conditions.map((choice) => oneHolds(choice, known));
    return each.includes(true) ? true : each.includes(undefined) ? undefined : false;
  }
  const { clock } = known;
  if (clock === undefined || !("value" in condition) || !ownField(condition.value)) return undefined;
  if (condition.kind === "period") {
    const { from, to } = spanOf(condition.period);
    return clock >= from && clock < to;
  }
  if (condition.kind !== "hours") return undefined;
  const [from, to] = [sinceMidnight(condition.hours.from), sinceMidnight(condition.hours.to)];
  const time = clock - Math.floor(clock / DAY_MS) * DAY_MS;
  return from < to ? time >= from && time < to : time >= from || time < to;
}

export const holdsAt = (conditions: Condition[], cells: Known["cells"], instant: number, zone: string): boolean =>
  holds(conditions, { cells, clock: clockOf(instant, zone) }) !== false;

/** The stretch of the local clock outside which no reading meets `conditions`. */
export function envelopeOf(conditions: Condition[]): Span {
  const spans = conditions.map((condition): Span => {
    if (condition.kind === "period" && ownField(condition.value)) return spanOf(condition.period);
    if (condition.kind !== "any") return envelopeOf(condition.kind === "all" ? condition.conditions : []);
    const choices = condition.conditions.map((choice) => envelopeOf([choice]));
    return { from: Math.min(...choices.map(({ from }) => from)), to: Math.max(...choices.map(({ to }) => to)) };
  });
  return { from: Math.max(...spans.map(({ from }) => from)), to: Math.min(...spans.map(({ to }) => to)) };
}

/** The parts of a finite span of instants in which a series meets `conditions`. */
export function partsWithin(conditions: Condition[], cells: Known["cells"], span: Span, zone: string): Span[] {
  if (span.from >= span.to) return [];
  const [from, to] = [clockOf(span.from, zone), clockOf(span.to, zone)];
  const [cuts, daily] = [new Set<number>(), new Set<number>()];
  for (const condition of flatten(conditions)) {
    if (condition.kind === "period") for (const end of Object.values(spanOf(condition.period))) cuts.add(end);
    if (condition.kind === "hours") for (const end of Object.values(condition.hours)) daily.add(sinceMidnight(end));
    const value = condition.kind === "literal" ? ownField(condition.value) : undefined;
    if (condition.kind !== "literal" || value?.field.column.role !== "time") continue;
    for (let hour = 0; hour < (value.part?.startsWith("hour") ? 24 : 1); hour++) daily.add(hour * HOUR_MS);
    if (!value.part) for (const literal of condition.literals) cuts.add(readTime(String(literal)).toMillis());
  }
  for (const time of daily) {
    for (let day = Math.floor(from / DAY_MS) * DAY_MS; day < to; day += DAY_MS) cuts.add(day + time);
  }
  const parts: Span[] = [];
  let start: number | undefined;
  for (const clock of [from, ...[...cuts].filter((cut) => cut > from && cut < to).sort((a, b) => a - b)]) {
    const isIn = holds(conditions, { cells, clock }) !== false;
    if (isIn === (start !== undefined)) continue;
    const instant = clock === from ? span.from : instantOf(clock, zone);
    if (start !== undefined) parts.push({ from: start, to: instant });
    start = isIn ? instant : undefined;
  }
  return start === undefined ? parts : [...parts, { from: start, to: span.to }];
}
