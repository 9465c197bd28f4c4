import { DateTime } from "luxon";
import type { FigureSource, Fragment, Prose } from "../../state/evidence.js";
import type { Column, Table } from "../../state/table.js";
import { capitalize } from "./words.js";

/** A rate out of fewer rows than this is called a small sample. */
export const SMALL_SAMPLE = 20;

const CURRENCY_SIGNS: Record<string, string> = { USD: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹" };

/** Making a format takes far longer than using one. */
function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let made: Intl.NumberFormat | undefined;
  return (value) => {
    made ??= new Intl.NumberFormat("en-US", options);
    return made.format(value);
  };
}

const FORMATS = {
  exact: numberFormat({ maximumFractionDigits: 6 }),
  small: numberFormat({ maximumSignificantDigits: 3 }),
  usual: numberFormat({ maximumFractionDigits: 2 }),
  large: numberFormat({ maximumFractionDigits: 0 }),
  cents: numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 }),
};

/** Rounded as a colleague would: two decimals, fewer for large numbers, three significant digits for small ones. */
export function formatNumber(value: number, { exact = false } = {}): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-6 || size >= 1e21)) return value.toExponential(exact ? 6 : 2).replace(/\.?0+e/, "e");
  if (exact) return FORMATS.exact(value + 0);
  return FORMATS[size < 1 ? "small" : size < 10_000 ? "usual" : "large"](value + 0);
}

/** "1 row", "1,200 rows" */
export const counted = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "25 K" also reads as 25,000. */
const spelt = (unit: string): string =>
  unit === "K·h" ? "kelvin-hours" : unit.replace(/^K\b/, "kelvin").replace(/^kelvin\/K$/, "kelvin per kelvin");

/** A figure with its unit, and the claim of where it came from. `exact` keeps up to six decimals, and `whole` none. */
export function figure(
  value: number,
  source: FigureSource,
  unit?: string,
  { exact = false, whole = false } = {},
): Prose {
  const sign = unit && CURRENCY_SIGNS[unit];
  const cents = sign && !exact && !Number.isInteger(value) && Math.abs(value) >= 1;
  const text = cents ? FORMATS.cents(value) : formatNumber(whole ? Math.round(value) : value, { exact });
  if (sign && value < 0) return { text: `-${sign}${text.slice(1)}`, source: { ...source, value } };
  const claim = { text, source: { ...source, value } };
  if (sign) return [sign, claim];
  return unit ? [claim, name(unit === "%" ? unit : ` ${spelt(unit)}`)] : claim;
}

/** Text from the data or the catalogue, whose digits are not figures. */
export const name = (text: string): Fragment => ({ text });

export const columnLabel = (column: Column): string => column.name.replaceAll("_", " ");

export const isMeasure = (table: Table, index: number): boolean => {
  const role = table.columns[index]?.role;
  return role ? role === "measure" : typeof table.rows.find((row) => row[index] !== null)?.[index] === "number";
};

/** `2024-03` as March 2024, and `2024-03-05` as 5 March 2024. Other values are left as they are. */
export function formatLabel(value: unknown): string {
  if (value === null || value === undefined) return "(blank)";
  if (typeof value === "boolean") return value ? "yes" : "no";
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const shape = /^\d{4}-\d\d(-\d\d(T\d\d:\d\d(:\d\d(?:\.\d+)?)?)?)?$/.exec(text);
  const time = shape && DateTime.fromISO(text, { zone: "utc", locale: "en" });
  if (!shape || !time?.isValid) return text.replace(/\s+/g, " ");
  if (shape[2]) return time.toFormat(time.second ? "d MMMM yyyy 'at' HH:mm:ss" : "d MMMM yyyy 'at' HH:mm");
  return time.toFormat(shape[1] ? "d MMMM yyyy" : "MMMM yyyy");
}

/** The cells that name a row, joined. A bare number comes with its column's name. Empty when the table has only measures. */
export function rowLabel(table: Table, row: number): string {
  const labels = table.columns.flatMap((column, index) => {
    if (column.spare || isMeasure(table, index)) return [];
    const value = table.rows[row]?.[index];
    const isBare = typeof value === "number" && column.role !== "time";
    return isBare ? capitalize(`${columnLabel(column).replace(/ (id|number|no)$/, "")} ${value}`) : formatLabel(value);
  });
  return labels.slice(0, 3).join(", ");
}

/** One cell: a traced figure if it is a measure, otherwise a name. */
export function cell(
  table: Table,
  row: number,
  index: number,
  options: { exact?: boolean; whole?: boolean } = {},
): Prose {
  const column = table.columns[index];
  const value = table.rows[row]?.[index];
  if (!column || typeof value !== "number" || !isMeasure(table, index)) return name(formatLabel(value));
  const label = rowLabel(table, row);
  const where = label ? ` of "${label}"` : table.row_count > 1 ? ` of row ${row + 1}` : "";
  const cells = [{ table: table.id, row, column: column.name }];
  const source: FigureSource = { kind: "cell", description: `${column.name}${where}`, table: table.id, cells };
  return figure(value, source, column.unit, options);
}

export function rowCount(table: Table): Prose {
  return figure(table.row_count, { kind: "row_count", description: "rows in the result", table: table.id });
}

/** Words that restate a step's query, whose numbers are that query's own constants. */
export function restated(text: string, table: Table): Fragment {
  return { text, source: { kind: "query", description: "stated in the query", table: table.id } };
}

/** "a, b and c" */
export function series(items: Prose[], separator = ", "): Prose {
  return items.map((item, index) => [index === 0 ? "" : index === items.length - 1 ? " and " : separator, item]);
}

export function fragmentsOf(prose: Prose): (string | Fragment)[] {
  const fragments: (string | Fragment)[] = [];
  const add = (part: Prose): void => {
    if (typeof part === "string" || "text" in part) fragments.push(part);
    else part.forEach(add);
  };
  add(prose);
  return fragments;
}

export function textOf(prose: Prose): string {
  return fragmentsOf(prose)
    .map((piece) => (typeof piece === "string" ? piece : piece.text))
    .join("");
}
