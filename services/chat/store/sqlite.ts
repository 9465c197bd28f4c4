import Sqlite from "better-sqlite3";
import { erasingSqlite } from "../../stores/erasing-sqlite.js";
import { explainingFaults } from "../../stores/sqlite-faults.js";
import { Turns } from "../../stores/turns.js";
import { Fresh } from "./fresh.js";
import { type Database, insertOf, migrations, type Statement } from "./schema.js";

export function sqliteDatabase(path: string): Database {
  const { sqlite, prepare, explain, ...shared } = erasingSqlite(path, migrations);
  // An ingest comes back to the same pages of each index in every transaction, so they are copied out less often.
  sqlite.pragma("wal_autocheckpoint = 10000");
  let turns: Turns | undefined;
  // Synchronous, so that no reader of this process sees half of it.
  const writeAll = sqlite.transaction((statements: Statement[]) => {
    for (const statement of statements) {
      if ("compile" in statement) {
        const query = statement.compile();
        prepare(query.sql).run(query.parameters);
      } else {
        const insert = prepare(insertOf(statement, `(${statement.columns.map(() => "?")})`));
        for (const row of statement.rows) insert.run(...row);
      }
    }
  });
  return {
    ...shared,
    fresh: new Fresh(),
    async bodies(query) {
      const { sql: text, parameters } = query.compile();
      try {
        return prepare(text)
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
    async close() {
      await turns?.close();
      sqlite.close();
    },
  };
}
