import { v6 as uuid } from "@langchain/core/utils/uuid";
import { z } from "zod";
import { OPEN } from "../../state/run.js";
import { DEFAULT_USER } from "../../state/user.js";
import type { Storage } from "./storage.js";

/** The part of their tables that LangGraph's checkpointers for SQLite and PostgreSQL have in common. */
type Checkpoints = { checkpoints: { thread_id: string; checkpoint_id: string } };

export interface ThreadUse {
  user: string;
  thread: string;
  /** The checkpointer's name for it, if it has checkpoints. */
  key?: string;
  runs: number;
  results: number;
  inUse: boolean;
}

const NamePair = z.tuple([z.string(), z.string()]);

/** The reverse of the checkpointer's naming. Through `assay.graph` a key may be any text. */
function namesIn(key: string): [user: string, thread: string] {
  try {
    return key.startsWith("[") ? NamePair.parse(JSON.parse(key)) : [DEFAULT_USER, key];
  } catch {
    return [DEFAULT_USER, key];
  }
}

/** SQLite's checkpointer makes its tables at its first read or write, and not for a deletion. */
export async function prepareCheckpointer({ checkpointer }: Storage): Promise<void> {
  await checkpointer.getTuple({ configurable: { thread_id: "[]" } });
}

export async function idleThreads(storage: Storage, before: number): Promise<ThreadUse[]> {
  await prepareCheckpointer(storage);
  return (await threadUses(storage, before)).filter(({ inUse }) => !inUse);
}

/** A second look, for a thread that may have been taken up since the first. */
export async function isIdle(storage: Storage, thread: ThreadUse, before: number): Promise<boolean> {
  return !(await threadUses(storage, before, thread)).some(({ inUse }) => inUse);
}

/** Only the server lists its threads, so a thread is known by any trace that it has left. */
async function threadUses({ db }: Storage, before: number, only?: ThreadUse): Promise<ThreadUse[]> {
  const uses = new Map<string, ThreadUse>();
  function see(user: string, thread: string, inUse: boolean, facts: Partial<ThreadUse> = {}) {
    const name = JSON.stringify([user, thread]);
    const known = uses.get(name) ?? { user, thread, runs: 0, results: 0, inUse };
    uses.set(name, { ...known, ...facts, inUse: inUse || known.inUse });
  }
  const wanted = only ? { owner: only.user, thread: only.thread } : {};

  const records = db
    .selectFrom("records")
    .select(({ fn }) => [
      "owner",
      "thread",
      fn.max("created_at").as("used"),
      fn.countAll<number>().filterWhere("kind", "=", "evidence").as("results"),
    ])
    .where(({ and }) => and(wanted))
    .groupBy(["owner", "thread"]);
  for (const { owner, thread, used, results } of await records.execute()) {
    if (thread !== null) see(owner, thread, used >= before, { results });
  }

  // A checkpoint's id sorts by the time of its making.
  const firstRecent = uuid({ msecs: Math.max(0, Math.floor(before)), nsecs: 0, clockseq: 0 });
  let checkpoints = db
    .withTables<Checkpoints>()
    .selectFrom("checkpoints")
    .select(({ fn }) => ["thread_id", fn.max("checkpoint_id").as("latest")])
    .groupBy("thread_id");
  if (only) checkpoints = checkpoints.where("thread_id", "=", only.key ?? only.thread);
  const recentKeys = new Set<string>();
  for (const { thread_id: key, latest } of await checkpoints.execute()) {
    see(...namesIn(key), latest >= firstRecent, { key });
    if (latest >= firstRecent) recentKeys.add(key);
  }
  // Through `assay.graph`, any user's thread may have its plain name as its key.
  for (const use of uses.values()) use.inUse ||= use.key === undefined && recentKeys.has(use.thread);

  const runs = db
    .selectFrom("runs")
    .select(({ fn }) => [
      "owner",
      "thread",
      fn.max("updated_at").as("used"),
      fn.countAll<number>().as("runs"),
      fn.countAll<number>().filterWhere("status", "in", OPEN).as("open"),
    ])
    .where(({ and }) => and(wanted))
    .groupBy(["owner", "thread"]);
  for (const row of await runs.execute()) {
    see(row.owner, row.thread, row.open > 0 || row.used >= before, { runs: row.runs });
  }

  const threads = db
    .selectFrom("threads")
    .select(["owner", "id", "updated_at"])
    .where(({ and }) => and(only ? { owner: only.user, id: only.thread } : {}));
  for (const { owner, id, updated_at } of await threads.execute()) see(owner, id, updated_at >= before);
  return [...uses.values()];
}
