import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { AssayError } from "../../state/errors.js";

const PAUSE_MS = 15;
export const LONGEST_WAIT_MS = 300_000;

export const stillWriting = (): AssayError =>
  new AssayError("unavailable", "Another process is still writing. Try again when it has finished.");

/**
 * Runs asynchronous work in a write transaction, one at a time across every process that has the file open. Waiting
 * never blocks the event loop, and a process that dies gives up its turn. It needs the connection to itself.
 */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly sqlite: Sqlite.Database) {
    sqlite.pragma("busy_timeout = 0");
  }

  take<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.last.then(async () => {
      await this.begin();
      try {
        const result = await work();
        this.sqlite.exec("COMMIT");
        return result;
      } finally {
        if (this.sqlite.inTransaction) this.sqlite.exec("ROLLBACK");
      }
    });
    this.last = turn.catch(() => {});
    return turn;
  }

  /** Waits for the turns already asked for. */
  async close(): Promise<void> {
    await this.last;
    this.sqlite.close();
  }

  private async begin(): Promise<void> {
    for (let waited = 0; waited < LONGEST_WAIT_MS; waited += PAUSE_MS) {
      try {
        this.sqlite.exec("BEGIN IMMEDIATE");
        return;
      } catch (error) {
        if (!(error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY"))) throw error;
        await sleep(PAUSE_MS);
      }
    }
    throw stillWriting();
  }
}
