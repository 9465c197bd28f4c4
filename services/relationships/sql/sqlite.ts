import Sqlite from "better-sqlite3";
import type { CompiledQuery } from "kysely";
import { keepSmallCache } from "../../stores/database.js";
import { erasingSqlite } from "../../stores/erasing-sqlite.js";
import { looseLink } from "../changes.js";
import { type Database, migrations } from "./schema.js";

export function sqliteDatabase(path: string): Database {
  const { sqlite, prepare, explain, ...shared } = erasingSqlite(path, migrations);
  keepSmallCache(sqlite);
  // Synchronous, so that no other connection of this process can come to wait for it.
  const writeAll = sqlite.transaction((queries: CompiledQuery[]) => {
    for (const query of queries) prepare(query.sql).run(query.parameters);
  });
  return {
    ...shared,
    async write(statements) {
      try {
        writeAll.immediate(statements.map((statement) => statement.compile()));
      } catch (error) {
        if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_CONSTRAINT_FOREIGNKEY")
          throw looseLink(error);
        explain(error);
      }
    },
    close: async () => void sqlite.close(),
  };
}
