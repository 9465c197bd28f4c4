import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Compilable, Kysely } from "kysely";
import { AssayError, faultOf } from "../../state/errors.js";
import { load } from "../package.js";

export interface Schema {
  records: {
    owner: string;
    kind: string;
    key: string;
    thread: string | null;
    body: string;
    created_at: number;
    expires_at: number | null;
  };
}

/** A stored home depends on each of these as it stands. Change the schema by adding one. */
const MIGRATIONS: ((db: Kysely<Schema>) => Compilable[])[] = [
  (db) => [
    db.schema
      .createTable("records")
      .addColumn("owner", "text", (column) => column.notNull())
      .addColumn("kind", "text", (column) => column.notNull())
      .addColumn("key", "text", (column) => column.notNull())
      .addColumn("thread", "text")
      .addColumn("body", "text", (column) => column.notNull())
      .addColumn("created_at", "bigint", (column) => column.notNull())
      .addColumn("expires_at", "bigint")
      .addPrimaryKeyConstraint("records_key", ["owner", "kind", "key"]),
    db.schema.createIndex("records_expiry").on("records").column("expires_at"),
  ],
];

/** Opens or creates `assay.sqlite` in `home`. Several processes may have it open. */
export function openDatabase(home: string): { sqlite: Sqlite.Database; db: Kysely<Schema> } {
  let sqlite: Sqlite.Database | undefined;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    sqlite = new Sqlite(join(home, "assay.sqlite"), { timeout: 30_000 });
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = NORMAL");
    const kysely: typeof import("kysely") = load("kysely");
    const db = new kysely.Kysely<Schema>({ dialect: new kysely.SqliteDialect({ database: sqlite }) });
    migrate(sqlite, db);
    return { sqlite, db };
  } catch (error) {
    sqlite?.close();
    const message = `Cannot use the home folder ${home}: ${faultOf(error).message}. Choose another with --home.`;
    throw new AssayError("storage", message, { cause: error });
  }
}

/** In one synchronous transaction, so that two processes starting together cannot both apply a migration. */
function migrate(sqlite: Sqlite.Database, db: Kysely<Schema>): void {
  const upgrade = sqlite.transaction(() => {
    const version = Number(sqlite.pragma("user_version", { simple: true }));
    if (version > MIGRATIONS.length) throw new Error("a newer version of Assay wrote it");
    for (const statement of MIGRATIONS.slice(version).flatMap((migration) => migration(db))) {
      sqlite.exec(statement.compile().sql);
    }
    sqlite.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  upgrade.immediate();
}
