import { readClock } from "../../../../services/time/clock.js";
import { type Filter, Query } from "../../../../state/query.js";
import { type ClockChange, DAY, elapsed, MINUTE, readStamp, startOf } from "./clock.js";

/** What a query's filters keep of the intervals that its rows stand for. */
interface Window {
  /** The time that passes between two stamps, within the period and the hours. */
  kept(from: number, to: number, changes: ClockChange[]): number;
  /** The longest interval that the other filters on time cannot have cut into. */
  longest: number;
}

const flat = (filters: Filter[]): Filter[] => filters.flatMap((each) => ("all" in each ? flat(each.all) : [each]));

function longestUncut(filter: Filter): number {
  if ("not" in filter) return longestUncut(filter.not);
  if ("any" in filter || "all" in filter)
    return Math.min(...("any" in filter ? filter.any : filter.all).map(longestUncut));
  if ("hours" in filter || ("part" in filter && filter.part?.startsWith("hour"))) return 60 * MINUTE;
  return "period" in filter || ("part" in filter && filter.part) ? DAY : Infinity;
}

export function windowOf(params: unknown): Window {
  const filters = flat(Query.safeParse(params).data?.filters ?? []);
  const periods = filters.flatMap((filter) => ("period" in filter ? [filter.period] : []));
  const first = Math.max(...periods.map(({ from }) => (from ? readStamp(from) : -Infinity)));
  const last = Math.min(...periods.map(({ to }) => (to ? readStamp(to) + (to.length > 10 ? 0 : DAY) : Infinity)));
  const daily = filters.find((filter) => "hours" in filter);
  const [opens = 0, closes = 0] = [daily?.hours.from, daily?.hours.to].map(
    (text) => (readClock(text ?? "") ?? 0) * MINUTE,
  );
  const open = closes > opens ? closes - opens : closes - opens + DAY;
  return {
    longest: Math.min(...filters.filter((filter) => filter !== daily && !("period" in filter)).map(longestUncut)),
    kept(start, end, changes) {
      const [from, to] = [Math.max(start, first), Math.min(end, last)];
      if (!daily) return elapsed(from, to, changes);
      let length = 0;
      for (let day = startOf(from, "day") - DAY + opens; day < to; day += DAY) {
        length += elapsed(Math.max(from, day), Math.min(to, day + open), changes);
      }
      return length;
    },
  };
}
