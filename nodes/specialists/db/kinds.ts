import { bindQuery } from "../../../services/query/bind/query.js";
import { type BoundAggregate, type BoundQuery, type FieldValue, tablesOf } from "../../../services/query/bound.js";
import { keyOf } from "../../../services/query/paths.js";
import { toSql } from "../../../services/query/sql/select.js";
import { describeValue } from "../../../services/query/words/values.js";
import type { Catalogue, TableInfo } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { Query } from "../../../state/query.js";
import type { ToolContext } from "../../../state/specialist.js";

export const MOST_NAMED = 5;

export interface Asked {
  /** As it was written, which is how a source takes it. */
  query?: Query;
  bound: BoundQuery;
  catalogue: Catalogue;
}

/** What narrows the query's rows further. */
type Use = Pick<BoundAggregate, "conditions" | "source">;

const namesOf = (query: BoundQuery) => tablesOf(query).map(({ name }) => name);
const isRemote = ({ remote }: TableInfo) => remote;

/** The first few values of `marker` among the rows that the query and `use` keep. */
export async function kindsOf(asked: Asked, marker: FieldValue, use: Use, context: ToolContext): Promise<string[]> {
  const found = isRemote(asked.bound.table) && (await kindsInSource(asked, marker, use, context));
  if (found) return found;
  const column = { name: "kind" };
  const values = [{ value: marker, column }];
  const probe: BoundQuery = {
    table: asked.bound.table,
    conditions: [...asked.bound.conditions, ...use.conditions],
    aggregated: true,
    values,
    measures: [],
    having: [],
    order: [],
    limit: MOST_NAMED + 1,
    limitPer: [],
    filled: values,
    columns: [column],
  };
  const { rows, complete } = await context.data.select(toSql(probe), namesOf(probe), { signal: context.signal });
  // The source may go on to add up all rows, and not only those that were scanned.
  if (!complete && rows.length < 2 && isRemote(probe.table)) {
    const unit = describeValue(marker);
    throw new AssayError("unclear", `There are too many rows to see whether all have one ${unit}. Ask by ${unit}.`);
  }
  return rows.map(([kind]) => String(kind));
}

async function kindsInSource({ query, catalogue }: Asked, { field }: FieldValue, use: Use, context: ToolContext) {
  const isNarrowed = use.conditions.length > 0;
  // A query cannot name the rows of a named measure, nor those that a table's own rows refer to.
  if (!query || (isNarrowed && !use.source) || field.route.some((hop) => hop.from === hop.to)) return undefined;
  const column = [...field.route.map(keyOf), `${field.table.name}.${field.column.name}`].join(">");
  const { table, column: counted, where } = (isNarrowed && use.source) || {};
  const measure = { fn: "count", table, column: counted, where } as const;
  const probe: Query = {
    table: query.table,
    filters: query.filters,
    groupBy: [{ column }],
    measures: [measure],
    having: [{ measure, op: ">", value: 0 }],
    orderBy: [{ column, direction: "asc" }],
  };
  const bound = bindQuery(probe, catalogue);
  const options = { columns: bound.columns, maxRows: MOST_NAMED + 1, signal: context.signal };
  const pushed = await context.data.pushDown(probe, namesOf(bound), options);
  return pushed?.rows.flatMap(([kind]) => (kind === null ? [] : String(kind)));
}
