import Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { AssayError } from "../../../state/errors.js";
import { load } from "../../package.js";
import { openSqlite, scrubJournal } from "../../stores/database.js";
import { explainingFaults } from "../../stores/sqlite-faults.js";
import { Turns } from "../../stores/turns.js";
import { Fresh } from "./fresh.js";
import { type Database, insertOf, migrations, type Statement } from "./schema.js";

export function sqliteDatabase(path: string): Database {
  const { sql }: typeof import("kysely") = load("kysely");
  const { sqlite, db } = openSqlite(path, migrations(sql, "sqlite"));
  sqlite.pragma("secure_delete = ON");
  // An ingest comes back to the same pages of each index in every transaction, so they are copied out less often.
  sqlite.pragma("wal_autocheckpoint = 10000");
  const prepared = new LRUCache<string, Sqlite.Statement>({ max: 50, memoMethod: (text) => sqlite.prepare(text) });
  let turns: Turns | undefined;
  // Synchronous, so that no reader of this process sees half of it.
  const writeAll = sqlite.transaction((statements: Statement[]) => {
    for (const statement of statements) {
      if ("compile" in statement) {
        const query = statement.compile();
        prepared.memo(query.sql).run(query.parameters);
      } else {
        const insert = prepared.memo(insertOf(statement, `(${statement.columns.map(() => "?")})`));
        for (const row of statement.rows) insert.run(...row);
      }
    }
  });
  const explain = (cause: unknown): never => {
    if (!(cause instanceof Sqlite.SqliteError)) throw cause;
    throw new AssayError("storage", `Cannot use ${path}: ${cause.message}.`, { cause });
  };
  return {
    db,
    sql,
    fresh: new Fresh(),
    among: (column, values) => sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
    read: (query) => db.executeQuery(query.compile()).then(({ rows }) => rows, explain),
    async bodies(query) {
      const { sql: text, parameters } = query.compile();
      try {
        return prepared
          .memo(text)
          .pluck()
          .all(parameters)
          .map((body) => JSON.parse(String(body)));
      } catch (error) {
        return explain(error);
      }
    },
    async write(statements) {
      try {
        writeAll.immediate(statements);
      } catch (error) {
        explain(error);
      }
    },
    turn(work) {
      turns ??= new Turns(explainingFaults(new Sqlite(`${path}.lock`)));
      return turns.take(work);
    },
    scrub: () => scrubJournal(sqlite),
    async close() {
      await turns?.close();
      sqlite.close();
    },
  };
}
