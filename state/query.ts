import { z } from "zod";

/**
 * `column` of the table in scope, or `table.column`, reached along the shortest chain of keys. Where two keys lead
 * to one table, or a table refers to itself, `key_column>table.column` names the key to follow.
 */
const Field = z.string().min(1);

/** A column, or arithmetic within one row. One date minus another gives days. */
export const Operand = z.union([
  Field,
  z.strictObject({ left: Field, op: z.enum(["+", "-", "*", "/"]), right: Field }),
]);
export type Operand = z.infer<typeof Operand>;

/** Buckets along the calendar, labelled 2024, `2024-Q1`, `2024-03`, the week's Monday, the date, `2024-03-05T14:00`. */
export const TIME_BUCKETS = ["year", "quarter", "month", "week", "day", "hour"] as const;

/** Parts that recur, labelled `Monday`, `weekday` or `weekend`, 0 to 23, 1 to 31, `March`, 1 to 4. */
const TIME_CYCLES = ["weekday", "day_type", "hour_of_day", "day_of_month", "month_of_year", "quarter_of_year"] as const;

export const TimePart = z.enum([...TIME_BUCKETS, ...TIME_CYCLES]);
export type TimePart = z.infer<typeof TimePart>;

export const Group = z.strictObject({ column: Field, part: TimePart.optional() });
export type Group = z.infer<typeof Group>;

export const Comparator = z.enum(["=", "!=", ">", ">=", "<", "<="]);
export type Comparator = z.infer<typeof Comparator>;

const Literal = z.union([z.string(), z.number(), z.boolean()]);
export type Literal = z.infer<typeof Literal>;

const Operator = z.enum([
  ...Comparator.options,
  ...(["in", "not_in", "between", "contains", "starts_with", "ends_with", "missing", "present"] as const),
]);

/** Text is compared without regard to case. A missing cell meets no condition but `missing`, negated or not. */
export interface ValueFilter {
  column: Operand;
  part?: TimePart;
  op: z.infer<typeof Operator>;
  /** A list for `in` and `not_in`, and both ends, included, for `between`. An empty `in` matches nothing. */
  value?: Literal | Literal[];
  /** The unit of `value`, when it is not the column's. */
  unit?: string;
  /** Instead of `value`: another column of the same row, under the same `part`. */
  other?: string;
  /** Instead of `value`: the first column of another query's result. */
  query?: Query;
}

/** Local dates, both included, or local times such as `2024-03-05T14:00`, of which `to` is excluded. */
export interface PeriodFilter {
  column: string;
  period: { from?: string; to?: string };
}

/** Times of day as `HH:MM`; `to` is excluded, and may be `24:00` or lie past midnight. */
export interface HoursFilter {
  column: string;
  hours: { from: string; to: string };
}

/** Rows that have a row of the `related` table (`table` or `key_column>table`) meeting all of `where`. */
export interface RelatedFilter {
  related: string;
  where?: Filter[];
  /** How many such rows. At least one, unless given. */
  count?: { op: Comparator; value: number };
}

export type Filter =
  ValueFilter | PeriodFilter | HoursFilter | RelatedFilter | { any: Filter[] } | { all: Filter[] } | { not: Filter };

export const AggregateFunction = z.enum([
  ...(["count", "distinct", "sum", "mean", "median", "min", "max", "stddev", "percentile", "correlation"] as const),
]);
export type AggregateFunction = z.infer<typeof AggregateFunction>;

/** Runs over the rows of its column's own table, each once, whatever else the query joins. */
export interface Aggregate {
  fn: AggregateFunction;
  /** Left out only for a `count` of rows. A `count` of a column counts its filled cells. */
  column?: Operand;
  /** Whose rows to aggregate, when not the column's table or, for a `count` of rows, the query's. */
  table?: string;
  /** The second column of a `correlation`. */
  with?: string;
  /** From 0 to 100. */
  percentile?: number;
  /** For `distinct`: count time buckets, such as days, instead of instants. */
  part?: TimePart;
  /** Conditions for this measure alone. */
  where?: Filter[];
  /** The unit to convert to. */
  unit?: string;
  as?: string;
}

/**
 * `percent` is 100 × left ÷ right, `difference` is left − right, and `change` is the percentage by which left
 * differs from right. The result shows both sides too, after the measures.
 */
export interface Combination {
  fn: "ratio" | "percent" | "difference" | "change" | "add";
  left: Measure;
  right: Measure;
  as?: string;
}

/** Each group's percentage of the total over all groups, before any `having` or `limit`. */
export interface Share {
  fn: "share";
  of: Measure;
  as?: string;
}

/** A measure that the catalogue defines. */
export interface Named {
  fn: "named";
  name: string;
  where?: Filter[];
  as?: string;
}

export type Measure = Aggregate | Combination | Share | Named;

export interface Having {
  measure: Measure;
  op: Comparator;
  /** A number, in the measure's unit; the same measure over all groups' rows together; or its mean over the groups. */
  value: number | "overall" | "average";
}

/** One of `measure` and `column`. A measure that is not in `measures` is shown after them. */
export interface Order {
  measure?: Measure;
  column?: Operand;
  direction: "asc" | "desc";
}

/** With neither `measures` nor `groupBy`, a query lists rows. `groupBy` alone lists the distinct combinations. */
export interface Query {
  table: string;
  /** The columns of a list of rows. All of the table's, unless given. */
  select?: string[];
  measures?: Measure[];
  filters?: Filter[];
  /** Grouping by a table's key also shows that table's label columns. */
  groupBy?: Group[];
  having?: Having[];
  /** Reduces the groups to one row: how many there are, or a statistic of their first measure. */
  overGroups?: "count" | "sum" | "mean" | "median" | "min" | "max";
  /** Missing values sort last. Unless given: time groups in time order, others by the first measure, largest first. */
  orderBy?: Order[];
  limit?: number;
  /** Applies `limit` within each of these groups. */
  limitPer?: Group[];
}

const filters = z.lazy(() => z.array(Filter).optional());
const as = z.string().min(1).max(80).optional();
const localTime = z.string().regex(/^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?$/, "Use YYYY-MM-DD or YYYY-MM-DDTHH:MM");
const timeOfDay = z.string().regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, "Use HH:MM");

// These three refer to each other, so their types are written out above and the schemas are checked against them.
export const Filter: z.ZodType<Filter> = z.lazy(() =>
  z.union([
    z.strictObject({
      column: Operand,
      part: TimePart.optional(),
      op: Operator,
      value: z.union([Literal, z.array(Literal)]).optional(),
      unit: z.string().optional(),
      other: Field.optional(),
      query: Query.optional(),
    }),
    z.strictObject({ column: Field, period: z.strictObject({ from: localTime.optional(), to: localTime.optional() }) }),
    z.strictObject({ column: Field, hours: z.strictObject({ from: timeOfDay, to: timeOfDay }) }),
    z.strictObject({
      related: z.string(),
      where: filters,
      count: z.strictObject({ op: Comparator, value: z.number() }).optional(),
    }),
    z.strictObject({ any: z.array(Filter) }),
    z.strictObject({ all: z.array(Filter) }),
    z.strictObject({ not: Filter }),
  ]),
);

export const Measure: z.ZodType<Measure> = z.lazy(() =>
  z.discriminatedUnion("fn", [
    z.strictObject({
      fn: AggregateFunction,
      column: Operand.optional(),
      table: z.string().optional(),
      with: Field.optional(),
      percentile: z.number().min(0).max(100).optional(),
      part: TimePart.optional(),
      where: filters,
      unit: z.string().optional(),
      as,
    }),
    z.strictObject({
      fn: z.enum(["ratio", "percent", "difference", "change", "add"]),
      left: Measure,
      right: Measure,
      as,
    }),
    z.strictObject({ fn: z.literal("share"), of: Measure, as }),
    z.strictObject({ fn: z.literal("named"), name: z.string(), where: filters, as }),
  ]),
);

export const Query: z.ZodType<Query> = z.strictObject({
  table: z.string(),
  select: z.array(Field).optional(),
  measures: z.array(Measure).optional(),
  filters,
  groupBy: z.array(Group).optional(),
  having: z
    .array(
      z.strictObject({
        measure: Measure,
        op: Comparator,
        value: z.union([z.number(), z.enum(["overall", "average"])]),
      }),
    )
    .optional(),
  overGroups: z.enum(["count", "sum", "mean", "median", "min", "max"]).optional(),
  orderBy: z
    .array(
      z.strictObject({ measure: Measure.optional(), column: Operand.optional(), direction: z.enum(["asc", "desc"]) }),
    )
    .optional(),
  limit: z.number().int().min(1).optional(),
  limitPer: z.array(Group).optional(),
});
