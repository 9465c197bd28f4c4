import type pg from "pg";
import PgBoss from "pg-boss";
import { SCHEMA } from "./postgres.js";

const NAME = "runs";

/** Offers runs to whichever process has room. A job is only an offer: it may be lost or come twice, and a claim decides. */
export interface Queue {
  /** A run that is on offer already keeps its place. */
  offer(ids: string[]): Promise<void>;
  /** Takes up to `count` off the queue, the oldest first. */
  pull(count: number): Promise<string[]>;
  close(): Promise<void>;
}

export async function openQueue(pool: pg.Pool): Promise<Queue> {
  const db: PgBoss.Db = { executeSql: (text, values) => pool.query(text, values) };
  // Its own errors are those of its upkeep, which it tries again.
  const boss = new PgBoss({ db, schema: `${SCHEMA}_queue`, schedule: false }).on("error", () => {});
  await boss.start();
  const close = () => boss.stop({ graceful: false });
  await boss.createQueue(NAME, { name: NAME, policy: "short" }).catch(async (error) => {
    await close();
    throw error;
  });
  return {
    async offer(ids) {
      if (ids.length === 0) return;
      await boss.insert(ids.map((id) => ({ name: NAME, data: { id }, singletonKey: id, retryLimit: 0 })));
    },
    async pull(count) {
      const jobs = await boss.fetch<{ id: string }>(NAME, { batchSize: count });
      const fetched = jobs.map(({ id }) => id);
      if (fetched.length > 0) await boss.deleteJob(NAME, fetched);
      return jobs.map(({ data }) => data.id).sort();
    },
    close,
  };
}
