import { readdir, stat } from "node:fs/promises";
import { basename, extname, join, relative, resolve } from "node:path";
import { readDelimitedRows } from "../sources/files/formats/delimited.js";
import { readTableSheets } from "../sources/files/formats/workbook.js";
import type { Workspace } from "../sources/files/part.js";
import { badFile, formatOf, listFiles } from "../sources/files/paths.js";
import { formatNumber } from "../text/prose.js";

export interface Row {
  cells: string[];
  line: number;
}

/** A file or a sheet, as text. */
export interface TextTable {
  /** As messages name it. */
  place: string;
  /** The names that may tell its kind, the likeliest first. */
  names: string[];
  headers: string[];
  /** Absent for a sheet. */
  delimiter?: string;
  rows(): Iterable<Row> | AsyncIterable<Row>;
}

const HIDDEN = /^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;

async function tablesIn(path: string, place: string, workspace: Workspace): Promise<TextTable[]> {
  const name = basename(path, extname(path));
  const format = await formatOf(path);
  if (format === "delimited") {
    const { delimiter, headers, rows } = await readDelimitedRows(path, workspace);
    return [{ place, names: [name], headers, delimiter, rows }];
  }
  if (format !== "workbook") return [];
  const sheets = await readTableSheets(path);
  return sheets.map(({ sheet, headers, rows, start, uncalculated }) => {
    if (uncalculated > 0) {
      throw badFile(
        path,
        `has formulas with no saved result in sheet ${sheet}: ${formatNumber(uncalculated)}. Open and save it.`,
      );
    }
    return {
      place: `${place}, sheet ${sheet}`,
      names: sheets.length === 1 ? [sheet, name] : [sheet],
      headers,
      rows: () => rows.map((cells, index) => ({ cells, line: index + 1 })).slice(start),
    };
  });
}

/** The tables in a file or a folder, and the names of the folder's other entries. */
export async function findTables(path: string, workspace: Workspace) {
  const files = await listFiles([path]);
  const isFolder = (await stat(path)).isDirectory();
  const tables: TextTable[] = [];
  const read = new Set<string>();
  for (const file of files) {
    const place = isFolder ? relative(path, file.path) : basename(path);
    // A folder within is left out, since it is as likely to hold old copies as more records.
    if (place !== basename(place)) continue;
    const found = await tablesIn(file.path, place, workspace);
    if (found.length > 0) read.add(file.path);
    tables.push(...found);
  }
  const entries = isFolder ? await readdir(path) : [];
  return { tables, others: entries.filter((name) => !HIDDEN.test(name) && !read.has(join(resolve(path), name))) };
}
