import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import type { Problem } from "../../import/problems.js";
import { findTables, type TextTable } from "../../import/tables.js";
import { DuckEngine } from "../../query/engine.js";
import { Workspace } from "../../sources/files/part.js";
import { isPlainTotal } from "../../sources/files/totals.js";
import { listOf } from "../../text/words.js";
import { type Columns, type Field, hasManager, hasName, matchColumns, NOBODY } from "./columns.js";

export interface PersonRow {
  line: number;
  name: string;
  /** Each column that is kept, with an empty text for an empty cell. */
  details: Record<string, string>;
  /** The cells that name the manager, the surest first. */
  manager: string[];
}

export interface PeopleFile {
  place: string;
  rows: PersonRow[];
  /** False if it has no column for them, and so leaves them as they are. */
  setsManagers: boolean;
  problems: Problem[];
  warnings: string[];
}

const tidy = (cell = "") =>
  cell
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize();

/** Hands `work` the tables of a file or folder, which can be read until it ends. */
export async function withTables<T>(path: string, settings: Settings, work: (tables: TextTable[]) => T | Promise<T>) {
  // The file reader wants only its scratch folder here, so DuckDB never starts.
  const engine = new DuckEngine({ timeZone: settings.timeZone, readable: [] });
  try {
    return await work((await findTables(path, new Workspace(engine))).tables);
  } finally {
    await engine.close();
  }
}

export function listsPeople({ headers }: TextTable): boolean {
  const columns = matchColumns(headers);
  return hasName(columns) && hasManager(columns);
}

export async function readPeople(path: string, tables: TextTable[]): Promise<PeopleFile> {
  const [table, rival] = tables.length === 1 ? tables : tables.filter(listsPeople);
  if (table && rival) {
    throw new AssayError("bad_input", `Both ${table.place} and ${rival.place} list people. Import one at a time.`);
  }
  const columns = matchColumns(table?.headers ?? []);
  if (!table || !hasName(columns)) {
    const has = table ? ` It has ${listOf(table.headers.filter(Boolean).slice(0, 8))}.` : "";
    const advice = "Give a CSV file or workbook with the columns name (or first name and last name) and manager.";
    throw new AssayError("bad_input", `${path} has no column of people's names.${has} ${advice}`);
  }
  return readRows(table, columns);
}

async function readRows(table: TextTable, columns: Columns): Promise<PeopleFile> {
  const { place, headers } = table;
  const file: PeopleFile = { place, rows: [], setsManagers: hasManager(columns), problems: [], warnings: [] };
  if (!file.setsManagers) file.warnings.push(`${place} has no manager column, so no reporting line was changed.`);
  const width = headers.findLastIndex(Boolean) + 1;
  for await (const { cells: written, line } of table.rows()) {
    const cells = written.map(tidy);
    const filled = cells.filter(Boolean);
    if (filled.length === 0 || headers.every((header, index) => header === (cells[index] ?? ""))) continue;
    if (isPlainTotal(filled[0] ?? "")) {
      file.warnings.push(`Line ${line} is left out, as it holds totals.`);
      continue;
    }
    const cell = (field: Field) => cells[columns.fields[field] ?? -1] ?? "";
    const name = cell("name") || tidy(`${cell("first")} ${cell("last")}`);
    const fault = (message: string) => file.problems.push({ file: place, line, message });
    const beyond = cells.slice(width).find(Boolean);
    if (beyond) fault(`"${beyond}" is under no header. Put quotes round cells that hold the separator`);
    else if (!/[\p{L}\p{N}]/u.test(name)) fault("there is no name");
    else if (table.delimiter && cells.length === 1 && width > 1)
      fault(`"${name}" stands alone. Remove the line if it is a note, or add a separator after it if it is a person`);
    else {
      const managerName = cell("manager") || tidy(`${cell("managerFirst")} ${cell("managerLast")}`);
      file.rows.push({
        line,
        name,
        details: Object.fromEntries([...columns.details].map(([key, index]) => [key, cells[index] ?? ""])),
        manager: [cell("managerId"), cell("managerEmail"), managerName].filter((text) => text && !NOBODY.test(text)),
      });
    }
  }
  if (file.rows.length + file.problems.length === 0) throw new AssayError("bad_input", `${place} lists nobody.`);
  return file;
}
