import { listOf } from "../../text/words.js";
import type { BoundQuery, Output, Sort } from "../bound.js";
import { describeConditions, RELATIONS, withUnit } from "./conditions.js";
import { describeMeasure, pluralOf, STATISTICS } from "./measures.js";
import { asNoun, describeGroup, describeValue, rowsOf } from "./values.js";

export const describeOutput = ({ value, measure }: Output): string =>
  value ? describeValue(value) : describeMeasure(measure);

export const groupNames = ({ values }: Pick<BoundQuery, "values">): string[] =>
  values.flatMap(({ value, implied }) => (implied ? [] : describeGroup(value)));

/** Like `describeConditions`, for the groups that are kept. */
export function describeHaving({ having }: BoundQuery): string {
  const tests = having.map(({ output, op, value }) => {
    const yardstick = value === "overall" ? "the overall figure" : "the average over the groups";
    const bound = typeof value === "number" ? withUnit(value, output.column.unit) : yardstick;
    return `${describeOutput(output)} ${RELATIONS[op]} ${bound}`;
  });
  return tests.length > 0 ? ` whose ${tests.join(" and whose ")}` : "";
}

/** Words for the rows that a query keeps, to follow its measures. Empty when it keeps all. */
export function describeScope({ table, conditions, measures }: BoundQuery): string {
  const where = describeConditions(conditions);
  const [first, second] = measures.filter(({ implied }) => !implied).map(({ measure }) => measure);
  const plain = !second && first?.kind === "aggregate" && !first.named && first.conditions.length === 0;
  const isOwn = plain && first.route.length === 0;
  const isTimeOnly = conditions.every(({ kind }) => kind === "period" || kind === "hours");
  if (!where || (isOwn && (first.values.length === 0 || isTimeOnly))) return where;
  return ` ${isOwn && !/count|distinct|correlation/.test(first.fn) ? "of" : "among"} ${rowsOf(table)}${where}`;
}

/** "highest weight", "earliest date", "most visits" */
export function describeSort({ output, direction }: Sort): string {
  const timed = output.column.role === "time" || /date|time/.test(output.value?.type ?? "");
  const [least, most] = timed ? ["earliest", "latest"] : ["lowest", "highest"];
  const words = timed ? asNoun(describeOutput(output)) : describeOutput(output);
  const counted = output.measure?.kind === "aggregate" && /^(total )?number of /.exec(words);
  if (counted) return `${direction === "asc" ? "fewest" : "most"} ${words.slice(counted[0].length)}`;
  const degree = direction === "asc" ? least : most;
  return words.startsWith(`${degree} `) ? words : `${degree} ${words}`;
}

/** What a query gives, as a noun phrase without its article. */
export function describeQuery(query: BoundQuery): string {
  const { overGroups, order, limit, limitPer } = query;
  const parts = [describeSubject(query)];
  if (query.having.length > 0) parts.push(`keeping those${describeHaving(query)}`);
  const sorts = order.map(describeSort).join(", then ");
  const each = limitPer.length > 0 ? ` for each ${listOf(groupNames({ values: limitPer }))}` : "";
  const many = limit === 1 ? "one" : limit;
  if (many !== undefined) parts.push(sorts ? `the ${many} with the ${sorts}${each}` : `the first ${many}${each}`);
  else if (!query.aggregated && sorts) parts.push(`${sorts} first`);
  if (overGroups)
    parts.push(
      `then ${overGroups.fn === "count" ? "how many there are" : `the ${STATISTICS[overGroups.fn]} of those`}`,
    );
  return parts.join(", ");
}

function describeSubject(query: BoundQuery): string {
  if (!query.aggregated) return rowsOf(query.table) + describeConditions(query.conditions);
  const groups = groupNames(query);
  const asked = query.measures.filter(({ implied }) => !implied);
  if (asked.length === 0) return `different ${listOf(groups.map(pluralOf))}${describeScope(query)}`;
  const measures = listOf(asked.map((output) => describeOutput(output) + convertedTo(output)));
  return `${measures}${describeScope(query)}${groups.length > 0 ? `, by ${listOf(groups)}` : ""}`;
}

const convertedTo = ({ measure }: Output) =>
  measure?.kind === "aggregate" && measure.values[0]?.kind === "converted" ? ` in ${measure.unit}` : "";
