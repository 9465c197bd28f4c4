import type { Kind, WasteRecord } from "../../state/waste.js";
import { type AuditTable, sqliteAuditTable } from "./audit-table.js";
import type { Author, Counts } from "./contract.js";
import type { Change } from "./store.js";

/** What was written: one record, or many by their counts. */
export type Written =
  | {
      action: "create" | "update" | "delete";
      kind: Kind;
      id: string;
      before: WasteRecord | null;
      after: WasteRecord | null;
      /** The path of the import that made this update. */
      imported_from?: string;
    }
  | { action: "import"; path: string; created: Counts; updated: Counts; unchanged: Counts }
  | { action: "reset"; removed: Counts };

/**
 * An entry is `begun` before its write, so that no write can go unlogged. If the end of the write was not seen, the
 * next writer looks at the store: the entry is then `done`, `not_made` or, if the store cannot tell, `interrupted`.
 */
export type Outcome = "begun" | "done" | "not_made" | "interrupted";

export type AuditEntry = Written & Author & { number: number; at: string; store: string; outcome: Outcome };

export const writtenBy = (change: Required<Change>): Written => ({
  action: change.after ? (change.before ? "update" : "create") : "delete",
  ...change,
});

type Wanted = Partial<Record<"store" | "user" | "key" | "record_id", string> & { outcome: Outcome }>;

/** The writes that were made from one home, or by all who share a database, to any store. */
export class AuditLog {
  private readonly table: AuditTable;

  constructor(homeOrTable: string | AuditTable) {
    this.table = typeof homeOrTable === "string" ? sqliteAuditTable(homeOrTable) : homeOrTable;
  }

  /** Newest first. An import's updates are found only by their record's id. */
  async find(wanted: Wanted, limit = Number.MAX_SAFE_INTEGER): Promise<AuditEntry[]> {
    const { isMade, use, spelled } = this.table;
    if (!isMade()) return [];
    const { key, record_id } = wanted;
    const rows = await use((db) =>
      db
        .selectFrom("entries")
        .selectAll()
        .where(({ and }) => and({ ...wanted, key: key && spelled(key), record_id: record_id && spelled(record_id) }))
        .$if(record_id === undefined, (query) => query.where("part_of", "is", null))
        .orderBy("number", "desc")
        .limit(Math.min(limit, Number.MAX_SAFE_INTEGER))
        .execute(),
    );
    return rows.map(({ written, record_id, key, part_of, ...entry }) => ({
      ...entry,
      ...(key && { key }),
      ...JSON.parse(written),
    }));
  }

  /** Whether an import or a reset is logged, which may have written a record that has no entry of its own. */
  async hasCountedWrites(): Promise<boolean> {
    if (!this.table.isMade()) return false;
    const counted = await this.table.use((db) =>
      db.selectFrom("entries").select("number").where("record_id", "is", null).limit(1).execute(),
    );
    return counted.length > 0;
  }

  /** Logs all or none, and gives the entries' numbers. */
  begin(store: string, author: Author, at: Date, entries: Written[], part_of?: number): Promise<number[]> {
    const { insert, spelled } = this.table;
    const { user, route, key } = author;
    const shared = { at: at.toISOString(), store, user, route, key: key && spelled(key), part_of };
    return insert(
      entries.map((written) => {
        const record_id = "id" in written ? spelled(written.id) : null;
        return { ...shared, record_id, written: JSON.stringify(written), outcome: "begun" };
      }),
    );
  }

  async end(numbers: number[], outcome: Outcome): Promise<void> {
    if (numbers.length === 0) return;
    const { use, among } = this.table;
    await use((db) =>
      db
        .updateTable("entries")
        .set({ outcome })
        .where(({ or }) => or([among("number", numbers), among("part_of", numbers)]))
        .execute(),
    );
  }

  close(): void {
    this.table.close();
  }
}
