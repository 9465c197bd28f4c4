import { existsSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import type { Database } from "better-sqlite3";
import type { Link } from "../../../../state/catalogue.js";
import { quoteName } from "../../../query/quote.js";
import type { Part, Workspace } from "../part.js";
import { badFile, readStart } from "../paths.js";
import { metered, meterOf } from "../unpacked.js";

const TABLES = `SELECT name FROM pragma_table_list
  WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name`;

export async function readSqlite(path: string, workspace: Workspace): Promise<Part[]> {
  const { default: Sqlite } = await import("better-sqlite3");
  const database = new Sqlite(await withoutSideEffects(path, workspace), { readonly: true, fileMustExist: true });
  try {
    // The file may be anyone's, so its generated columns may call only harmless functions.
    database.exec("PRAGMA trusted_schema = OFF; BEGIN");
    const parts: Part[] = [];
    const meter = meterOf(path, workspace.limit);
    for (const table of database.prepare<[], string>(TABLES).pluck().all()) {
      const headers = columnsOf(database, table, "type NOT LIKE '%BLOB%' ORDER BY cid");
      if (headers.length === 0) continue;
      workspace.sizes.admit(path, headers, headers.length);
      const cells = headers.map(quoteName).map((name) => `iif(typeof(${name}) = 'blob', '(binary)', ${name})`);
      const select = database.prepare<[], unknown[]>(`SELECT ${cells} FROM ${quoteName(table)}`);
      parts.push({
        path,
        inner: table,
        kind: "database",
        headers,
        relation: await workspace.stage(headers.length, metered(select.raw().safeIntegers().iterate(), meter)),
        decimalMark: ".",
        key: keyOf(database, table),
        links: linksOf(database, table),
      });
    }
    return parts;
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    throw badFile(path, `cannot be read as a SQLite database (${error.message}). Use a fresh copy of it.`, error);
  } finally {
    database.close();
  }
}

/** Even a reader creates files beside a database in write-ahead mode, unless a writer has them open already. */
async function withoutSideEffects(path: string, workspace: Workspace): Promise<string> {
  if ((await readStart(path, 20))[18] !== 2 || existsSync(`${path}-shm`)) return path;
  const copy = await workspace.newFile();
  await copyFile(path, copy);
  if (existsSync(`${path}-wal`)) await copyFile(`${path}-wal`, `${copy}-wal`);
  return copy;
}

const columnsOf = (database: Database, table: string, condition: string) =>
  database.prepare<[string], string>(`SELECT name FROM pragma_table_xinfo(?) WHERE ${condition}`).pluck().all(table);

const keyOf = (database: Database, table: string) => columnsOf(database, table, "pk > 0 ORDER BY pk");

function linksOf(database: Database, table: string): Link[] {
  const references = database
    .prepare<[string], { id: number; table: string; from: string; to: string | null }>(
      "SELECT * FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq",
    )
    .all(table);
  const links = new Map<number, Link>();
  for (const { id, table, from, to } of references) {
    const link = links.get(id) ?? { columns: [], table, targets: [] };
    link.targets.push(to ?? keyOf(database, table)[link.columns.length] ?? "");
    link.columns.push(from);
    links.set(id, link);
  }
  return [...links.values()];
}
