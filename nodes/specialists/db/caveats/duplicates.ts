import { aggregatesOf, type BoundQuery } from "../../../../services/query/bound.js";
import { quoteName } from "../../../../services/query/quote.js";
import { mayBeUnique } from "../../../../services/sources/catalogue/roles.js";
import { formatNumber } from "../../../../services/text/prose.js";
import type { TableInfo } from "../../../../state/catalogue.js";
import type { ToolContext } from "../../../../state/specialist.js";

/** A table of the catalogue is a new object whenever its data changes. */
const counted = new WeakMap<TableInfo, number>();

async function countCopies(
  { name, columns, rowCount, series, remote, copies = 0 }: TableInfo,
  { data, signal }: ToolContext,
): Promise<number> {
  // A table that stays in its source is not fetched for this.
  if (remote) return copies;
  const select = async (sql: string) => (await data.select(sql, [name], { signal })).rows;
  // A column that only ever rises, as ids and times do, rules copies out far sooner than comparing rows would.
  const serials = columns.filter((column) => !column.missing && mayBeUnique(column, rowCount)).slice(0, 2);
  for (const cell of serials.map((column) => quoteName(column.name))) {
    const steps = `SELECT ${cell} <= lag(${cell}) OVER () AS stalls FROM ${quoteName(name)}`;
    if ((await select(`SELECT 1 FROM (${steps}) WHERE stalls LIMIT 1`)).length === 0) return 0;
  }
  const cells = columns.map((column) => quoteName(column.name));
  if (series) {
    // Two readings an hour apart share a local time when the clocks go back, and those with no time are not copies.
    const time = quoteName(series.time);
    const shifted = ["+", "-"].map((sign) => `(${time}::TIMESTAMPTZ ${sign} INTERVAL 1 HOUR)::TIMESTAMP`);
    const alike = `SELECT ${time}, count(*) FROM ${quoteName(name)} GROUP BY ${time}, hash(${cells}) HAVING count(*) > 1`;
    const extra = `SELECT sum(times - 1) FILTER (${time} NOT IN (${shifted})) FROM (${alike}) AS alike(${time}, times)`;
    return Number((await select(extra))[0]?.[0] ?? 0);
  }
  return Number((await select(`SELECT count(*) - count(DISTINCT hash(${cells})) FROM ${quoteName(name)}`))[0]?.[0]);
}

/** A sentence for each table whose exact copies of rows add to the query's figures. */
export async function duplicateRows(query: BoundQuery, context: ToolContext): Promise<string[]> {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const affected = aggregates.flatMap(({ fn, table }) =>
    fn === "distinct" || fn === "min" || fn === "max" ? [] : table,
  );
  const sentences: string[] = [];
  for (const table of new Set(affected)) {
    // A key rules copies out.
    if (table.key.length > 0) continue;
    const copies = counted.get(table) ?? (await countCopies(table, context));
    counted.set(table, copies);
    const rows = copies === 1 ? "duplicate row, which counts" : "duplicate rows, which count";
    if (copies > 0) sentences.push(`The table ${table.name} has ${formatNumber(copies)} ${rows} like any other.`);
  }
  return sentences;
}
