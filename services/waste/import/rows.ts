import type { Kind, WasteRecord } from "../../../state/waste.js";
import type { TextTable } from "../../import/tables.js";
import type { Conventions } from "../../sources/files/cells/reading.js";
import { isPlainTotal } from "../../sources/files/totals.js";
import { checkFields, type Fields, quoted } from "../record.js";
import { CellReader, Doubt, doubtText } from "./cells.js";
import type { Column } from "./columns.js";
import { findSpelling } from "./conventions.js";

/** A table whose kind and columns are known. */
export interface KnownTable extends TextTable {
  kind: Kind;
  columns: (Column | undefined)[];
}

/** A row with faults has no record, but may still have an id that others refer to. */
export interface CheckedRow {
  line: number;
  id?: string;
  record?: WasteRecord;
  faults: string[];
  /** The number of its cells, if a line of text ends before the last column. */
  width: number | null;
}

function readRow(cells: string[], { columns }: KnownTable, reader: CellReader) {
  const fields: Fields = {};
  const doubts: string[] = [];
  const point: Fields = {};
  for (const [index, column] of columns.entries()) {
    const cell = cells[index];
    if (!column || cell === undefined) continue;
    const value = reader.read(cell, column);
    if (value instanceof Doubt) doubts.push(doubtText(column, cell, value));
    else if (value === undefined) continue;
    else if (column.field === "lat" || column.field === "lon") {
      point[column.field] = value;
      fields.coordinates = point;
    } else fields[column.field] = value;
  }
  return { fields, doubts };
}

/** Every row that is meant as a record. `warn` hears of the others, and of repairs. */
export async function* checkedRows(
  table: KnownTable,
  context: { stated: Conventions; year: number; warn: (warning: string) => void },
): AsyncGenerator<CheckedRow> {
  const { kind, headers } = table;
  const reader = new CellReader(table, context.year);
  const width = headers.findLastIndex(Boolean) + 1;
  const unnamed = new Set(headers.slice(0, width).flatMap((header, index) => (header ? [] : index)));
  for await (const { cells, line } of table.rows()) {
    if (!cells.some((cell) => cell.trim())) continue;
    let { fields, doubts } = readRow(cells, table, reader);
    if (doubts.length > 0 && !reader.spelling) {
      reader.spelling = await findSpelling(table, table.columns, context);
      ({ fields, doubts } = readRow(cells, table, reader));
    }
    const id = typeof fields.id === "string" ? fields.id : undefined;
    const beyond = cells.slice(width).find((cell) => cell.trim());
    const long = `${quoted(beyond)} is under no header. Put quotes round cells that hold the separator`;
    const early = beyond === undefined ? doubts : [long];
    const { record, faults } = early.length > 0 ? { record: undefined, faults: early } : checkFields(kind, fields);
    if (!record && headers.every((header, index) => header === (cells[index]?.trim() ?? ""))) continue;
    const lacksId = id === undefined || isPlainTotal(id);
    if (!record && lacksId && isPlainTotal(cells.find((cell) => cell.trim()) ?? "")) {
      context.warn(`line ${line} is left out, as it holds totals.`);
      continue;
    }
    for (const index of unnamed) {
      if (cells[index]?.trim() && unnamed.delete(index))
        context.warn(`column ${index + 1} is left out, as it has no header.`);
    }
    yield { line, id, record, faults, width: table.delimiter && cells.length < width ? cells.length : null };
  }
  if (reader.repaired) {
    context.warn(
      `waste codes of five digits got back their first zero, such as ${reader.repaired} as 0${reader.repaired}.`,
    );
  }
}
