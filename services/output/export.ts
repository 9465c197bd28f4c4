import { AssayError } from "../../state/errors.js";
import type { Column, Table } from "../../state/table.js";
import { heading, ISO_DAY, wallClock } from "./series.js";

type Exporter = (table: Table, title: string) => Promise<string | Buffer>;

const SHEET = { rows: 1_048_575, columns: 16_384, characters: 32_767 };

/** Each kind of file that a whole result can become, by its extension. Numbers are unrounded. */
export const EXPORTS = {
  csv,
  xlsx,
  svg: async (table, title) => (await import("./chart.js")).chart(table, title),
} satisfies Record<string, Exporter>;

export const exporterFor = (kind: string): Exporter | undefined => new Map(Object.entries(EXPORTS)).get(kind);

const header = (column: Column) => (column.unit ? heading(column) : column.name);

/** Text that a spreadsheet would run as a formula gets an apostrophe. The byte-order mark tells Excel that it is UTF-8. */
async function csv({ columns, rows }: Table): Promise<string> {
  const { stringify } = await import("csv-stringify/sync");
  return stringify([columns.map(header), ...rows], { bom: true, escape_formulas: true, cast: { boolean: String } });
}

/** Text is stored as text, which is never run. Dates are stored as dates. */
async function xlsx({ columns, rows }: Table): Promise<Buffer> {
  if (rows.length > SHEET.rows || columns.length > SHEET.columns) throw tooLarge("rows or columns than a sheet");
  const { default: write } = await import("write-excel-file/node");
  const heads = columns.map((column) => ({ value: header(column), type: String, fontWeight: "bold" as const }));
  const widths = heads.map(({ value }, index) => {
    const lengths = rows.slice(0, 100).map((row) => String(row[index] ?? "").length);
    return { width: Math.min(50, Math.max(value.length, ...lengths) + 2) };
  });
  const sheet = [heads, ...rows.map((row) => row.map(sheetCell))];
  return write(sheet, { sheet: "Result", columns: widths, stickyRowsCount: 1 }).toBuffer();
}

function sheetCell(value: unknown) {
  if (value === null || value === undefined) return null;
  if (typeof value === "number" || typeof value === "boolean") return value;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text.length > SHEET.characters) throw tooLarge("text in one cell than a sheet");
  const date = ISO_DAY.test(text) ? wallClock(text) : undefined;
  // Excel has no true date before March 1900, and text such as 2025-02-31 is no date at all.
  const isDate = date && date >= new Date("1900-03-01") && date.toISOString().startsWith(text.slice(0, 10));
  if (!isDate) return { value: text, type: String };
  return { value: date, type: Date, format: text.includes("T") ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
}

const tooLarge = (what: string) => new AssayError("bad_input", `The result has more ${what} holds. Write it as .csv.`);
