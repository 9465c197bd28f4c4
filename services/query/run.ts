import type { Query } from "../../state/query.js";
import type { PushedRows } from "../../state/source.js";
import type { ToolContext } from "../../state/specialist.js";
import { type BoundQuery, tablesOf } from "./bound.js";
import { toSql } from "./sql/select.js";

/** So few rows are cheaper to fetch whole than under a limit. */
const FEW_ROWS = 10_000;

/** The query's rows: from its source if that answers it, and otherwise from a scan. Only a source gives `query`. */
export async function runQuery(
  query: Query,
  bound: BoundQuery,
  { data, signal, settings }: Pick<ToolContext, "data" | "signal" | "settings">,
): Promise<PushedRows & { complete: boolean }> {
  const tables = tablesOf(bound).map(({ name }) => name);
  const limits = { signal, maxRows: settings.maxRows };
  const pushed = await data.pushDown(query, tables, { ...limits, columns: bound.columns });
  if (pushed) return { ...pushed, complete: pushed.complete ?? true };
  // A join is many-to-one, so a query gives no more rows than its table has.
  const fits = (bound.table.rowCount ?? Infinity) <= Math.min(FEW_ROWS, settings.maxRows);
  const { rows, complete } = await data.select(toSql(bound), tables, fits ? { signal } : limits);
  return { rows, complete };
}
