import { mkdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Compilable, Kysely, SqliteDatabase } from "kysely";
import { LRUCache } from "lru-cache";
import { AssayError, faultOf } from "../../state/errors.js";
import { load } from "../package.js";
import { MIGRATIONS, type Schema } from "./schema.js";
import { damaged, explainedFault, explainingFaults } from "./sqlite-faults.js";

const BUSY_MS = 30_000;
const SCRUB_MS = 1000;

export interface Opened<Tables> {
  sqlite: Sqlite.Database;
  db: Kysely<Tables>;
}

/** A stored home depends on each of these as it stands. Change a schema by adding one. */
export type Migrations<Tables> = ((db: Kysely<Tables>) => Compilable[])[];

export function openDatabase(home: string): Opened<Schema> {
  const opened = openSqlite(join(home, "assay.sqlite"), MIGRATIONS);
  keepSmallCache(opened.sqlite);
  return opened;
}

/** For a file that every question adds to. The driver's 16 MB would fill with pages that are seldom read again. */
export const keepSmallCache = (sqlite: Sqlite.Database): void => void sqlite.pragma("cache_size = -2000");

/** Opens or creates a database in the home folder. Several processes may have it open. */
export function openSqlite<Tables>(path: string, migrations: Migrations<Tables>): Opened<Tables> {
  const home = dirname(path);
  let sqlite: Sqlite.Database | undefined;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // SQLite would take it for a new file, and delete the journal that may be all that is left.
    if (sizeOf(`${path}-wal`) && sizeOf(path) === 0) throw damaged(path, "it is empty, although its -wal file is not");
    sqlite = explainingFaults(new Sqlite(path, { timeout: BUSY_MS }));
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = NORMAL");
    const kysely: typeof import("kysely") = load("kysely");
    const db = new kysely.Kysely<Tables>({
      dialect: new kysely.SqliteDialect({ database: reusingStatements(sqlite) }),
    });
    migrate(sqlite, db, migrations);
    return { sqlite, db };
  } catch (error) {
    sqlite?.close();
    const explained = explainedFault(error, path);
    if (explained instanceof AssayError) throw explained;
    const cause = `${faultOf(error).message.replace(/\.$/, "")} (${basename(path)})`;
    const message = `Cannot use the home folder ${home}: ${cause}. Choose another with --home.`;
    throw new AssayError("storage", message, { cause: error });
  }
}

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

/** Clears what was deleted out of the journal. If another process is in the way, the last one to close does it. */
export function scrubJournal(sqlite: Sqlite.Database): void {
  sqlite.pragma(`busy_timeout = ${SCRUB_MS}`);
  try {
    sqlite.pragma("wal_checkpoint(TRUNCATE)");
  } finally {
    sqlite.pragma(`busy_timeout = ${BUSY_MS}`);
  }
}

/** Preparing a short statement takes about as long as running it. */
function reusingStatements(sqlite: Sqlite.Database): SqliteDatabase {
  const prepared = new LRUCache<string, Sqlite.Statement>({ max: 100, memoMethod: (sql) => sqlite.prepare(sql) });
  return {
    prepare: (sql) => (prepared.peek(sql)?.busy ? sqlite.prepare(sql) : prepared.memo(sql)),
    close: () => sqlite.close(),
  };
}

/** In one synchronous transaction, so that two processes starting together cannot both apply a migration. */
function migrate<Tables>(sqlite: Sqlite.Database, db: Kysely<Tables>, migrations: Migrations<Tables>): void {
  const version = () => Number(sqlite.pragma("user_version", { simple: true }));
  const upgrade = sqlite.transaction(() => {
    if (version() > migrations.length) {
      const advice = "Upgrade Assay, or choose another folder with --home.";
      throw new AssayError("storage", `Cannot use ${sqlite.name}: a newer version of Assay wrote it. ${advice}`);
    }
    for (const statement of migrations.slice(version()).flatMap((migration) => migration(db))) {
      sqlite.exec(statement.compile().sql);
    }
    sqlite.pragma(`user_version = ${migrations.length}`);
  });
  // A database that is up to date opens without waiting for another's write.
  if (version() !== migrations.length) upgrade.immediate();
}
