import type { AggregateFunction } from "../../../state/query.js";
import type { BoundAggregate } from "../../query/bound.js";
import { quoteName } from "../../query/quote.js";

export const STATISTICS = ["count", "sum", "min", "max", "stddev"] as const;
export type Statistic = (typeof STATISTICS)[number];

/** What the server works out for each bucket, so that an aggregate over many buckets follows from it. */
export const NEEDS: Partial<Record<AggregateFunction, Statistic[]>> = {
  count: ["count"],
  sum: ["sum"],
  mean: ["sum", "count"],
  min: ["min"],
  max: ["max"],
  stddev: ["sum", "count", "stddev"],
};

/** The parts that an aggregate is made of. A count takes away those of `minus`, and needs the tag `filled`. */
export interface Share {
  plus: number[];
  minus?: number[];
  filled?: string;
}

/** With a space, which no column of the catalogue has. */
export const columnOf = (content: Statistic | "id"): string => `part ${content}`;

/** The aggregate over the table of parts, among the rows that meet `terms`. */
export function mergeSql({ fn, values: [value] }: BoundAggregate, share: Share, terms: string[]): string {
  const cell = (content: Statistic | "id") => quoteName(columnOf(content));
  const tests = [...terms, ...(share.filled ? [`${quoteName(share.filled)} IS NOT NULL`] : [])];
  const over = (call: string, ids = share.plus) =>
    `${call} FILTER (WHERE ${[`${cell("id")} IN (${ids})`, ...tests].join(" AND ")})`;
  const [size, total] = [cell("count"), cell("sum")];
  const count = (ids?: number[]) => `coalesce(${over(`sum(${size})`, ids)}, 0)`;
  if (fn === "count") return share.minus?.length ? `(${count()} - ${count(share.minus)})` : count();

  const { factor = 1, offset = 0 } = value?.kind === "converted" ? value : {};
  const scaled = (sql: string, shift = offset.toExponential()) => `(${sql} * ${factor.toExponential()} + ${shift})`;
  if (fn === "min" || fn === "max") return scaled(over(`${fn}(${cell(fn)})`));
  if (fn === "sum") return scaled(over(`sum(${total})`), `${offset.toExponential()} * ${count()}`);
  const mean = `${over(`sum(${total})`)} / nullif(${count()}, 0)`;
  if (fn === "mean") return scaled(mean);
  // Squares within the buckets, and between them. Covariances keep the digits that a difference of squares would lose.
  const within = over(`sum((${size} - 1) * coalesce(${cell("stddev")}, 0) ** 2)`);
  const withMeans = (other: string) => over(`covar_pop(${other}, ${total} / ${size})`);
  const between = `${over("count(*)")} * (${withMeans(total)} - ${mean} * ${withMeans(size)})`;
  return scaled(`CASE WHEN ${count()} > 1 THEN sqrt(greatest(${within} + ${between}, 0) / (${count()} - 1)) END`, "0");
}
