import { setImmediate as breathe } from "node:timers/promises";
import { OPEN } from "../../state/run.js";
import type { Storage } from "./storage.js";
import { idleThreads, isIdle, prepareCheckpointer } from "./thread-use.js";

/** What a run leaves behind. A record of any other kind that has no thread is not pruning's to remove. */
const RUN_KINDS = ["evidence", "rows", "call", "draft", "checked_draft"];

export interface Pruned {
  threads: number;
  runs: number;
  results: number;
  cacheEntries: number;
}

/**
 * Removes a thread with its checkpoints, runs and results. `key` is the checkpointer's name for it. Gives false if a run
 * is under way or began meanwhile. That run and the thread then stay, so that what it writes is never left ownerless.
 */
export async function removeThread(storage: Storage, user: string, thread: string, key?: string): Promise<boolean> {
  const { db, checkpointer } = storage;
  await prepareCheckpointer(storage);
  const runs = db.selectFrom("runs").select("id").where("owner", "=", user).where("thread", "=", thread);
  await db.deleteFrom("runs").where("id", "in", runs).where("status", "not in", OPEN).execute();
  if (await runs.executeTakeFirst()) return false;
  if (key !== undefined) await checkpointer.deleteThread(key);
  await db.deleteFrom("records").where("owner", "=", user).where("thread", "=", thread).execute();
  const listed = db.deleteFrom("threads").where("owner", "=", user).where("id", "=", thread);
  await listed.where(({ not, exists }) => not(exists(runs))).execute();
  return !(await runs.executeTakeFirst());
}

/**
 * Removes the threads that were last used before a time, the results of that age that belong to no thread, and expired
 * cache entries. A thread goes whole or stays whole, since a follow-up may rest on an old result of its own.
 * Long-term memory is left alone: it is meant to outlast threads, and holds no results.
 */
export async function prune(
  storage: Storage,
  { before, dryRun = false }: { before: number; dryRun?: boolean },
): Promise<Pruned> {
  const { db } = storage;
  const pruned = { threads: 0, runs: 0, results: 0, cacheEntries: 0 };
  for (const idle of await idleThreads(storage, before)) {
    // SQLite answers at once, so without this a server would answer nobody meanwhile.
    await breathe();
    if (!dryRun && !(await isIdle(storage, idle, before))) continue;
    if (!dryRun && !(await removeThread(storage, idle.user, idle.thread, idle.key))) continue;
    pruned.threads++;
    pruned.runs += idle.runs;
    pruned.results += idle.results;
  }

  const count = db.selectFrom("records").select(({ fn }) => fn.countAll<number>().as("count"));
  const loose = count.where("thread", "is", null).where("kind", "=", "evidence").where("created_at", "<", before);
  const now = Date.now();
  pruned.results += (await loose.executeTakeFirstOrThrow()).count;
  pruned.cacheEntries = (await count.where("expires_at", "<", now).executeTakeFirstOrThrow()).count;
  if (dryRun) return pruned;
  const records = db.deleteFrom("records");
  await records.where("thread", "is", null).where("kind", "in", RUN_KINDS).where("created_at", "<", before).execute();
  await records.where("expires_at", "<", now).execute();
  return pruned;
}
