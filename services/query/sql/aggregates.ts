import {
  aggregatesOf,
  type BoundAggregate,
  type BoundMeasure,
  type BoundQuery,
  type Condition,
  fieldsOf,
  signatureOf,
  testedFields,
} from "../bound.js";
import { emptyGroupsOf } from "../empty-groups.js";
import type { Route } from "../paths.js";
import { determines, sharedStart } from "../routes.js";
import { conditionsSql } from "./conditions.js";
import type { Dialect } from "./dialect.js";
import { clause, enclosed, Scope, type Writer } from "./scope.js";
import { valueSql } from "./values.js";

/** Clauses from FROM to GROUP BY, and the SQL by which a SELECT before them names each group and aggregate. */
export interface Grouping {
  clauses: string[];
  groups: string[];
  aggregates: Map<string, string>;
}

/** The aggregates over the rows at the end of `route`, which one SELECT from `start` works out. */
interface Block {
  start: Route;
  route: Route;
  own: [signature: string, aggregate: BoundAggregate][];
}

const CALLS = {
  sum: "sum",
  mean: "avg",
  min: "min",
  max: "max",
  stddev: "stddev_samp",
  correlation: "corr",
  count: "count",
};

const countsThings = ({ fn }: BoundAggregate) => fn === "count" || fn === "distinct";

const typeOf = ({ fn, values }: BoundAggregate) =>
  (fn === "min" || fn === "max" ? values[0]?.type : undefined) ?? "number";

/** Aggregates over different tables are worked out apart and meet only as groups, so that neither repeats the other. */
export function groupingOf(query: BoundQuery, writer: Writer, dropsBlanks: boolean): Grouping {
  const all = new Map(
    query.measures.flatMap(({ measure }) => aggregatesOf(measure)).map((each) => [signatureOf(each), each]),
  );
  const plans = new Map<string, Block>();
  const blockAt = (start: Route, route: Route) => {
    const key = signatureOf(start) + signatureOf(route);
    const block = plans.get(key) ?? { start, route, own: [] };
    plans.set(key, block);
    return block;
  };
  for (const [key, aggregate] of all) blockAt(startOf(query, aggregate), aggregate.route).own.push([key, aggregate]);
  // A test such as "fewer than two" must also see the groups that have none.
  const reachesMany = [...all.values()].some(({ route }) => route.some((hop) => hop.many));
  if (all.size === 0 || (query.having.length > 0 && reachesMany)) blockAt([], []);
  const blocks = [...plans.values()].map((block) => blockOf(query, block, writer, dropsBlanks));
  const empty = emptyGroupsOf(query);
  if (empty) {
    const { route, conditions } = empty;
    blocks.push(blockOf({ ...query, conditions }, { start: route, route, own: [] }, writer, dropsBlanks));
  }
  const [only] = blocks;
  if (only && blocks.length === 1) return only;

  const groups = query.values.map((_, index) => `group_${index + 1}`);
  const selects = blocks.map(({ clauses, groups: keys, aggregates }) => {
    const cells = [...all].map(
      ([key, each], index) => `${aggregates.get(key) ?? writer.dialect.nothing(typeOf(each))} AS measure_${index + 1}`,
    );
    const named = keys.map((key, index) => `${key} AS ${groups[index]}`);
    return [...clause("SELECT", [...named, ...cells]), ...clauses].join("\n");
  });
  const merged = [...all].map(([key, aggregate], index): [string, string] => {
    const cell = `max(measure_${index + 1})`;
    return [key, empty || countsThings(aggregate) ? `coalesce(${cell}, 0)` : cell];
  });
  const from = `FROM ${enclosed(selects.join("\nUNION ALL\n"))} AS ${writer.stageName("by_table")}`;
  return { clauses: [from, ...clause("GROUP BY", groups)], groups, aggregates: new Map(merged) };
}

/**
 * Where a block starts. Two tables that refer to a third are peers: unless the query's own table is filtered or
 * grouped by, the peer's rows count whether or not they have a partner there.
 */
function startOf(query: BoundQuery, { route, values, conditions }: BoundAggregate): Route {
  const fork = route.findIndex((hop) => hop.many);
  const fields = [...query.values.map(({ value }) => value), ...values].flatMap(fieldsOf);
  const tested = (each: Condition): Route[] => {
    if (each.kind === "related") return [each.anchor];
    return "conditions" in each ? each.conditions.flatMap(tested) : testedFields(each).map((field) => field.route);
  };
  const filtered = [...query.conditions, ...conditions].flatMap(tested);
  const start = sharedStart([route, ...fields.map((field) => field.route), ...filtered]);
  return fork > 0 && start.length >= fork ? start.slice(0, fork + 1) : [];
}

function blockOf(query: BoundQuery, { start, route, own }: Block, writer: Writer, dropsBlanks: boolean): Grouping {
  const scope = new Scope(writer, start.at(-1)?.to ?? query.table, start);
  const groups = query.values.map(({ value }) => valueSql(value, scope));
  scope.join(route);
  const last = route.at(-1);
  const required = [
    ...(last && !last.many ? scope.identity(route).slice(0, 1) : []),
    ...(dropsBlanks ? query.filled.map(({ value }) => valueSql(value, scope)) : []),
  ];
  const terms = [...conditionsSql(query.conditions, scope), ...new Set(required.map((sql) => `${sql} IS NOT NULL`))];
  const inputs = own.map(([key, aggregate]) => ({
    key,
    aggregate,
    cells: aggregate.values.map((value) => {
      const sql = valueSql(value, scope);
      return value.type === "boolean" && !/min|max/.test(aggregate.fn) ? `CAST(${sql} AS INTEGER)` : sql;
    }),
    filter: conditionsSql(aggregate.conditions, scope).join(" AND "),
  }));
  const filtered = (sql: string, filter: string) => (filter ? `${sql} FILTER (WHERE ${filter})` : sql);

  const joined = [start, ...query.values.flatMap(({ value }) => fieldsOf(value).map((field) => field.route))];
  const repeats = joined.some((other) => !determines(route, other));
  if (!repeats || own.every(([, { fn }]) => fn === "distinct" || fn === "min" || fn === "max")) {
    const calls = inputs.map(({ key, aggregate, cells, filter }): [string, string] => [
      key,
      writer.dialect.merge?.(aggregate, (conditions) => conditionsSql(conditions, scope)) ??
        filtered(callSql(aggregate, cells, writer.dialect), filter),
    ]);
    const clauses = [...scope.from(), ...clause("WHERE", terms, " AND "), ...clause("GROUP BY", groups)];
    return { clauses, groups, aggregates: new Map(calls) };
  }

  // The joins repeat the aggregated rows, so each is first reduced to one row for each of its groups.
  const names = groups.map((_, index) => `group_${index + 1}`);
  const reduced: string[] = [];
  const calls = inputs.map(({ key, aggregate, cells, filter }): [string, string] => {
    const once = (cells.length > 0 ? cells : ["1"]).map((cell) => {
      const name = `value_${reduced.length + 1}`;
      reduced.push(`${filtered(`max(${cell})`, filter)} AS ${name}`);
      return name;
    });
    return [key, callSql(aggregate, once, writer.dialect)];
  });
  const grain = [...groups, ...scope.identity(route)];
  const select = [
    ...clause("SELECT", [...groups.map((group, index) => `${group} AS ${names[index]}`), ...reduced]),
    ...scope.from(),
    ...clause("WHERE", terms, " AND "),
    ...clause("GROUP BY", [...new Set(grain)]),
  ];
  const from = `FROM ${enclosed(select.join("\n"))} AS ${writer.stageName("each_once")}`;
  return { clauses: [from, ...clause("GROUP BY", names)], groups: names, aggregates: new Map(calls) };
}

function callSql({ fn, percentile = 50, values }: BoundAggregate, cells: string[], dialect: Dialect): string {
  const bare = (cell: string, index: number) =>
    values[index]?.kind === "field" ? cell : cell.replace(/^\((.*)\)$/s, "$1");
  const given = cells.map(bare).join(", ") || "*";
  if (fn === "distinct") return `count(DISTINCT ${given})`;
  if (fn === "median" || fn === "percentile")
    return dialect.percentile(given, Number((percentile / 100).toPrecision(12)));
  return `${CALLS[fn]}(${given})`;
}

export function measureSql(measure: BoundMeasure, grouping: Grouping, dialect: Dialect): string {
  if (measure.kind === "aggregate") {
    const sql = grouping.aggregates.get(signatureOf(measure)) ?? "NULL";
    // A correlation of constants is NaN, which would sort above every number.
    return measure.fn === "correlation" ? `nullif(${sql}, 'NaN')` : sql;
  }
  const side = (inner: BoundMeasure) => {
    const sql = measureSql(inner, grouping, dialect);
    return inner.kind === "aggregate" ? sql : `(${sql})`;
  };
  if (measure.kind === "share")
    return dialect.divide(`100.0 * ${side(measure.of)}`, `sum(${side(measure.of)}) OVER ()`);
  const left = side(measure.left);
  const right =
    measure.factor === 1 ? side(measure.right) : `(${side(measure.right)} * ${measure.factor.toExponential()})`;
  // Beside a sum that has rows, a sum without any is zero. An ungrouped comparison with nothing stays unknown.
  const sums = [measure.left, measure.right].every((inner) => inner.kind === "aggregate" && inner.fn === "sum");
  const zeroed = sums && (grouping.groups.length > 0 || measure.fn === "percent" || measure.fn === "add");
  const amount = zeroed ? `coalesce(${left}, 0)` : left;
  if (measure.fn === "ratio") return dialect.divide(left, right);
  if (measure.fn === "percent") return dialect.divide(`100.0 * ${amount}`, right);
  if (measure.fn === "change") return dialect.divide(`100.0 * (${amount} - ${right})`, `abs(${right})`);
  const op = measure.fn === "add" ? "+" : "-";
  return zeroed ? `coalesce(${amount} ${op} ${right}, ${left})` : `${left} ${op} ${right}`;
}
