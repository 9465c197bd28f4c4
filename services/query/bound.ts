import type { ColumnType, TableInfo } from "../../state/catalogue.js";
import type {
  AggregateFunction,
  Combination,
  Comparator,
  Having,
  HoursFilter,
  Literal,
  Measure,
  PeriodFilter,
  Query,
  TimePart,
  ValueFilter,
} from "../../state/query.js";
import type { Column } from "../../state/table.js";
import type { ResolvedField, Route } from "./paths.js";

// A query with every name resolved and every type checked. All routes start at the query's table.

/** What one row gives. Under a `part`, `type` is that of the part's label. */
export type Value = { type: ColumnType; unit?: string } & (
  | { kind: "field"; field: ResolvedField; part?: TimePart }
  | { kind: "arithmetic"; left: Value; op: "+" | "-" | "*" | "/"; right: Value }
  | { kind: "converted"; from: Value; factor: number; offset: number }
);
export type FieldValue = Extract<Value, { kind: "field" }>;

export type Condition =
  /** `literals` are in the value's own type and unit, and `given` as the query wrote them, in `unit`. */
  | { kind: "literal"; value: Value; op: ValueFilter["op"]; literals: Literal[]; given: Literal[]; unit?: string }
  | { kind: "other"; value: Value; op: Comparator; other: Value }
  | { kind: "query"; value: Value; op: Comparator; query: BoundQuery }
  | { kind: "period"; value: FieldValue; period: PeriodFilter["period"] }
  | { kind: "hours"; value: FieldValue; hours: HoursFilter["hours"] }
  | Related
  | { kind: "any" | "all" | "not"; conditions: Condition[] };

export interface Related {
  kind: "related";
  /** The row that must have related rows, and the hops from there to them. */
  anchor: Route;
  hops: Route;
  table: TableInfo;
  conditions: Condition[];
  count?: { op: Comparator; value: number };
}

export interface BoundAggregate {
  kind: "aggregate";
  fn: AggregateFunction;
  /** Whose rows it runs over. */
  table: TableInfo;
  route: Route;
  /** None for a count of rows, and two for a correlation. */
  values: Value[];
  percentile?: number;
  conditions: Condition[];
  /** The same aggregate as a measure of the query's own table. Absent within a named measure. */
  source?: Extract<Measure, { fn: AggregateFunction }>;
}

export type BoundMeasure = { unit?: string; named?: { name: string; conditions: Condition[] } } & (
  | BoundAggregate
  | { kind: "combination"; fn: Combination["fn"]; left: BoundMeasure; right: BoundMeasure; factor: number }
  | { kind: "share"; of: BoundMeasure }
);

/** A column of the result. `implied` marks what is shown without being asked for: a key's labels, a ratio's sides. */
export type Output = { column: Column; implied?: boolean } & (
  | { value: Value; measure?: undefined }
  | { measure: BoundMeasure; value?: undefined }
);
export type ValueOutput = Extract<Output, { value: Value }>;
export type MeasureOutput = Extract<Output, { measure: BoundMeasure }>;

export interface Sort {
  output: Output;
  direction: "asc" | "desc";
}

export interface BoundQuery {
  table: TableInfo;
  conditions: Condition[];
  /** False for a list of rows. */
  aggregated: boolean;
  /** The columns of a list, or the groups. */
  values: ValueOutput[];
  measures: MeasureOutput[];
  having: (Omit<Having, "measure"> & { output: MeasureOutput })[];
  /** The order that was asked for or is the default. Ties are broken by `values`. */
  order: Sort[];
  limit?: number;
  limitPer: ValueOutput[];
  overGroups?: { fn: NonNullable<Query["overGroups"]>; column: Column };
  /** Groups in which a blank is no group: a ranking of names has no place for "no name". */
  filled: ValueOutput[];
  /** The columns of the result. */
  columns: Column[];
}

export function fieldsOf(value: Value): ResolvedField[] {
  if (value.kind === "field") return [value.field];
  return value.kind === "converted" ? fieldsOf(value.from) : [value.left, value.right].flatMap(fieldsOf);
}

export function aggregatesOf(measure: BoundMeasure): (BoundMeasure & BoundAggregate)[] {
  if (measure.kind === "aggregate") return [measure];
  return measure.kind === "share" ? aggregatesOf(measure.of) : [measure.left, measure.right].flatMap(aggregatesOf);
}

export const hasShare = (measure: BoundMeasure): boolean =>
  measure.kind === "share" || (measure.kind === "combination" && [measure.left, measure.right].some(hasShare));

/** Each condition and those within it, but not those of another query. */
export const flatten = (conditions: Condition[]): Condition[] =>
  conditions.flatMap((condition) => [condition, ...("conditions" in condition ? flatten(condition.conditions) : [])]);

/** The fields that one condition reads itself. */
export const testedFields = (condition: Condition): ResolvedField[] =>
  "value" in condition ? [condition.value, ...("other" in condition ? [condition.other] : [])].flatMap(fieldsOf) : [];

/** Everything that a query reads, also through the queries within it. */
export function partsOf(query: BoundQuery): { conditions: Condition[]; fields: ResolvedField[]; routes: Route[] } {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const conditions = flatten([...query.conditions, ...aggregates.flatMap((aggregate) => aggregate.conditions)]);
  const values = [...query.values.map(({ value }) => value), ...aggregates.flatMap((aggregate) => aggregate.values)];
  const fields = [...values.flatMap(fieldsOf), ...conditions.flatMap(testedFields)];
  const hops = conditions.flatMap((condition) => (condition.kind === "related" ? [condition.hops] : []));
  const inner = conditions.flatMap((condition) => (condition.kind === "query" ? partsOf(condition.query) : []));
  return {
    conditions: [...conditions, ...inner.flatMap((parts) => parts.conditions)],
    fields: [...fields, ...inner.flatMap((parts) => parts.fields)],
    routes: [
      ...[...fields, ...aggregates].map(({ route }) => route),
      ...hops,
      ...inner.flatMap(({ routes }) => routes),
    ],
  };
}

export function tablesOf(query: BoundQuery): TableInfo[] {
  const { conditions, routes } = partsOf(query);
  const inner = conditions.flatMap((condition) => (condition.kind === "query" ? [condition.query.table] : []));
  return [...new Set([query.table, ...inner, ...routes.flat().map((hop) => hop.to)])];
}

const ids = new WeakMap<object, number>();
let lastId = 0;

/** Equal for two values, conditions or measures that mean the same. */
export function signatureOf(bound: Value | BoundMeasure | Route): string {
  return JSON.stringify(bound, (key, item) => {
    if (key === "source" || key === "named") return undefined;
    if (typeof item !== "object" || item === null || !("warnings" in item || "link" in item)) return item;
    // Tables, columns and hops are the catalogue's own objects.
    if (!ids.has(item)) ids.set(item, ++lastId);
    return ids.get(item);
  });
}
