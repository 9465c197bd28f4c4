import { aggregatesOf, type BoundQuery } from "../../../../services/query/bound.js";
import { quoteName } from "../../../../services/query/quote.js";
import { formatNumber } from "../../../../services/text/prose.js";
import type { TableInfo } from "../../../../state/catalogue.js";
import type { ToolContext } from "../../../../state/specialist.js";

/** A table of the catalogue is a new object whenever its data changes. */
const counted = new WeakMap<TableInfo, number>();

/** A sentence for each table whose exact copies of rows add to the query's figures. */
export async function duplicateRows(query: BoundQuery, { data, signal }: ToolContext): Promise<string[]> {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const affected = aggregates.flatMap(({ fn, table }) =>
    fn === "distinct" || fn === "min" || fn === "max" ? [] : table,
  );
  const sentences: string[] = [];
  for (const table of new Set(affected)) {
    // A key rules copies out, and a table that stays in its source is not fetched for this.
    if (table.key.length > 0 || table.columns.some(({ missing }) => missing === undefined)) continue;
    if (!counted.has(table)) {
      const cells = table.columns.map(({ name }) => quoteName(name));
      const sql = `SELECT count(*) - count(DISTINCT hash(${cells})) FROM ${quoteName(table.name)}`;
      counted.set(table, Number((await data.select(sql, [table.name], { signal })).rows[0]?.[0]));
    }
    const copies = counted.get(table) ?? 0;
    const rows = copies === 1 ? "duplicate row, which counts" : "duplicate rows, which count";
    if (copies > 0) sentences.push(`The table ${table.name} has ${formatNumber(copies)} ${rows} like any other.`);
  }
  return sentences;
}
