import { randomUUID } from "node:crypto";
import type { Task } from "../../../state/ingest.js";
import type { Database, Statement } from "./schema.js";

/** One transaction, with the intents that follow from it. */
export interface Change {
  add(...statements: Statement[]): void;
  /** For a message or an intent. */
  newKey(): number;
  intend(task: Task, keys?: number[]): void;
  /** Runs once it is written. */
  afterwards(work: () => void): void;
}

/** Nothing else changes the store between what `build` reads and what it adds. If it adds nothing, the version stays. */
export function changing<T>(database: Database, build: (change: Change) => Promise<T>): Promise<T> {
  const { db, read, write, turn } = database;
  return turn(async () => {
    const [state] = await read(db.selectFrom("chat_state").selectAll());
    let lastKey = state?.last_key ?? 0;
    const later: (() => void)[] = [];
    const statements: Statement[] = [];
    const newKey = () => ++lastKey;
    const result = await build({
      add: (...added) => void statements.push(...added),
      newKey,
      afterwards: (work) => void later.push(work),
      intend(task, keys = []) {
        const rows = [[newKey(), task, JSON.stringify(keys)]];
        statements.push({ table: "chat_outbox", columns: ["id", "task", "keys"], rows });
      },
    });
    if (statements.length === 0) return result;
    const version = randomUUID();
    const rows = [[1, version, lastKey]];
    await write([...statements, { table: "chat_state", columns: ["id", "version", "last_key"], unique: "id", rows }]);
    database.fresh.follow(state?.version, version);
    for (const work of later) work();
    return result;
  });
}
