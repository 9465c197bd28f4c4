import type Sqlite from "better-sqlite3";
import { AssayError } from "../../../state/errors.js";
import { Kind } from "../../../state/waste.js";
import { Turns } from "../../stores/turns.js";
import { isSame, staleError } from "../record.js";
import { type Changes, LISTED_CHANGES } from "./sql.js";

/** Writes on a connection of its own, so that readers never see half of one. Statements are prepared once, for speed. */
export class SqliteWriter {
  private readonly turns: Turns;

  constructor(private readonly sqlite: Sqlite.Database) {
    sqlite.pragma("synchronous = FULL");
    sqlite.pragma("cache_size = -65536");
    sqlite.pragma(`journal_size_limit = ${16 * 1024 ** 2}`);
    this.turns = new Turns(sqlite);
  }

  apply(changes: Changes): Promise<void> {
    return this.transaction(() => this.write(changes));
  }

  /** Leaves only `changes`, unless the records are of that edition already. */
  replace(edition: string | null, changes: Changes): Promise<void> {
    return this.transaction(async () => {
      if (this.sqlite.prepare("SELECT 1 FROM state WHERE edition = ?").get(edition)) return;
      for (const table of [...Kind.options, "changes"]) this.sqlite.exec(`DELETE FROM ${table}`);
      this.sqlite
        .prepare("UPDATE state SET position = position + 1, listed_from = position + 1, edition = ?")
        .run(edition);
      await this.write(changes);
    });
  }

  close(): Promise<void> {
    return this.turns.close();
  }

  private async transaction(work: () => Promise<void>): Promise<void> {
    try {
      await this.turns.take(work);
    } catch (error) {
      if (!(error instanceof Error && error.name === "SqliteError")) throw error;
      const message = `Cannot write to ${this.sqlite.name}: ${error.message}. Nothing was changed. Check the disk.`;
      throw new AssayError("storage", message, { cause: error });
    }
  }

  private statements(kind: Kind) {
    const { sqlite } = this;
    return {
      read: sqlite.prepare<[string], string>(`SELECT body FROM ${kind} WHERE id = ?`).pluck(),
      set: sqlite.prepare(
        `INSERT INTO ${kind} (id, body) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body`,
      ),
      remove: sqlite.prepare(`DELETE FROM ${kind} WHERE id = ?`),
    };
  }

  private async write(changes: Changes): Promise<void> {
    const { sqlite } = this;
    const prepared: Partial<Record<Kind, ReturnType<SqliteWriter["statements"]>>> = {};
    const note = sqlite.prepare("INSERT INTO changes (position, kind, id) VALUES (?, ?, ?)");
    const start = Number(sqlite.prepare("SELECT position FROM state").pluck().get());
    let position = start;
    for await (const change of changes) {
      const { kind, id, before, after } = change;
      prepared[kind] ??= this.statements(kind);
      const { read, set, remove } = prepared[kind];
      if (before !== undefined) {
        const body = read.get(id);
        if (body === undefined ? before !== null : !isSame(JSON.parse(body), before)) throw staleError(change);
      }
      if (after) set.run(id, JSON.stringify(after));
      else remove.run(id);
      if (++position - start <= LISTED_CHANGES) note.run(position, kind, id);
    }
    const listedFrom = position - start > LISTED_CHANGES ? position : position - LISTED_CHANGES;
    sqlite.prepare("DELETE FROM changes WHERE position <= ?").run(listedFrom);
    sqlite.prepare("UPDATE state SET position = ?, listed_from = max(listed_from, ?)").run(position, listedFrom);
  }
}
