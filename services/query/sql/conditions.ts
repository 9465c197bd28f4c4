import { LIST_SEPARATOR } from "../../../state/catalogue.js";
import type { Comparator } from "../../../state/query.js";
import { endOf } from "../bind/filter.js";
import { readTime } from "../bind/literal.js";
import { type Condition, fieldsOf, type Related, testedFields, type Value } from "../bound.js";
import type { Route } from "../paths.js";
import { sameRoute } from "../routes.js";
import { clause, enclosed, type Scope } from "./scope.js";
import { selectSql } from "./select.js";
import { labelSql, literalSql, namesOf, rankSql, timeSql, valueSql } from "./values.js";

type Kind<Name> = Extract<Condition, { kind: Name }>;

export const comparatorSql = (op: Comparator): string => (op === "!=" ? "<>" : op);

/**
 * Terms that must all hold. Conditions on the many side of a link, where that is not joined, are tested together
 * with EXISTS, so they hold of one and the same row there and repeat none here.
 */
export function conditionsSql(conditions: Condition[], scope: Scope): string[] {
  const flat = conditions.flatMap(function terms(each): Condition[] {
    return each.kind === "all" ? each.conditions.flatMap(terms) : [each];
  });
  const branches = flat.map((condition) => branchOf(condition, scope));
  return flat.flatMap((condition, index) => {
    const [branch, hop] = [branches[index], branches[index]?.at(-1)];
    if (!branch || !hop) return conditionSql(condition, scope);
    const together = branches.map((other) => other !== undefined && sameRoute(other, branch));
    if (together.indexOf(true) < index) return [];
    const inner = scope.inner(branch.slice(0, -1), hop);
    const terms = conditionsSql(
      flat.filter((_, at) => together[at]),
      inner.scope,
    );
    return `EXISTS ${subquery("1", inner.scope, [inner.tie, ...terms])}`;
  });
}

const subquery = (cell: string, scope: Scope, terms: string[]) =>
  enclosed([`SELECT ${cell}`, ...scope.from(), ...clause("WHERE", terms, " AND ")].join("\n"));

/** A negation stays outside: it says that there is no such row. */
function branchOf(condition: Condition, scope: Scope): Route | undefined {
  if (condition.kind === "related") return scope.branchOf(condition.anchor);
  if (condition.kind === "not") return undefined;
  if (!("conditions" in condition))
    return testedFields(condition)
      .map(({ route }) => scope.branchOf(route))
      .find(Boolean);
  const [first, ...others] = condition.conditions.map((inner) => branchOf(inner, scope));
  return first && others.every((other) => other && sameRoute(other, first)) ? first : undefined;
}

function conditionSql(condition: Condition, scope: Scope): string[] {
  switch (condition.kind) {
    case "related":
      return [relatedSql(condition, scope)];
    case "all":
      return conditionsSql(condition.conditions, scope);
    case "not":
      return [`NOT (${conditionsSql(condition.conditions, scope).join(" AND ") || "TRUE"})`];
    case "any": {
      const choices = condition.conditions.map((choice) => conditionsSql([choice], scope));
      const written = choices.map((terms) => (terms.length > 1 ? `(${terms.join(" AND ")})` : (terms[0] ?? "TRUE")));
      return [`(${written.join(" OR ") || "FALSE"})`];
    }
    case "period":
      return periodSql(condition, scope);
    case "hours":
      return hoursSql(condition, valueSql(condition.value, scope));
    case "other": {
      const { value, op, other } = condition;
      const side = (each: Value) => {
        const sql = valueSql(each, scope);
        return value.type !== other.type && each.type === "timestamp"
          ? `CAST(${sql} AS DATE)`
          : caseless(each, sql, scope);
      };
      return [`${side(value)} ${comparatorSql(op)} ${side(other)}`];
    }
    case "query":
      return [innerQuerySql(condition, scope)];
    case "literal":
      return [literalsSql(condition, scope)];
  }
}

const isText = (value: Value) => value.kind === "field" && value.type === "text" && !value.part;
const caseless = (value: Value, sql: string, { writer }: Scope) => (isText(value) ? writer.dialect.lower(sql) : sql);

function relatedSql({ anchor, hops, conditions, count }: Related, outer: Scope): string {
  const [first] = hops;
  if (!first) return "TRUE";
  const { scope, tie } = outer.inner(anchor, first);
  const route = [...anchor, ...hops];
  scope.join(route);
  const identity = hops.length > 1 && !hops.at(-1)?.many ? scope.identity(route) : [];
  const terms = [tie, ...identity.slice(0, 1).map((key) => `${key} IS NOT NULL`), ...conditionsSql(conditions, scope)];
  if (!count) return `EXISTS ${subquery("1", scope, terms)}`;
  if (count.op === "=" && count.value === 0) return `NOT EXISTS ${subquery("1", scope, terms)}`;
  const repeats = hops.some((hop, index) => !hop.many && hops[index - 1]?.many);
  const counted = repeats ? `count(DISTINCT (${scope.identity(route).join(", ")}))` : "count(*)";
  return `${subquery(counted, scope, terms)} ${comparatorSql(count.op)} ${count.value}`;
}

function periodSql({ value, period: { from, to } }: Kind<"period">, scope: Scope): string[] {
  const sql = valueSql(value, scope);
  if (!from && !to) return [`${sql} IS NOT NULL`];
  const end = to && (to.length > 10 ? to : endOf(to).toFormat("yyyy-MM-dd"));
  const bound = (time: string) => (value.type === "number" ? readTime(time).year : timeSql(time));
  const terms = [...(from ? [`${sql} >= ${bound(from)}`] : []), ...(end ? [`${sql} < ${bound(end)}`] : [])];
  // Bounds on the stored cell let indexes and partitions serve. They leave room for a change of the clocks.
  const stored = value.type === "number" ? undefined : scope.stored(value.field);
  if (stored && from) terms.push(`${stored} >= ${bound(from)} - INTERVAL '2 hours'`);
  if (stored && end) terms.push(`${stored} < ${bound(end)} + INTERVAL '2 hours'`);
  return terms;
}

function hoursSql({ value, hours: { from, to } }: Kind<"hours">, sql: string): string[] {
  const clock = value.type === "time" ? sql : `CAST(${sql} AS TIME)`;
  const terms = [`${clock} >= TIME '${from}'`, `${clock} < TIME '${to}'`];
  return from < to ? terms : [`(${terms.join(" OR ")})`];
}

/** Unknown for a missing cell, so that its negation does not hold either. */
const whenFilled = (sql: string, test: string) => `CASE WHEN ${sql} IS NOT NULL THEN ${test} END`;

function innerQuerySql({ value, op, query }: Kind<"query">, scope: Scope): string {
  const { dialect, stageName } = scope.writer;
  const sql = valueSql(value, scope);
  const left = namesOf(value) ? sql : caseless(value, labelSql(value, sql, dialect), scope);
  const first = dialect.name(query.columns[0]?.name ?? "");
  const cell = caseless(value, rankSql(value, first), scope);
  const select = enclosed(selectSql(query, scope.writer));
  const single = query.overGroups || query.values.length === 0;
  const bare = single && cell === first && query.columns.length === 1;
  const right = bare
    ? select
    : enclosed(`SELECT ${cell}\nFROM ${select} AS ${stageName("matches")}\nWHERE ${first} IS NOT NULL`);
  if (single || (op !== "=" && op !== "!=")) {
    // A mean of equal cells must equal them.
    const steady = value.type === "number" ? dialect.steady : (same: string) => same;
    return `${steady(`${left}`)} ${comparatorSql(op)} ${steady(right)}`;
  }
  return whenFilled(sql, `${left} ${op === "=" ? "IN" : "NOT IN"} ${right}`);
}

function literalsSql({ value, op, literals }: Kind<"literal">, scope: Scope): string {
  const { dialect } = scope.writer;
  const sql = valueSql(value, scope);
  if (op === "missing" || op === "present") return `${sql} IS ${op === "missing" ? "" : "NOT "}NULL`;
  if (op === "contains" || op === "starts_with" || op === "ends_with") {
    const text = value.type === "text" ? labelSql(value, sql, dialect) : `CAST(${sql} AS VARCHAR)`;
    return dialect.match(op, dialect.lower(text), dialect.lower(dialect.text(String(literals[0]))));
  }
  const negated = op === "!=" || op === "not_in";
  const equality = negated || op === "=" || op === "in";
  if (equality && value.kind === "field" && value.field.column.list && literals.length > 0) {
    const edge = dialect.text(LIST_SEPARATOR);
    const between = (text: string) => dialect.lower(`${edge} || ${text} || ${edge}`);
    const holds = literals.map((item) => dialect.match("contains", between(sql), between(dialect.text(String(item)))));
    // An empty list is known to lack every item.
    return `${negated ? "NOT " : ""}coalesce(${holds.join(" OR ")}, FALSE)`;
  }
  let left = sql;
  let rights = literals.map((literal) => literalSql(literal, value, dialect));
  // A table that stays in its database may have gained a spelling since its values were listed.
  const listed = isText(value) && equality && !dialect.layoutOf ? fieldsOf(value)[0]?.column.values : undefined;
  const wanted = new Set(literals.map((literal) => String(literal).toLowerCase()));
  const spellings = listed?.filter((stored) => wanted.has(stored.toLowerCase())) ?? [];
  // Naming the stored spellings spares the database from lowering every cell.
  if (spellings.length > 0) rights = spellings.map(dialect.text);
  else [left, rights] = [caseless(value, left, scope), rights.map((right) => caseless(value, right, scope))];
  if (value.type === "timestamp" && literals.every((literal) => String(literal).length <= 10))
    left = `CAST(${left} AS DATE)`;
  if (value.kind === "arithmetic") left = dialect.steady(left);

  const [first, second] = rights;
  if (first === undefined) return whenFilled(sql, negated ? "TRUE" : "FALSE");
  if (op === "between") {
    const recurs = value.type === "time" || (value.kind === "field" && value.part?.includes("_of_")) || namesOf(value);
    const wraps = value.type === "time" ? first > String(second) : Number(first) > Number(second);
    return recurs && wraps ? `(${left} >= ${first} OR ${left} <= ${second})` : `${left} BETWEEN ${first} AND ${second}`;
  }
  if (!equality) return `${left} ${op} ${first}`;
  if (second === undefined) return `${left} ${negated ? "<>" : "="} ${first}`;
  return `${left} ${negated ? "NOT IN" : "IN"} (${rights.join(", ")})`;
}
