import type { TextTable } from "../../import/tables.js";
import { dateReading } from "../../sources/files/cells/date-reading.js";
import { type DecimalMark, parseNumber } from "../../sources/files/cells/numbers.js";
import { bare, type Clues, type Conventions, type Sample } from "../../sources/files/cells/reading.js";
import type { Column } from "./columns.js";

/** How one table spells things, where a cell alone leaves that open. */
export interface Spelling extends Conventions {
  /** Whether its waste codes have six digits, so that one of five has lost a zero. */
  hasLongCodes: boolean;
}

const MOST_DAYS = 20_000;

export const holdsCodes = ({ field }: Column): boolean => /^waste_(code|codes_detected|types_declared)$/.test(field);

/** A workbook's own numbers come with a decimal point, however its text is spelled. */
export const isStoredNumber = (cell: string, { delimiter }: Pick<TextTable, "delimiter">): boolean =>
  delimiter === undefined && String(Number(cell)) === cell;

export const dateClues = (year: number, { dateOrder }: Conventions = {}): Clues => ({
  header: "date",
  stated: { type: "timestamp", dateOrder },
  known: {},
  likely: { decimalMark: ".", dateOrder: "dmy" },
  year,
});

/** What the table's cells prove or, where they prove nothing, what the settings state. It reads the whole table. */
export async function findSpelling(
  table: TextTable,
  columns: (Column | undefined)[],
  { stated, year }: { stated: Conventions; year: number },
): Promise<Spelling> {
  const marks = new Set<DecimalMark>();
  const days: Sample = new Map();
  let hasLongCodes = false;
  for await (const { cells } of table.rows()) {
    for (const [index, column] of columns.entries()) {
      const cell = cells[index] ?? "";
      if (column?.type === "number" && !isStoredNumber(cell, table)) {
        const values = parseNumber(bare(cell))?.values;
        if (values && values["."] === undefined) marks.add(",");
        if (values && values[","] === undefined) marks.add(".");
      } else if (column?.type === "date") {
        const day = cell.slice(0, 80).replace(/[\sT,]+\d\d?:\d\d.*/, "");
        if (days.size < MOST_DAYS && !/^\d{4}-/.test(day)) days.set(day, 1);
      } else if (column && holdsCodes(column)) hasLongCodes ||= /\b\d{6}\b/.test(cell);
    }
  }
  const [proven = stated.decimalMark ?? (table.delimiter === "," ? "." : undefined)] = marks;
  return {
    decimalMark: marks.size > 1 ? stated.decimalMark : proven,
    dateOrder: dateReading(days, dateClues(year))?.proven?.dateOrder ?? stated.dateOrder,
    hasLongCodes,
  };
}
