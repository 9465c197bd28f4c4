import pluralize from "pluralize";
import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { TimePart } from "../../../state/query.js";
import type { Value } from "../bound.js";
import type { ResolvedField, Route } from "../paths.js";

const OPERATORS = { "+": "plus", "-": "minus", "*": "times", "/": "divided by" };

const PARTS: Partial<Record<TimePart, string>> = {
  weekday: "day of the week",
  day_type: "type of day",
  hour_of_day: "hour of the day",
  day_of_month: "day of the month",
  month_of_year: "month of the year",
  quarter_of_year: "quarter of the year",
};

export const rowsOf = (table: TableInfo): string => pluralize(table.label);

/** What the row at the end of a route is called. Where a table plays several parts, its key tells which. */
export function describeRow(table: TableInfo, route: Route): string {
  const last = route.at(-1);
  if (!last || last.many) return table.label;
  const rivals = last.from.links.filter((link) => link.table === table.name).length > 1 || last.from === table;
  const key = last.from.columns.find(({ name }) => name === last.link.columns[0]);
  return rivals && key ? key.label.replace(/ (id|code|key|number)$/, "") : table.label;
}

/** The label, with the capitals that its header gives to formulas and acronyms such as CO2 and VAT. */
export function describeColumn({ label, header }: ColumnInfo): string {
  const capitals = header.match(/(?<![\p{L}\p{N}])\p{Lu}[\p{Lu}\p{N}]{1,4}(?![\p{L}\p{N}])/gu) ?? [];
  // In a header that is all capitals, only a digit marks one.
  const kept = capitals.filter((word) => word !== "ID" && (/\p{Ll}/u.test(header) || /\d/.test(word)));
  return label.replace(/\S+/g, (word) => kept.find((capital) => capital.toLowerCase() === word) ?? word);
}

export function describeField({ table, column, route }: ResolvedField): string {
  const [row, label] = [describeRow(table, route), describeColumn(column)];
  return route.length === 0 || ` ${column.label} `.includes(` ${row} `) ? label : `${row} ${label}`;
}

/** Whether a date is the only one that a reader could take a period to be about. */
export const isPlainDate = ({ table, route }: ResolvedField): boolean =>
  route.length === 0 && table.columns.filter(({ type }) => type === "date" || type === "timestamp").length <= 1;

export function describeValue(value: Value): string {
  if (value.kind === "converted") return describeValue(value.from);
  if (value.kind === "arithmetic" && value.left.type !== "number")
    return `time from ${describeValue(value.right)} to ${describeValue(value.left)}`;
  if (value.kind === "arithmetic")
    return [describeValue(value.left), OPERATORS[value.op], describeValue(value.right)].join(" ");
  if (!value.part) return describeField(value.field);
  const part = PARTS[value.part] ?? value.part;
  const isTaken = value.field.table.columns.some(({ label }) => label === part);
  return isPlainDate(value.field) && !isTaken ? part : `${part} of ${describeField(value.field)}`;
}

/** What one group is: a `depot` for groups by the depot's key or name. */
export function describeGroup(value: Value): string {
  if (value.kind !== "field" || value.part) return describeValue(value);
  const { table, column, route } = value.field;
  const isOnly = (names: string[]) => names.length === 1 && names[0] === column.name;
  const generic = /(^| )(name|title)$/.test(column.label) && isOnly(table.labelColumns);
  if (isOnly(table.key) && column.role === "key" ? table.labelColumns.length > 0 : generic)
    return describeRow(table, route);
  const refers = table.links.some(({ columns }) => isOnly(columns));
  return refers ? column.label.replace(/ (id|code|key|number)$/, "") : describeField(value.field);
}
