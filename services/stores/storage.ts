import type { BaseCheckpointSaver } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import type { Kysely } from "kysely";
import type { Settings } from "../../state/settings.js";
import { openDatabase } from "./database.js";
import { filePresence, type Presence } from "./presence.js";
import type { Queue } from "./queue.js";
import type { Schema } from "./schema.js";

/** Where threads, runs and results are kept. Several processes may have it open. */
export interface Storage {
  db: Kysely<Schema>;
  checkpointer: BaseCheckpointSaver;
  /** Makes this process known to the others. `onLost` is called if they may have come to take it for dead. */
  enter(onLost: () => void): Promise<Presence>;
  /** Only where there may be several machines. */
  openQueue?(): Promise<Queue>;
  close(): Promise<void>;
}

export async function openStorage(settings: Settings): Promise<Storage> {
  if (settings.databaseUrl) return (await import("./postgres-storage.js")).postgresStorage(settings.databaseUrl);
  const { sqlite, db } = openDatabase(settings.home);
  return {
    db,
    checkpointer: new SqliteSaver(sqlite),
    enter: async () => filePresence(settings.home),
    close: async () => void sqlite.close(),
  };
}
