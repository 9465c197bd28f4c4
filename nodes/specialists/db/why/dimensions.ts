import { bindQuery } from "../../../../services/query/bind/query.js";
import { aggregatesOf, fieldsOf, flatten, testedFields } from "../../../../services/query/bound.js";
import { hopsFrom, keyOf, type Route } from "../../../../services/query/paths.js";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../../state/catalogue.js";
import type { Quantity } from "./quantity.js";

const MOST_HOPS = 3;
const MOST_GROUPS = 2000;
const BANDS = /^\* (band|bracket|range|class|tier|bucket|level|category|group)$/;

type Reached = { table: TableInfo; route: Route };

/** The table, and those of which each of its rows has one row, the nearest first. */
function reachedFrom(table: TableInfo, catalogue: Catalogue): Reached[] {
  const reached: Reached[] = [{ table, route: [] }];
  for (const { table: from, route } of reached) {
    const isNearer = (to: TableInfo) => reached.some((each) => each.table === to && each.route.length <= route.length);
    const hops = route.length < MOST_HOPS ? hopsFrom(catalogue, from) : [];
    for (const hop of hops.filter(({ many, to }) => !many && !isNearer(to)))
      reached.push({ table: hop.to, route: [...route, hop] });
  }
  return reached;
}

const fieldAt = ({ table, route }: Reached, column: string) =>
  [...route.map(keyOf), `${table.name}.${column}`].join(">");

/** The date of the table's rows, or of the nearest rows that they belong to. */
export function dateFieldOf(table: TableInfo, catalogue: Catalogue): string | undefined {
  const dated = reachedFrom(table, catalogue).find((each) => each.table.dateColumn);
  return dated?.table.dateColumn && fieldAt(dated, dated.table.dateColumn);
}

/** The fields to split by, the nearest first: categories, flags, and the named rows that a key refers to. */
export function dimensionsOf({ bound, amount }: Quantity, catalogue: Catalogue): string[] {
  const { measures } = bindQuery({ table: bound.table.name, measures: [amount] }, catalogue);
  const aggregates = measures.flatMap(({ measure }) => aggregatesOf(measure));
  const measured = aggregates.flatMap(({ values }) => values.flatMap(fieldsOf)).map(({ column }) => column);
  const tested = flatten(aggregates.flatMap(({ conditions }) => conditions)).flatMap(testedFields);
  // A "fare band" only restates the fare.
  const restates = (column: ColumnInfo) =>
    tested.some((field) => field.column === column) ||
    measured.some(({ label }) => column.label === label || BANDS.test(column.label.replace(label, "*")));
  const reached = reachedFrom(bound.table, catalogue);
  return reached.flatMap((place) =>
    place.table.columns
      .filter((column) => isDimension(column, place, reached) && !restates(column))
      .map(({ name }) => fieldAt(place, name)),
  );
}

function isDimension(column: ColumnInfo, { table, route }: Reached, reached: Reached[]): boolean {
  if (column.calendar || (column.distinct ?? 0) > MOST_GROUPS) return false;
  const link = table.links.find(({ columns }) => columns.join() === column.name);
  // A table that a nearer key leads to is split by that key alone.
  const target = reached.find((each) => each.route.at(-1)?.link === link)?.table;
  if (link) return target !== undefined && (target.labelColumns.length > 0 || column.role !== "key");
  // What is unique to a row that is already split by name says nothing more.
  const namesRow = table.labelColumns.includes(column.name) || column.distinct === table.rowCount;
  return /category|flag/.test(column.role) && !(namesRow && route.length > 0 && table.labelColumns.length > 0);
}
