import { bindQuery } from "../../../services/query/bind/query.js";
import { type BoundQuery, fieldsOf, partsOf, tablesOf } from "../../../services/query/bound.js";
import { checkValues } from "../../../services/query/check-values.js";
import { describeQuery } from "../../../services/query/words/query.js";
import { capitalize } from "../../../services/text/words.js";
import { Query } from "../../../state/query.js";
import { defineTool } from "../../../state/specialist.js";
import type { Quantity } from "../../../state/workflow.js";
import { duplicateRows } from "./caveats/duplicates.js";
import { nothingRecorded } from "./caveats/empty.js";
import { groupCaveats } from "./caveats/groups.js";
import { partialPeriods } from "./caveats/periods.js";
import { assumedUnits, readingCaveats } from "./caveats/readings/index.js";
import { smallSamples } from "./caveats/small-samples.js";
import { fetchRows } from "./fetch-rows.js";
import { QUERY_SIGNATURE } from "./signature.js";
import { checkAlike } from "./unlike-rows.js";

export const queryTool = defineTool({
  name: "query",
  description: "Lists, counts, aggregates, ranks or compares the rows of tables. Prefer it to sql.",
  input: Query,
  signature: QUERY_SIGNATURE,
  effect: "read",
  tableOf: ({ table }) => (typeof table === "string" ? table : undefined),
  async check(query, { data }) {
    await checkValues(bindQuery(query, await data.catalogue()), data);
  },
  async run(query, context) {
    const catalogue = await context.data.catalogue();
    const bound = bindQuery(query, catalogue);
    const units = await checkAlike(query, bound, catalogue, context);
    const [{ rows, complete, caveats, statement }, duplicates, sayFlaws] = await Promise.all([
      fetchRows(query, bound, catalogue, context),
      duplicateRows(bound, context),
      readingCaveats(query, bound, catalogue, context),
    ]);
    // A query that holds references has not been checked yet.
    if (rows.every((row) => row.every((cell) => !cell))) await checkValues(bound, context.data, { fromData: true });
    const tables = tablesOf(bound);
    const doubts = [...tables, ...partsOf(bound).fields.map(({ column }) => column)].flatMap(
      ({ warnings }) => warnings,
    );
    const partial = partialPeriods(bound, rows);
    const warnings = [
      ...nothingRecorded(bound),
      ...units,
      ...caveats,
      ...partial,
      ...sayFlaws([...caveats, ...partial]),
      ...smallSamples(bound, rows),
      ...groupCaveats(bound),
      ...duplicates,
      ...doubts,
    ];
    return {
      table: { columns: bound.columns, rows },
      complete,
      interpretation: capitalize(describeQuery(bound)),
      query: statement,
      source: [...new Set(tables.map(({ source }) => source))].join(", "),
      assumptions: assumedUnits(bound),
      constants: thresholdsOf(bound),
      warnings: [...new Set(warnings)],
    };
  },
});

/** The amounts that decide which rows and groups count. Ids, years, flags and zero are no one's guess. */
export function thresholdsOf(query: BoundQuery): Quantity[] {
  const { conditions } = partsOf(query);
  const ofRows = conditions.flatMap((condition): Quantity[] => {
    if (condition.kind === "related")
      return condition.count && condition.count.value > 1 ? [{ value: condition.count.value }] : [];
    if (
      condition.kind !== "literal" ||
      (!fieldsOf(condition.value).some(({ column }) => column.role === "measure") && condition.value.kind === "field")
    )
      return [];
    return condition.given.flatMap((value) => (typeof value === "number" ? { value, unit: condition.unit } : []));
  });
  const ofGroups = [query, ...conditions.flatMap((condition) => (condition.kind === "query" ? condition.query : []))]
    .flatMap(({ having }) => having)
    .flatMap(({ value, output }) => (typeof value === "number" ? { value, unit: output.column.unit } : []));
  return [...ofRows, ...ofGroups].filter(({ value }) => value !== 0);
}
