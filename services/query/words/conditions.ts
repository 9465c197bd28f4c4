import type { Literal, ValueFilter } from "../../../state/query.js";
import { formatLabel, formatNumber } from "../../text/prose.js";
import { listOf } from "../../text/words.js";
import { describePeriod } from "../../time/describe.js";
import { type Condition, fieldsOf, type Related } from "../bound.js";
import { forksOf, type Route } from "../paths.js";
import { describeQuery, describeScope, describeSort, groupNames } from "./query.js";
import { answerIn, countable, describeField, describeRow, describeValue, isPlainDate, rowsOf } from "./values.js";

const MOST_LITERALS = 8;

export const RELATIONS: Record<ValueFilter["op"], string> = {
  "=": "is",
  "!=": "is not",
  ">": "is above",
  ">=": "is at least",
  "<": "is below",
  "<=": "is at most",
  in: "is",
  not_in: "is not",
  between: "is between",
  contains: "contains",
  starts_with: "starts with",
  ends_with: "ends with",
  missing: "is missing",
  present: "is given",
};
const IN_TIME: Partial<typeof RELATIONS> = {
  ">": "is after",
  ">=": "is on or after",
  "<": "is before",
  "<=": "is on or before",
};
const IN_LIST: Partial<typeof RELATIONS> = {
  "=": "include",
  in: "include",
  "!=": "do not include",
  not_in: "do not include",
};
const AMOUNTS = {
  "=": "exactly",
  "!=": "other than",
  ">": "more than",
  ">=": "at least",
  "<": "fewer than",
  "<=": "at most",
};

export const withUnit = (value: number, unit?: string): string =>
  formatNumber(value, { exact: true }) + (!unit ? "" : unit === "%" ? unit : ` ${unit}`);

/** Words that follow a noun, with a space before them: " in March 2024 where colour is red". Empty for no conditions. */
export function describeConditions(conditions: Condition[]): string {
  const [phrases, clauses]: [string[], string[]] = [[], []];
  for (const condition of conditions) {
    const phrase = asPhrase(condition);
    const joint = phrase?.startsWith("with ") && phrases.at(-1)?.includes(" with ") ? " and" : "";
    if (phrase) phrases.push(`${joint} ${phrase}`);
    else clauses.push(asClause(condition, conditions.length > 1));
  }
  // A bare "where" after a related table would seem to be about that table.
  const lead = /^( and)? with /.test(phrases.at(-1) ?? "") ? ", and where" : " where";
  return phrases.join("") + (clauses.length > 0 ? `${lead} ${clauses.join(" and ")}` : "");
}

/** The conditions as briefly as a column's name needs them: "red in March 2024". */
export function nameConditions(conditions: Condition[]): string {
  const named = conditions.map((condition) => {
    const isName = condition.kind === "literal" && condition.value.type === "text" && /^(=|in)$/.test(condition.op);
    if (isName && fieldsOf(condition.value)[0]?.column.role !== "flag") return condition.given.join(" or ");
    return condition.kind === "period"
      ? describePeriod(condition.period)
      : (asPhrase(condition) ?? asClause(condition));
  });
  return named.join(" ");
}

function asPhrase(condition: Condition): string | undefined {
  if (condition.kind === "related") return describeRelated(condition);
  if (condition.kind === "period" || condition.kind === "hours") {
    const { field } = condition.value;
    return describeTime(condition) + (isPlainDate(field) ? "" : ` (by ${describeField(field)})`);
  }
  const [inner] = condition.kind === "not" ? condition.conditions : [];
  return inner?.kind === "related" && !inner.count
    ? describeRelated({ ...inner, count: { op: "=", value: 0 } })
    : undefined;
}

const describeTime = (condition: Extract<Condition, { kind: "period" | "hours" }>) =>
  condition.kind === "period"
    ? describePeriod(condition.period)
    : `between ${condition.hours.from} and ${condition.hours.to}`;

/** How related rows are tied to the row, where their name does not say it. */
function describeLink(hops: Route, one: boolean): string | undefined {
  const [[shared], [self, further]] = [forksOf(hops), hops];
  if (shared) return ` of the same ${describeRow(shared.to, [shared])}`;
  if (!self?.many || self.from !== self.to || further) return undefined;
  return ` that ${one ? "has" : "have"} them as ${describeRow(self.to, [{ ...self, many: false }])}`;
}

function describeRelated({ table, hops, count, conditions }: Related): string {
  const none = count?.op === "=" && count.value === 0;
  const amount = none ? "no " : count ? `${AMOUNTS[count.op]} ${count.value} ` : "at least one ";
  // A row that is only referred to is reached through the rows that refer to it, so those are named.
  const between = hops.findLast(({ many }) => many)?.to ?? table;
  const named = conditions.length > 0 && (!count || none) ? between : table;
  const one = !count || count.value === 1;
  const rows = one ? countable(named === table ? describeRow(table, hops) : named.label) : rowsOf(named);
  const link = describeLink(hops, one) ?? (named === between ? "" : ` through ${rowsOf(between)}`);
  const inner = describeConditions(conditions);
  return `with ${amount}${rows}${link}${conditions.length > 1 ? ` (${inner.trim()})` : inner}`;
}

function asClause(condition: Condition, nested = false): string {
  if (condition.kind === "related") return `it is one ${describeRelated(condition)}`;
  if ("conditions" in condition) {
    const { kind, conditions } = condition;
    const [only] = conditions;
    const parts = only?.kind === "all" && conditions.length === 1 ? only.conditions : conditions;
    if (kind === "not" && parts.length > 1 && parts.some((part) => part.kind === "hours")) {
      const negated = parts.map((part): Condition => ({ kind: "not", conditions: [part] }));
      return asClause({ kind: "any", conditions: negated }, nested);
    }
    if (kind === "not" && only && "value" in only && asClause(only).startsWith(`${describeValue(only.value)} is `)) {
      const subject = `${describeValue(only.value)} is `;
      const rest = asClause(only).slice(subject.length);
      return subject + (rest.startsWith("not ") ? rest.slice(4) : `not ${rest}`);
    }
    const text = conditions.map((inner) => asClause(inner, kind !== "not")).join(kind === "any" ? " or " : " and ");
    if (kind === "not") return `it is not so that (${text})`;
    return !only
      ? kind === "any"
        ? "nothing matches"
        : "anything matches"
      : nested && conditions.length > 1
        ? `(${text})`
        : text;
  }
  if (condition.kind === "period" || condition.kind === "hours") {
    return `${describeField(condition.value.field)} is ${describeTime(condition)}`;
  }
  const { value, op } = condition;
  const dated = value.type === "date" || value.type === "timestamp";
  const wording = dated ? IN_TIME : value.kind === "field" && value.field.column.list ? IN_LIST : {};
  const start = `${describeValue(value)} ${wording[op] ?? RELATIONS[op]}`;
  if (condition.kind === "other") return `${start} ${describeValue(condition.other)}`;
  if (condition.kind === "query") {
    const { query } = condition;
    const [[sort], [group, second]] = [query.order, groupNames(query)];
    const isBest =
      query.aggregated && query.limit === 1 && query.limitPer.length + query.having.length === 0 && !second;
    if (isBest && sort && !query.overGroups)
      return `${start} the ${group} with the ${describeSort(sort)}${describeScope(query)}`;
    const words = describeQuery(query);
    return query.values.length === 0 ? `${start} the ${words}` : `${start} among (${words})`;
  }
  if (op === "missing" || op === "present") return start;
  const isAmount = fieldsOf(value).every(({ column }) => column.role === "measure");
  const say = (literal: Literal) => {
    const answer = value.kind === "field" && answerIn(value.field.column, literal);
    if (answer) return answer;
    if (typeof literal === "number") return isAmount ? withUnit(literal, condition.unit) : String(literal);
    if (/^contains|_with$/.test(op)) return `"${literal}"`;
    const stored = fieldsOf(value)[0]?.column.values ?? [];
    const spellings = stored.filter((text) => text.toLowerCase() === String(literal).toLowerCase());
    return formatLabel(spellings.length === 1 ? spellings[0] : literal);
  };
  const { given } = condition;
  if (given.length === 0 || given.length > MOST_LITERALS) return `${start} one of ${given.length} given values`;
  return `${start} ${listOf(given.map(say), op === "between" ? "conjunction" : "disjunction")}`;
}
