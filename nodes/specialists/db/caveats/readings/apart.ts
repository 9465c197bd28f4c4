import { bindQuery } from "../../../../../services/query/bind/query.js";
import {
  aggregatesOf,
  type BoundQuery,
  type Condition,
  fieldsOf,
  testedFields,
} from "../../../../../services/query/bound.js";
import { runQuery } from "../../../../../services/query/run.js";
import { formatNumber } from "../../../../../services/text/prose.js";
import { listOf } from "../../../../../services/text/words.js";
import type { Catalogue, ColumnInfo } from "../../../../../state/catalogue.js";
import type { Measure, Query } from "../../../../../state/query.js";
import type { ToolContext } from "../../../../../state/specialist.js";

/** Fields that share less than this of the rarer one's readings are recorded apart, and do not merely have blanks. */
const SHARED = 0.5;

/** The fields without which no row meets `conditions`. */
const neededBy = (conditions: Condition[]): ReturnType<typeof testedFields> =>
  conditions.flatMap((condition) => {
    if (condition.kind === "all") return neededBy(condition.conditions);
    return condition.kind === "literal" && condition.op === "missing" ? [] : testedFields(condition);
  });

/** Each set of fields that the query needs in one row, if several of them may be absent from a row. */
function neededTogether({ select }: Query, bound: BoundQuery): ColumnInfo[][] {
  const shown = bound.aggregated || select ? bound.values.flatMap(({ value }) => fieldsOf(value)) : [];
  const always = [...shown, ...neededBy(bound.conditions)];
  const aggregates = bound.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const uses = aggregates.map(({ values, conditions }) => [...values.flatMap(fieldsOf), ...neededBy(conditions)]);
  const sets = (uses.length > 0 ? uses : [[]]).map((own) => {
    const needed = new Set([...own, ...always].flatMap(({ column, route }) => (route.length === 0 ? column : [])));
    const isField = ({ name }: ColumnInfo) =>
      name !== bound.table.series?.time && !bound.table.series?.by.includes(name);
    return bound.table.columns.filter((column) => needed.has(column) && isField(column) && column.missing !== 0);
  });
  return [...new Map(sets.map((set) => [set.map(({ name }) => name).join(), set])).values()].filter(
    ({ length }) => length > 1,
  );
}

/** Says when fields that the query sets against each other seldom share a time. `scope` gives its places and times. */
export async function recordedApart(
  query: Query,
  bound: BoundQuery,
  scope: () => Query["filters"],
  catalogue: Catalogue,
  context: ToolContext,
): Promise<string[]> {
  const sentences = neededTogether(query, bound).map(async (fields) => {
    const holding = (columns: ColumnInfo[]): Measure => ({
      fn: "count",
      where: columns.map(({ name }) => ({ column: name, op: "present" })),
    });
    const measures = [holding(fields), ...fields.map((field) => holding([field]))];
    const counting = { table: bound.table.name, filters: scope(), measures };
    const { rows } = await runQuery(counting, bindQuery(counting, catalogue), context);
    const [together = 0, ...each] = (rows[0] ?? []).map(Number);
    if (each.length === 0 || together >= SHARED * Math.min(...each)) return [];
    const all = fields.length > 2 ? "them all" : "both";
    const held =
      together === 0
        ? "no reading has"
        : `only ${formatNumber(together)} ${together === 1 ? "reading has" : "readings have"}`;
    const names = listOf(fields.map(({ label }) => label));
    return `The ${names} are recorded at different moments: ${held} ${all}, and I do not pair readings that are only near in time. Ask for their averages by hour to see them side by side.`;
  });
  return (await Promise.all(sentences)).flat();
}
