import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { explainingFaults } from "./sqlite-faults.js";

/** A lock that a process holds for as long as it lives. Unlike a heartbeat, it does not lapse while the process is busy. */
export interface Presence {
  id: string;
  isAlive(id: string): Promise<boolean>;
  leave(): Promise<void>;
}

/** The lock is that of an empty SQLite file, which the operating system lifts when its holder dies. */
export function filePresence(home: string): Presence {
  const folder = join(home, "workers");
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  function lock(id: string): (() => void) | undefined {
    const file = explainingFaults(new Sqlite(join(folder, id), { timeout: 0 }));
    try {
      file.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    } catch (error) {
      file.close();
      if (error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY")) return undefined;
      throw error;
    }
    return () => {
      file.close();
      rmSync(join(folder, id), { force: true });
    };
  }

  const id = randomUUID();
  const release = lock(id);
  return {
    id,
    async isAlive(other) {
      if (!existsSync(join(folder, other))) return false;
      // A live process keeps its file empty, and SQLite would refuse a damaged one.
      if (statSync(join(folder, other), { throwIfNoEntry: false })?.size) return false;
      const taken = lock(other);
      taken?.();
      return !taken;
    },
    leave: async () => release?.(),
  };
}
