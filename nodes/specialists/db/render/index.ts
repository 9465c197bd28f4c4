import { bindQuery } from "../../../../services/query/bind/query.js";
import { describeConditions } from "../../../../services/query/words/conditions.js";
import { pluralOf } from "../../../../services/query/words/measures.js";
import { describeHaving, groupNames } from "../../../../services/query/words/query.js";
import { rowsOf } from "../../../../services/query/words/values.js";
import { listOf } from "../../../../services/text/words.js";
import { AssayError } from "../../../../state/errors.js";
import type { Prose } from "../../../../state/evidence.js";
import { Query } from "../../../../state/query.js";
import type { RenderContext } from "../../../../state/specialist.js";
import type { Table } from "../../../../state/table.js";
import { renderFigures, renderOverGroups } from "./figures.js";
import { renderGroups } from "./groups.js";
import { renderRows } from "./rows.js";
import { Sheet } from "./sheet.js";
import { renderTrend } from "./trend.js";

export function renderQuery(
  params: Record<string, unknown>,
  table: Table,
  context: RenderContext,
): Prose[] | undefined {
  const query = boundAgain(params, table, context);
  if (!query) return undefined;
  const sheet = new Sheet(query, table, context);
  if (table.row_count === 0) {
    const where = describeConditions(query.conditions);
    const groups = `${listOf(groupNames(query).map(pluralOf))}${describeHaving(query)}${where && `, among ${rowsOf(query.table)}${where}`}`;
    const grouped = query.having.length > 0 || (query.aggregated && !where);
    return [[sheet.thereAre, "no ", sheet.words(grouped ? groups : rowsOf(query.table) + where), "."]];
  }
  if (query.overGroups) return renderOverGroups(sheet);
  if (!query.aggregated) return renderRows(sheet);
  return query.values.length === 0 ? renderFigures(sheet) : (renderTrend(sheet) ?? renderGroups(sheet));
}

/** Undefined when the data has changed shape since the query ran. */
function boundAgain(params: Record<string, unknown>, table: Table, { catalogue }: RenderContext) {
  try {
    const query = bindQuery(Query.parse(params), catalogue);
    const names = ({ columns }: Pick<Table, "columns">) => columns.map(({ name }) => name).join();
    return names(query) === names(table) ? query : undefined;
  } catch (error) {
    if (error instanceof AssayError) return undefined;
    throw error;
  }
}
