import { listOf } from "../../text/words.js";
import { aggregatesOf, type BoundQuery, type Output } from "../bound.js";
import { describeConditions, RELATIONS, withUnit } from "./conditions.js";
import { describeMeasure, pluralOf, STATISTICS } from "./measures.js";
import { describeGroup, describeValue, rowsOf } from "./values.js";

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

/** What a query gives, as a noun phrase without its article. */
export function describeQuery(query: BoundQuery): string {
  const { table, overGroups, order, limit, limitPer } = query;
  const where = describeConditions(query.conditions);
  const groups = listOf(groupNames(query));
  const asked = query.measures.filter(({ implied }) => !implied);
  const measures = listOf(asked.map((output) => describeOutput(output) + convertedTo(output)));
  const aggregates = asked.flatMap(({ measure }) => aggregatesOf(measure));
  const countsRows = aggregates.every(({ route, values }) => route.length === 0 && values.length === 0);
  const rows = `${countsRows && measures ? "" : ` of ${rowsOf(table)}`}${where}`;
  const parts = [
    !query.aggregated
      ? rowsOf(table) + where
      : measures
        ? `${measures}${rows}${groups && `, by ${groups}`}`
        : `different ${listOf(groupNames(query).map(pluralOf))}${rows}`,
  ];
  if (query.having.length > 0) parts.push(`keeping those${describeHaving(query)}`);
  const sorts = order.map(
    ({ output, direction }) => `${direction === "asc" ? "lowest" : "highest"} ${describeOutput(output)}`,
  );
  const each = limitPer.length > 0 ? ` for each ${listOf(groupNames({ values: limitPer }))}` : "";
  if (limit !== undefined)
    parts.push(
      sorts.length > 0 ? `the ${limit} with the ${sorts.join(", then ")}${each}` : `the first ${limit}${each}`,
    );
  else if (!query.aggregated && sorts.length > 0) parts.push(`${sorts.join(", then ")} first`);
  if (!overGroups) return parts.join(", ");
  const statistic = overGroups.fn === "count" ? "number" : STATISTICS[overGroups.fn];
  return `${statistic} of the groups in: ${parts.join(", ")}`;
}

const convertedTo = ({ measure }: Output) =>
  measure?.kind === "aggregate" && measure.values[0]?.kind === "converted" ? ` in ${measure.unit}` : "";
