import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Migrations } from "./database.js";
import { stillWriting } from "./turns.js";

/** Holds all of Assay's tables, so that the database may hold others. */
export const SCHEMA = "assay";

const CONNECT_MS = 10_000;
const LOCK_NOT_AVAILABLE = "55P03";
const MIGRATION_LOCK = sql`hashtextextended('assay migrations', 0)`;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

export const connectionTo = (url: string): pg.ClientConfig => ({
  connectionString: url,
  connectionTimeoutMillis: CONNECT_MS,
  application_name: "assay",
  keepAlive: true,
  types,
});

export interface OpenedPostgres<Tables> {
  pool: pg.Pool;
  db: Kysely<Tables>;
}

/**
 * Opens one part of the schema, and applies the `migrations` that it lacks. `setUp` runs under the same lock, so that
 * processes which start together take turns.
 */
export const openPostgres = <Tables>(
  url: string,
  { part, migrations, setUp }: { part: string; migrations: Migrations<Tables>; setUp?(pool: pg.Pool): Promise<void> },
): Promise<OpenedPostgres<Tables>> => openParts(url, { [part]: migrations }, setUp);

/** The same for several parts that share their connections. */
export async function openParts<Tables>(
  url: string,
  parts: Record<string, Migrations<Tables>>,
  setUp?: (pool: pg.Pool) => Promise<void>,
): Promise<OpenedPostgres<Tables>> {
  const pool = new pg.Pool(connectionTo(url));
  // A lost connection fails the query that uses it, and the pool opens another.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }).withSchema(SCHEMA);
  try {
    await db.connection().execute(async (session) => {
      await sql`SELECT pg_advisory_lock(${MIGRATION_LOCK})`.execute(session);
      for (const [part, migrations] of Object.entries(parts)) {
        await session.transaction().execute((transaction) => migrate(transaction, part, migrations));
      }
      await setUp?.(pool);
      await sql`SELECT pg_advisory_unlock(${MIGRATION_LOCK})`.execute(session);
    });
    return { pool, db };
  } catch (error) {
    await pool.end();
    const message = `Cannot use the PostgreSQL database: ${faultOf(error).message}. Check AGENT_DATABASE_URL.`;
    throw new AssayError(isOutage(error) ? "unavailable" : "storage", message, { cause: error });
  }
}

/** Words the driver's errors. Any other passes as it is. */
export function explained<T>(work: Promise<T>): Promise<T> {
  return work.catch((cause: unknown) => {
    if (cause instanceof AssayError || !(cause instanceof Error)) throw cause;
    if (isOutage(cause)) {
      const message = `PostgreSQL cannot be reached (${cause.message}). Check that it is running, and AGENT_DATABASE_URL.`;
      throw new AssayError("unavailable", message, { cause });
    }
    if (!(cause instanceof pg.DatabaseError)) throw cause;
    if (cause.code === LOCK_NOT_AVAILABLE) throw stillWriting();
    throw new AssayError("storage", `PostgreSQL failed: ${cause.message}.`, { cause });
  });
}

/** The driver gives its own errors about a connection no code. */
function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|57P|53300)/.test(error.code ?? "");
  if (error instanceof AggregateError) return error.errors.some(isOutage);
  if (!(error instanceof Error)) return false;
  return "syscall" in error || /^Connection terminated|^timeout exceeded|is not queryable$/.test(error.message);
}

/** PostgreSQL's text holds no NUL and no half of a surrogate pair, so each gets a stand-in from a private plane. */
export const storable = (text: string): string =>
  text.replace(/[\0\p{Cs}]/gu, (character) => String.fromCodePoint(0x100000 + character.charCodeAt(0)));

async function migrate<Tables>(db: Kysely<Tables>, part: string, migrations: Migrations<Tables>): Promise<void> {
  const versions = sql.id(SCHEMA, "versions");
  await db.schema.createSchema(SCHEMA).ifNotExists().execute();
  await sql`CREATE TABLE IF NOT EXISTS ${versions} (part text PRIMARY KEY, version integer NOT NULL)`.execute(db);
  const { rows } = await sql<{ version: number }>`SELECT version FROM ${versions} WHERE part = ${part}`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version > migrations.length) throw new Error("a newer version of Assay wrote it");
  for (const statement of migrations.slice(version).flatMap((migration) => migration(db))) {
    await db.executeQuery(statement.compile());
  }
  await sql`INSERT INTO ${versions} VALUES (${part}, ${migrations.length})
    ON CONFLICT (part) DO UPDATE SET version = excluded.version`.execute(db);
}
