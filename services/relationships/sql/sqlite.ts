import Sqlite from "better-sqlite3";
import type { CompiledQuery } from "kysely";
import { LRUCache } from "lru-cache";
import { AssayError } from "../../../state/errors.js";
import { load } from "../../package.js";
import { keepSmallCache, openSqlite, scrubJournal } from "../../stores/database.js";
import { looseLink } from "../changes.js";
import { type Database, migrations } from "./schema.js";

export function sqliteDatabase(path: string): Database {
  const { sql }: typeof import("kysely") = load("kysely");
  const { sqlite, db } = openSqlite(path, migrations(sql, "sqlite"));
  sqlite.pragma("secure_delete = ON");
  keepSmallCache(sqlite);
  const prepared = new LRUCache<string, Sqlite.Statement>({ max: 50, memoMethod: (text) => sqlite.prepare(text) });
  // Synchronous, so that no other connection of this process can come to wait for it.
  const writeAll = sqlite.transaction((queries: CompiledQuery[]) => {
    for (const query of queries) prepared.memo(query.sql).run(query.parameters);
  });
  const explain = (cause: unknown): never => {
    if (!(cause instanceof Sqlite.SqliteError)) throw cause;
    if (cause.code === "SQLITE_CONSTRAINT_FOREIGNKEY") throw looseLink(cause);
    throw new AssayError("storage", `Cannot use ${path}: ${cause.message}.`, { cause });
  };
  return {
    db,
    among: (column, values) => sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
    read: (query) => db.executeQuery(query.compile()).then(({ rows }) => rows, explain),
    async write(statements) {
      try {
        writeAll.immediate(statements.map((statement) => statement.compile()));
      } catch (error) {
        explain(error);
      }
    },
    scrub: () => scrubJournal(sqlite),
    close: async () => void sqlite.close(),
  };
}
