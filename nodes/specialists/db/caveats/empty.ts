import { type BoundQuery, partsOf, tablesOf, testedFields } from "../../../../services/query/bound.js";
import { describeColumn } from "../../../../services/query/words/values.js";

/** Where "none" would pass for a finding, though nothing was recorded: a table with no rows, or a column with no cells. */
export function nothingRecorded(query: BoundQuery): string[] {
  const blank = partsOf(query)
    .conditions.flatMap(testedFields)
    .filter(({ table, column }) => table.rowCount && column.missing === table.rowCount);
  return [
    ...tablesOf(query).flatMap(({ name, rowCount }) => (rowCount === 0 ? `The table ${name} has no rows at all.` : [])),
    ...blank.map(({ table, column }) => `The ${describeColumn(column)} is empty in every row of ${table.name}.`),
  ];
}
