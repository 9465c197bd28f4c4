import { uniqueName } from "../../sources/catalogue/names.js";
import {
  type BoundQuery,
  hasShare,
  type MeasureOutput,
  type Output,
  partsOf,
  type Sort,
  tablesOf,
  type ValueOutput,
} from "../bound.js";
import { groupingOf, measureSql } from "./aggregates.js";
import { comparatorSql, conditionsSql } from "./conditions.js";
import type { Dialect } from "./dialect.js";
import { duckdb } from "./duckdb.js";
import { clause, enclosed, Scope, type Writer } from "./scope.js";
import { labelSql, namesOf, rankSql, valueSql } from "./values.js";

const STATISTICS = { sum: "sum", mean: "avg", min: "min", max: "max" };

/** One SELECT whose columns are the query's `columns`. Every name and value in it is escaped. */
export function toSql(query: BoundQuery, dialect: Dialect = duckdb): string {
  const taken = new Set(tablesOf(query).map(({ name }) => name));
  const qualified = partsOf(query).routes.some((route) => route.length > 0);
  return selectSql(query, { dialect, qualified, stageName: (name) => uniqueName(name, taken) });
}

export function selectSql(query: BoundQuery, writer: Writer): string {
  const { dialect, stageName } = writer;
  const { having, limit, limitPer, overGroups } = query;
  const name = ({ column }: Output) => dialect.name(column.name);
  const names = [...query.values, ...query.measures].map(name);
  const stages: string[] = [];
  // A share is of all groups, so its blank group can go only afterwards.
  const lateBlanks = query.measures.some(({ measure }) => hasShare(measure)) ? query.filled : [];
  let lines = query.aggregated ? groupLines(query, writer, lateBlanks.length === 0) : rowLines(query, writer);
  const stage = (purpose: string) => {
    const title = stageName(purpose);
    stages.push(`${title} AS ${enclosed(lines.join("\n"))}`);
    return title;
  };

  const sorts = sortsOf(query);
  const order = sorts.map(({ output, direction }) => {
    return `${rankSql(output.value, name(output))}${direction === "desc" ? " DESC NULLS LAST" : ""}`;
  });
  const filled = lateBlanks.map((output) => `${name(output)} IS NOT NULL`);
  if (having.length > 0 || filled.length > 0 || query.values.some(({ value }) => namesOf(value))) {
    const from = stage("grouped");
    const tests = having.map(({ output, op, value }) => {
      const average = [`SELECT avg(${name(output)}) FROM ${from}`, ...clause("WHERE", filled, " AND ")].join(" ");
      const bound =
        value === "overall" ? overallSql(query, output, writer) : value === "average" ? `(${average})` : String(value);
      const isCount = output.measure.kind === "aggregate" && /count|distinct/.test(output.measure.fn);
      const steady = (sql: string) => (isCount || sql === String(value) ? sql : dialect.steady(sql));
      return `${steady(name(output))} ${comparatorSql(op)} ${steady(bound)}`;
    });
    lines = [...clause("SELECT", names), `FROM ${from}`, ...clause("WHERE", [...filled, ...tests], " AND ")];
  }
  if (limitPer.length > 0) {
    const from = stage("candidates");
    const place = uniqueName("place", new Set([...query.values, ...query.measures].map(({ column }) => column.name)));
    const window = `PARTITION BY ${limitPer.map(name).join(", ")} ORDER BY ${order.join(", ")}`;
    lines = [`SELECT *, row_number() OVER (${window}) AS ${place}`, `FROM ${from}`];
    lines = [...clause("SELECT", names), `FROM ${stage("ranked")}`, `WHERE ${place} <= ${limit}`];
    lines.push(...clause("ORDER BY", [...limitPer.map((output) => rankSql(output.value, name(output))), place]));
  } else if (!overGroups || limit !== undefined) {
    lines.push(...clause("ORDER BY", order), ...(limit === undefined ? [] : [`LIMIT ${limit}`]));
  }
  if (overGroups) {
    const { fn, column } = overGroups;
    const [first = "*"] = query.measures.map(name);
    const call =
      fn === "count" ? "count(*)" : fn === "median" ? dialect.percentile(first, 0.5) : `${STATISTICS[fn]}(${first})`;
    lines = [`SELECT ${call} AS ${dialect.name(column.name)}`, `FROM ${stage("kept")}`];
  }
  return [...(stages.length > 0 ? [`WITH ${stages.join(", ")}`] : []), ...lines].join("\n");
}

/** The order that was asked for, then enough to settle every tie. A plain list keeps the order of its source. */
export function sortsOf(query: BoundQuery): Sort[] {
  const { order, values, aggregated, limitPer } = query;
  const { routes, conditions } = partsOf(query);
  const isPlain =
    routes.every((route) => route.length === 0) &&
    conditions.every(({ kind, ...rest }) => kind !== "query" && !("literals" in rest && rest.literals.length > 1));
  if (!aggregated && order.length === 0 && limitPer.length === 0 && isPlain) return [];
  const isKey = ({ value }: ValueOutput) =>
    value.kind === "field" && value.field.route.length === 0 && query.table.key.includes(value.field.column.name);
  const keys = aggregated || routes.flat().some((hop) => hop.many) ? [] : values.filter(isKey);
  const settling = keys.length > 0 && keys.length === query.table.key.length ? keys : values;
  const rest = settling.filter((value) => !order.some(({ output }) => output === value));
  return [...order, ...rest.map((output): Sort => ({ output, direction: "asc" }))];
}

function aliased(sql: string, { column }: Output, { dialect }: Writer): string {
  const name = dialect.name(column.name);
  return sql.replace(/^\w+\./, "") === name ? sql : `${sql} AS ${name}`;
}

function rowLines(query: BoundQuery, writer: Writer): string[] {
  const scope = new Scope(writer, query.table, []);
  const cells = query.values.map((output) =>
    aliased(labelSql(output.value, valueSql(output.value, scope), writer.dialect), output, writer),
  );
  const terms = conditionsSql(query.conditions, scope);
  return [...clause("SELECT", cells), ...scope.from(), ...clause("WHERE", terms, " AND ")];
}

function groupLines(query: BoundQuery, writer: Writer, dropsBlanks: boolean): string[] {
  const grouping = groupingOf(query, writer, dropsBlanks);
  const cells = [
    ...query.values.map((output, index) =>
      aliased(labelSql(output.value, grouping.groups[index] ?? "", writer.dialect), output, writer),
    ),
    ...query.measures.map((output) => aliased(measureSql(output.measure, grouping, writer.dialect), output, writer)),
  ];
  return [...clause("SELECT", cells), ...grouping.clauses];
}

function overallSql(query: BoundQuery, output: MeasureOutput, writer: Writer): string {
  const whole = { ...query, values: [], measures: [output], having: [], filled: [] };
  return enclosed(groupLines(whole, writer, false).join("\n"));
}
