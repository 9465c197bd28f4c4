import { overlaps } from "../../../../services/query/bind/outputs.js";
import { aggregatesOf, type BoundQuery, fieldsOf } from "../../../../services/query/bound.js";
import { emptyGroupsOf } from "../../../../services/query/empty-groups.js";
import { describeField, rowsOf } from "../../../../services/query/words/values.js";
import { spellingCaveats } from "./spellings.js";

/** What a reader would get wrong about the groups: that they cover every row, each once, and each spelling as one. */
export function groupCaveats(query: BoundQuery): string[] {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const shared = aggregates.filter(
    ({ fn, route }) => (fn === "sum" || fn === "count") && overlaps(route, query.values),
  );
  // A blank in another date, such as "paid", means that it has not happened. One in the main date hides a row.
  const dated = query.conditions
    .flatMap((each) => (each.kind === "period" ? each.value.field : []))
    .filter(({ table, column }) => column.name === table.dateColumn);
  const blank = [...query.filled.flatMap(({ value }) => fieldsOf(value)), ...dated].filter(
    ({ column }) => column.missing,
  );
  const grouped = query.aggregated ? query.values.filter(({ implied }) => !implied).map(({ value }) => value) : [];
  const counted = aggregates.flatMap(({ fn, values }) => (fn === "distinct" ? values : []));
  // The least of all would be a group with nothing to aggregate.
  const [sort] = query.having.length === 0 && !emptyGroupsOf(query) ? query.order : [];
  const least = sort?.direction === "asc" && sort.output.measure ? aggregatesOf(sort.output.measure) : [];
  const absent = least.filter(
    ({ fn, route }) =>
      /sum|count|distinct/.test(fn) &&
      (route.some((hop) => hop.many) || grouped.flatMap(fieldsOf).some((field) => field.route.length > route.length)),
  );
  return [
    ...absent.map(({ table }) => `Those with no ${rowsOf(table)} at all are left out.`),
    ...shared.map(
      ({ table }) => `One ${table.label} can be in several groups, so the groups do not add up to a total.`,
    ),
    ...blank.map((field) => `Rows with no ${describeField(field)} are left out.`),
    ...spellingCaveats(query, [...grouped, ...counted].flatMap(fieldsOf)),
  ];
}
