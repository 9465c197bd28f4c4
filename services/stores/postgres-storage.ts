import { randomUUID } from "node:crypto";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import type { Kysely } from "kysely";
import pg from "pg";
import { connectionTo, openPostgres, SCHEMA } from "./postgres.js";
import { postgresTurns } from "./postgres-turns.js";
import type { Presence } from "./presence.js";
import { MIGRATIONS } from "./schema.js";
import type { Storage } from "./storage.js";

const saverOn = (pool: pg.Pool) => new PostgresSaver(pool, undefined, { schema: SCHEMA });

/** Two processes that both find a library's tables missing would deadlock in making them. */
function settingUp<Tables, T>(url: string, db: Kysely<Tables>, work: () => Promise<T>): Promise<T> {
  const turns = postgresTurns(url, db, "set-up");
  return turns.take(work).finally(turns.close);
}

export async function postgresStorage(url: string): Promise<Storage> {
  const { pool, db, close } = await openPostgres(url, { threads: MIGRATIONS }, (opened) =>
    settingUp(url, opened.db, () => saverOn(opened.pool).setup()),
  );
  return {
    db,
    checkpointer: saverOn(pool),
    enter: (onLost) => enter(url, pool, onLost),
    openQueue: () => settingUp(url, db, async () => (await import("./queue.js")).openQueue(pool)),
    close,
  };
}

/** The lock is an advisory one, which PostgreSQL lifts when the connection ends or its machine stops answering. */
async function enter(url: string, pool: pg.Pool, onLost: () => void): Promise<Presence> {
  const id = randomUUID();
  // Probes from this side too, since nothing else is sent that would show the connection to be gone.
  const client = new pg.Client({ ...connectionTo(url), keepAliveInitialDelayMillis: 10_000 });
  await client.on("error", () => {}).connect();
  await client.query("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3");
  await client.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [id]);
  client.once("end", onLost);
  return {
    id,
    async isAlive(other) {
      const { rows } = await pool.query("SELECT pg_try_advisory_xact_lock_shared(hashtextextended($1, 0)) free", [
        other,
      ]);
      return !rows[0].free;
    },
    leave: () => client.off("end", onLost).end(),
  };
}
