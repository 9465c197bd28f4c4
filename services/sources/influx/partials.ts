import type { TimePart } from "../../../state/query.js";
import {
  aggregatesOf,
  type BoundAggregate,
  type BoundQuery,
  type Condition,
  fieldsOf,
  signatureOf,
  type Value,
} from "../../query/bound.js";
import type { Dialect } from "../../query/sql/dialect.js";
import { duckdb } from "../../query/sql/duckdb.js";
import { mergeSql, NEEDS, type Share, type Statistic } from "./merge.js";
import { DAY_MS, grainOf, HOUR_MS } from "./spans.js";
import type { Column, Layout } from "./syntax.js";
import { among, isFilled, isSettled, termsOf, testedBy, translate, whereOf, witnessesOf } from "./where.js";

const LENGTHS: Partial<Record<TimePart, number>> = { day: DAY_MS, hour: HOUR_MS };

/** Statistics of one field, over the points that meet `where` as well as the query's conditions. */
export interface Part {
  id: number;
  field: Column;
  where: string[];
  statistics: Set<Statistic>;
}

/** How the server aggregates for each bucket of time and set of tags, and how DuckDB finishes from there. */
export interface Partials {
  parts: Part[];
  where: string[];
  by: Column[];
  /** The length of a bucket, which is infinite when time plays no part. */
  grain: number;
  /** True when each bucket is a whole group and nothing needs its size, so that its mean needs no weight. */
  isFinal: boolean;
  /** The query without the conditions that the server settles, and the dialect that merges the parts. */
  finish: { query: BoundQuery; dialect: Dialect };
}

/** Undefined when the query needs single rows, as a median or a list does. */
export function planPartials(query: BoundQuery, layout: Layout): Partials | undefined {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const witnesses = witnessesOf(query, layout);
  const readsField = (condition: Condition) => testedBy(layout.fields, [condition]).length > 0;
  const isKey = (value: Value) => value.kind === "field" && !among(layout.fields, value);
  const groups = query.values.map(({ value }) => value);
  const own = aggregates.flatMap(({ conditions }) => termsOf(conditions));
  const all = [...witnesses.rest, ...own];
  if (!query.aggregated || !groups.every(isKey)) return undefined;
  if (!all.filter(readsField).every((condition) => translate(condition, layout).exact)) return undefined;

  const parts = new Map<string, Part>();
  const partOf = (field: Column, where: string[], statistics: Statistic[]) => {
    const key = JSON.stringify([field.name, where]);
    const part = parts.get(key) ?? { id: parts.size, field, where, statistics: new Set() };
    for (const statistic of statistics) part.statistics.add(statistic);
    parts.set(key, part);
    return part.id;
  };
  // InfluxQL counts fields, not points. Each field adds the points that have it and none of the fields before it.
  const points = (where: string[]): Share => ({
    plus: layout.fields.map((field) => partOf(field, where, ["count"])),
    minus: layout.fields.slice(1).map((field, index) => {
      const earlier = layout.fields.slice(0, index + 1).map((other) => isFilled(layout, other));
      return partOf(field, [...where, `(${earlier.join(" OR ")})`], ["count"]);
    }),
  });
  const keys = [...groups];
  const shares = new Map<string, Share>();
  for (const aggregate of aggregates) {
    const { fn, values, conditions } = aggregate;
    const [value] = values;
    const where = whereOf(termsOf(conditions).filter(readsField), layout);
    if (!value || (fn === "count" && among([layout.time, ...layout.tags], value))) {
      keys.push(...values.filter((each) => among(layout.tags, each)));
      shares.set(signatureOf(aggregate), { ...points(where), filled: among(layout.tags, value)?.name });
    } else if (isKey(value)) {
      if (!/distinct|min|max/.test(fn) || where.length > 0) return undefined;
      keys.push(value);
    } else {
      const field = among(layout.fields, value.kind === "converted" ? value.from : value);
      const needs = NEEDS[fn];
      if (!field || !needs || (field.type !== "number" && (fn !== "count" || field.type === "text"))) return undefined;
      const isShifted = fn === "sum" && value.kind === "converted";
      shares.set(signatureOf(aggregate), { plus: [partOf(field, where, isShifted ? ["sum", "count"] : needs)] });
    }
  }
  // A group exists if it has a point, even one that none of its aggregates takes.
  if (groups.length > 0 || shares.size < aggregates.length) {
    for (const field of witnesses.fields)
      if (!parts.has(JSON.stringify([field.name, []]))) partOf(field, [], ["count"]);
  }

  const left = witnesses.rest.filter((condition) => !isSettled(condition, layout));
  const tested = [...left, ...own.filter((condition) => !readsField(condition))];
  const grain = grainOf(keys, tested);
  if (grain === undefined) return undefined;
  const named = new Set(keys.flatMap(fieldsOf).map(({ column }) => column.name));
  const by = layout.tags.filter((tag) => named.has(tag.name) || testedBy([tag], tested).length > 0);
  const merge = (aggregate: BoundAggregate, write: (conditions: Condition[]) => string[]) => {
    const share = shares.get(signatureOf(aggregate));
    return (
      share && mergeSql(aggregate, share, write(termsOf(aggregate.conditions).filter((each) => !readsField(each))))
    );
  };
  const finish = { query: { ...query, conditions: left }, dialect: { ...duckdb, merge } };
  const isFinal =
    groups.some((value) => value.kind === "field" && value.part && LENGTHS[value.part] === grain) &&
    by.every((tag) => groups.some((value) => among([tag], value))) &&
    aggregates.every(({ fn }) => fn === "mean" || fn === "min" || fn === "max") &&
    query.having.every(({ value }) => value !== "overall");
  return { parts: [...parts.values()], where: whereOf(witnesses.rest, layout), by, grain, isFinal, finish };
}
