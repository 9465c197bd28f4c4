import Sqlite from "better-sqlite3";
import type { Compilable, Expression, SqlBool } from "kysely";
import { LRUCache } from "lru-cache";
import { AssayError } from "../../state/errors.js";
import { load } from "../package.js";
import { type Migrations, type Opened, openSqlite, scrubJournal } from "./database.js";

type Sql = typeof import("kysely").sql;

export interface ErasingSqlite<Tables> extends Opened<Tables> {
  sql: Sql;
  prepare(text: string): Sqlite.Statement;
  /** Throws the driver's error as a fault of this file, and any other as it is. */
  explain(cause: unknown): never;
  among(column: string, values: string[] | number[]): Expression<SqlBool>;
  read<Row>(query: Compilable<Row>): Promise<Row[]>;
  scrub(): void;
}

/** The SQLite side of a store that also runs on PostgreSQL, and must leave no trace of what it deletes. */
export function erasingSqlite<Tables>(
  path: string,
  migrations: (sql: Sql, dialect: "sqlite") => Migrations<Tables>,
): ErasingSqlite<Tables> {
  const { sql }: typeof import("kysely") = load("kysely");
  const { sqlite, db } = openSqlite(path, migrations(sql, "sqlite"));
  sqlite.pragma("secure_delete = ON");
  const prepared = new LRUCache<string, Sqlite.Statement>({ max: 50, memoMethod: (text) => sqlite.prepare(text) });
  const explain = (cause: unknown): never => {
    if (!(cause instanceof Sqlite.SqliteError)) throw cause;
    throw new AssayError("storage", `Cannot use ${path}: ${cause.message}.`, { cause });
  };
  return {
    sqlite,
    db,
    sql,
    prepare: (text) => prepared.memo(text),
    explain,
    among: (column, values) => sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
    read: (query) => db.executeQuery(query.compile()).then(({ rows }) => rows, explain),
    scrub: () => scrubJournal(sqlite),
  };
}
