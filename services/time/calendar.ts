import { DateTime, type DurationLikeObject } from "luxon";

export type Grain = "year" | "quarter" | "month" | "week" | "day";

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
export const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");

/** Wall-clock times, held as UTC so that every day has 24 hours. `to` is excluded, and equals `from` for an instant. */
export interface Span {
  from: DateTime;
  to: DateTime;
  grain?: Grain;
}

/** A date as written. What it lacks may come from its neighbour in a range or list. */
export interface Parts {
  year?: number;
  month?: number;
  day?: number;
  /** How many months it lasts from `month`: 3 for a quarter. */
  months?: number;
  /** From 1, for Monday. It must agree with the date. */
  weekday?: number;
}

/** One way to read some words as a time: written out as `parts`, fixed as a `span`, or with a `problem`. */
export interface Term {
  parts?: Parts;
  span?: Span;
  problem?: string;
  /** Applied once the date is known, as for "the week of" or a time of day. */
  adjust?(span: Span): Span;
  /**
   * What keeps it from standing alone. A `year` may be an amount and a `month` a name. A `day` lacks its month, an
   * `edge` needs "since" or the like, and a `clock` before a date may belong to a range of hours.
   */
  bare?: "year" | "month" | "day" | "edge" | "clock";
  timed?: boolean;
  /** The day that "since" or "before" counts from, when that is not the span's edge, as for "2 weeks ago". */
  since?: DateTime;
}

export interface Moment {
  /** The wall-clock time, some real minutes ago. Undefined in the hour that the clocks repeat. */
  clock(minutesAgo: number): DateTime | undefined;
  today: DateTime;
}

export function momentOf(now: Date, zone: string): Moment {
  const local = (minutesAgo: number) =>
    DateTime.fromMillis(now.getTime() - minutesAgo * 60_000, { zone, locale: "en" });
  const wall = (time: DateTime) => time.setZone("utc", { keepLocalTime: true }).startOf("second");
  const clock = (minutesAgo: number) => {
    const time = local(minutesAgo);
    return time.isValid && time.getPossibleOffsets().length > 1 ? undefined : wall(time);
  };
  return { clock, today: wall(local(0)).startOf("day") };
}

export const lasting = (from: DateTime, length: DurationLikeObject): Span => ({ from, to: from.plus(length) });

/** The whole year, month or other unit that holds `time`. */
export const unitAt = (time: DateTime, grain: Grain): Span => ({
  ...lasting(time.startOf(grain), { [grain]: 1 }),
  grain,
});

/** "This month" stops at today, but its end, and what comes after it, are those of the whole month. */
export const inFull = (span: Span): Span => (span.grain ? unitAt(span.from, span.grain) : span);

function spanIn(year: number, { month, day, months }: Parts): Span {
  const from = DateTime.utc(year, month ?? 1, day ?? 1, { locale: "en" });
  if (months) return months === 3 ? unitAt(from, "quarter") : lasting(from, { months });
  return unitAt(from, day !== undefined ? "day" : month !== undefined ? "month" : "year");
}

/** With no year, the latest that has begun. Eight years always hold a 29 February. An impossible date is invalid. */
export function spanOf(parts: Parts, today: DateTime): Span {
  let span = spanIn(parts.year ?? today.year, parts);
  for (let back = 1; parts.year === undefined && back <= 8 && !(span.from <= today); back++) {
    span = spanIn(today.year - back, parts);
  }
  return span;
}
