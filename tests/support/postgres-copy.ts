import Sqlite from "better-sqlite3";
import pg from "pg";
import { runSql } from "./postgres.js";

const { escapeIdentifier: quoted } = pg;

/** Adds rows, whose cells are in the order of `columns`. */
export function insertRows(url, table, columns, rows) {
  const records = rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])));
  const sql = `INSERT INTO ${quoted(table)} SELECT * FROM json_populate_recordset(NULL::${quoted(table)}, $1)`;
  return runSql(url, sql, [JSON.stringify(records)]);
}

/** Copies a SQLite database with its names, types, keys and foreign keys, as a migration would. */
export async function copySqlite(path, url) {
  const file = new Sqlite(path, { readonly: true });
  const all = (sql, ...values) => file.prepare(sql).all(...values);
  const tables = all("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'");
  const links = [];
  for (const { name } of tables) {
    const columns = all("SELECT * FROM pragma_table_info(?)", name);
    const key = columns.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
    const typeOf = (type) => type.replace(/^NVARCHAR/i, "VARCHAR").replace(/^DATETIME/i, "TIMESTAMP");
    const parts = columns.map((column) => `${quoted(column.name)} ${typeOf(column.type)}`);
    if (key.length > 0) parts.push(`PRIMARY KEY (${key.map((column) => quoted(column.name))})`);
    await runSql(url, `CREATE TABLE ${quoted(name)} (${parts})`);
    const rows = file
      .prepare(`SELECT * FROM ${quoted(name)}`)
      .raw()
      .all();
    await insertRows(
      url,
      name,
      columns.map((column) => column.name),
      rows,
    );
    for (const { from, table } of all("SELECT * FROM pragma_foreign_key_list(?)", name))
      links.push(`ALTER TABLE ${quoted(name)} ADD FOREIGN KEY (${quoted(from)}) REFERENCES ${quoted(table)}`);
  }
  file.close();
  await runSql(url, [...links, "ANALYZE"].join(";"));
}
