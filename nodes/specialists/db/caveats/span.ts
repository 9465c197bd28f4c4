import { endOf } from "../../../../services/query/bind/filter.js";
import { readTime } from "../../../../services/query/bind/literal.js";

/** In milliseconds. `to` is excluded. */
export type Span = { from: number; to: number };

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** A period on the local clock. An open end is infinite. */
export const spanOf = ({ from, to }: { from?: string; to?: string }): Span => ({
  from: from ? readTime(from).toMillis() : -Infinity,
  to: to ? endOf(to).toMillis() : Infinity,
});
