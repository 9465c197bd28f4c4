import type { Storage } from "./storage.js";

/** Removes a thread with its checkpoints, runs and results. `key` is the checkpointer's name for it. */
export async function removeThread({ db, checkpointer }: Storage, user: string, thread: string, key: string) {
  await checkpointer.deleteThread(key);
  await db.deleteFrom("records").where("owner", "=", user).where("thread", "=", thread).execute();
  await db.deleteFrom("runs").where("owner", "=", user).where("thread", "=", thread).execute();
  await db.deleteFrom("threads").where("owner", "=", user).where("id", "=", thread).execute();
}
