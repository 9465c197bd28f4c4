import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Migrations } from "./database.js";
import { stillWriting } from "./turns.js";

/** Holds all of Assay's tables, so that the database may hold others. */
export const SCHEMA = "assay";

const CONNECT_MS = 10_000;
const SHARED_CONNECTIONS = 16;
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

export interface Connections<Tables> {
  pool: pg.Pool;
  db: Kysely<Tables>;
  close(): Promise<void>;
}

function poolOf(url: string, max: number): pg.Pool {
  const pool = new pg.Pool({ ...connectionTo(url), max });
  // A lost connection fails the query that uses it, and the pool opens another.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

const connectionsOn = <Tables>(pool: pg.Pool, close: () => Promise<void>): Connections<Tables> => ({
  pool,
  db: new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }).withSchema(SCHEMA),
  close,
});

/** For holding a lock while other work uses the shared connections. Holders could otherwise take them all, and wait. */
export function connectionApart(url: string): Connections<unknown> {
  const pool = poolOf(url, 1);
  return connectionsOn(pool, () => pool.end());
}

const shared = new Map<string, { pool: pg.Pool; users: Set<symbol> }>();

/** A process has one pool for a database, which ends when its last user closes. */
function sharedConnections<Tables>(url: string): Connections<Tables> {
  const { pool, users } = shared.get(url) ?? { pool: poolOf(url, SHARED_CONNECTIONS), users: new Set<symbol>() };
  const user = Symbol();
  shared.set(url, { pool, users: users.add(user) });
  return connectionsOn(pool, async () => {
    if (!users.delete(user) || users.size > 0) return;
    shared.delete(url);
    await pool.end();
  });
}

/** Opens parts of the schema, and applies the migrations that each lacks. Processes that start together take turns. */
export async function openPostgres<Tables>(
  url: string,
  parts: Record<string, Migrations<Tables>>,
  setUp?: (connections: Connections<Tables>) => Promise<void>,
): Promise<Connections<Tables>> {
  const connections = sharedConnections<Tables>(url);
  try {
    const migrating = connections.db.transaction().setIsolationLevel("read committed");
    for (const [part, migrations] of Object.entries(parts)) {
      await migrating.execute((transaction) => migrate(transaction, part, migrations));
    }
    await setUp?.(connections);
    return connections;
  } catch (error) {
    await connections.close();
    if (error instanceof AssayError) throw error;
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
  await sql`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(db);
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
