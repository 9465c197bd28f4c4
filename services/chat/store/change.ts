import { randomUUID } from "node:crypto";
import type { Task } from "../../../state/ingest.js";
import type { Database, Statement } from "./schema.js";

/** One transaction, with the intents that follow from it. */
export interface Change {
  add(...statements: Statement[]): void;
  /** For a message or an intent. */
  newKey(): number;
  intend(task: Task, keys?: number[]): void;
}

/** Nothing else changes the store between what `build` reads and what it adds. If it adds nothing, the version stays. */
export function changing<T>(database: Database, build: (change: Change) => Promise<T>): Promise<T> {
  const { db, read, write, turn } = database;
  return turn(async () => {
    let lastKey = (await read(db.selectFrom("chat_state").select("last_key")))[0]?.last_key ?? 0;
    const statements: Statement[] = [];
    const newKey = () => ++lastKey;
    const result = await build({
      add: (...added) => void statements.push(...added),
      newKey,
      intend(task, keys = []) {
        const rows = [[newKey(), task, JSON.stringify(keys)]];
        statements.push({ table: "chat_outbox", columns: ["id", "task", "keys"], rows });
      },
    });
    if (statements.length === 0) return result;
    const rows = [[1, randomUUID(), lastKey]];
    await write([...statements, { table: "chat_state", columns: ["id", "version", "last_key"], unique: "id", rows }]);
    return result;
  });
}
