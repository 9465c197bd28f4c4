import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { TimePart } from "../../../state/query.js";
import { isOwnKey } from "../../sources/catalogue/keys.js";
import { plural } from "../../sources/catalogue/lexicon.js";
import { isOwnDate } from "../../sources/catalogue/tables.js";
import type { Value } from "../bound.js";
import type { ResolvedField, Route } from "../paths.js";
import { isRole } from "../roles.js";

const OPERATORS = { "+": "plus", "-": "minus", "*": "times", "/": "divided by" };

const PARTS: Partial<Record<TimePart, string>> = {
  weekday: "day of the week",
  day_type: "type of day",
  hour_of_day: "hour of the day",
  day_of_month: "day of the month",
  month_of_year: "month of the year",
  quarter_of_year: "quarter of the year",
};

export const rowsOf = (table: TableInfo): string => plural(table.label);

/** Nouns that take no number by themselves. */
const PEOPLE = /\b(staff|personnel|crew)$/;
const GOODS = /\b(equipment|machinery|furniture|luggage|baggage|stock|inventory|hardware|software|feedback)$/;

/** The noun in a form that may follow a number: "staff member" for "staff". */
export const countable = (noun: string): string => noun.replace(PEOPLE, "$& member").replace(GOODS, "$& item");

/** A date that is named to stand before its value, as "opened on" is, needs a noun to follow "the earliest". */
export const asNoun = (words: string): string => words.replace(/ on$/, " date").replace(/ at$/, " time");

/** What the row at the end of a route is called. Where the link names a part, such as a driver, it is that. */
export function describeRow(table: TableInfo, route: Route): string {
  const last = route.at(-1);
  if (!last || last.many) return table.label;
  const rivals = last.from.links.filter((link) => link.table === table.name).length > 1 || last.from === table;
  const key = last.from.columns.find(({ name }) => name === last.link.columns[0]);
  return key && (rivals || isRole(last)) ? key.label.replace(/ (id|code|key|number)$/, "") : table.label;
}

const QUESTION = /^(is|was|has) (?=.)/;

/** "yes" or "no" for the 1 or 0 of a column that asks, as `is_open` does. */
export const answerIn = ({ role, label }: ColumnInfo, cell: unknown): string | undefined =>
  role === "flag" && typeof cell === "number" && QUESTION.test(label) ? ["no", "yes"][cell] : undefined;

/** The label, with the capitals that its header gives to formulas and acronyms such as CO2, VAT and pH. */
export function describeColumn({ label, header, role }: ColumnInfo): string {
  const capitals = header.match(/(?<![\p{L}\p{N}])\p{Lu}[\p{Lu}\p{N}]{0,4}(?![\p{L}\p{N}])/gu) ?? [];
  // In a header that is all capitals, only a digit marks one.
  const kept = capitals.filter((word) => word !== "ID" && (/\p{Ll}/u.test(header) || /\d/.test(word)));
  const name = role === "flag" ? label.replace(QUESTION, "") : label;
  return name.replace(/\S+/g, (word) => [...kept, "pH"].find((capital) => capital.toLowerCase() === word) ?? word);
}

export function describeField({ table, column, route }: ResolvedField): string {
  const [row, label] = [describeRow(table, route), describeColumn(column)];
  if (route.length === 0 || ` ${column.label} `.includes(` ${row} `)) return label;
  if (label.startsWith(`${table.label} `)) return row + label.slice(table.label.length);
  // No word is said twice: an order line has an "order line total", and a test result a "test type".
  const [first = "", ...rest] = label.split(" ");
  if (row.endsWith(` ${first}`)) return [row, ...rest].join(" ");
  return row === table.label && row.startsWith(`${first} `) && rest.length > 0 ? label : `${row} ${label}`;
}

/** Whether a reader would take a period to be about this date without being told. */
export const isPlainDate = ({ table, column, route }: ResolvedField): boolean =>
  route.length === 0 &&
  isOwnDate(column, table) &&
  table.columns.filter(({ type }) => type === "date" || type === "timestamp").length <= 1;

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
  if (isOnly(table.key) && column.role === "key" ? table.labelColumns.length > 0 || isOwnKey(column, table) : generic)
    return describeRow(table, route);
  const refers = table.links.some(({ columns }) => isOnly(columns));
  return refers ? column.label.replace(/ (id|code|key|number)$/, "") : describeField(value.field);
}
