import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Migrations } from "./database.js";

/** Holds all of Assay's tables, so that the database may hold others. */
export const SCHEMA = "assay";

const CONNECT_MS = 10_000;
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

/**
 * Opens one part of the schema, and applies the `migrations` that it lacks. `setUp` runs under the same lock, so that
 * processes which start together take turns.
 */
export async function openPostgres<Tables>(
  url: string,
  { part, migrations, setUp }: { part: string; migrations: Migrations<Tables>; setUp?(pool: pg.Pool): Promise<void> },
): Promise<{ pool: pg.Pool; db: Kysely<Tables> }> {
  const pool = new pg.Pool(connectionTo(url));
  // A lost connection fails the query that uses it, and the pool opens another.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }).withSchema(SCHEMA);
  try {
    await db.connection().execute(async (session) => {
      await sql`SELECT pg_advisory_lock(${MIGRATION_LOCK})`.execute(session);
      await session.transaction().execute((transaction) => migrate(transaction, part, migrations));
      await setUp?.(pool);
      await sql`SELECT pg_advisory_unlock(${MIGRATION_LOCK})`.execute(session);
    });
    return { pool, db };
  } catch (error) {
    await pool.end();
    const message = `Cannot use the PostgreSQL database: ${faultOf(error).message}. Check AGENT_DATABASE_URL.`;
    throw new AssayError("storage", message, { cause: error });
  }
}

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
