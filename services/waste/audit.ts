import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Statement } from "better-sqlite3";
import type { Generated } from "kysely";
import type { Kind, WasteRecord } from "../../state/waste.js";
import { type Migrations, openSqlite } from "../stores/database.js";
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

interface Tables {
  entries: {
    number: Generated<number>;
    at: string;
    store: string;
    user: string;
    route: Author["route"];
    key: string | null;
    outcome: Outcome;
    record_id: string | null;
    written: string;
    /** The entry of the import that this one belongs to, and whose outcome it shares. */
    part_of: number | null;
  };
}

const MIGRATIONS: Migrations<Tables> = [
  (db) => [
    db.schema
      .createTable("entries")
      .addColumn("number", "integer", (column) => column.primaryKey().autoIncrement())
      .addColumn("at", "text", (column) => column.notNull())
      .addColumn("store", "text", (column) => column.notNull())
      .addColumn("user", "text", (column) => column.notNull())
      .addColumn("route", "text", (column) => column.notNull())
      .addColumn("key", "text")
      .addColumn("outcome", "text", (column) => column.notNull())
      .addColumn("record_id", "text")
      .addColumn("written", "text", (column) => column.notNull()),
    db.schema.createIndex("entries_key").on("entries").columns(["store", "key"]),
    db.schema.createIndex("entries_outcome").on("entries").columns(["store", "outcome"]),
    db.schema.createIndex("entries_record").on("entries").column("record_id"),
  ],
  (db) => [
    db.schema.alterTable("entries").addColumn("part_of", "integer"),
    db.schema.createIndex("entries_part").on("entries").columns(["part_of", "store", "outcome"]),
  ],
];

export const writtenBy = (change: Required<Change>): Written => ({
  action: change.after ? (change.before ? "update" : "create") : "delete",
  ...change,
});

type Wanted = Partial<Pick<Tables["entries"], "store" | "user" | "outcome"> & Record<"key" | "record_id", string>>;

/** The writes that were made from one home, to any store. The file is made by the first of them. */
export class AuditLog {
  private readonly path: string;
  private opened?: ReturnType<typeof openSqlite<Tables>>;

  constructor(home: string) {
    this.path = join(home, "waste-audit.sqlite");
  }

  /** Newest first. An import's updates are found only by their record's id. */
  async find(wanted: Wanted, limit = -1): Promise<AuditEntry[]> {
    if (!this.opened && !existsSync(this.path)) return [];
    const rows = await this.open()
      .db.selectFrom("entries")
      .selectAll()
      .where(({ and }) => and(wanted))
      .$if(wanted.record_id === undefined, (query) => query.where("part_of", "is", null))
      .orderBy("number", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ written, record_id, key, part_of, ...entry }) => ({
      ...entry,
      ...(key && { key }),
      ...JSON.parse(written),
    }));
  }

  /** Whether an import or a reset is logged, which may have written a record that has no entry of its own. */
  async hasCountedWrites(): Promise<boolean> {
    if (!this.opened && !existsSync(this.path)) return false;
    const counted = this.open().db.selectFrom("entries").select("number").where("record_id", "is", null);
    return (await counted.limit(1).execute()).length > 0;
  }

  /** Logs all or none, and gives the entries' numbers. */
  begin(store: string, { user, route, key }: Author, at: Date, entries: Written[], part_of?: number): number[] {
    const { sqlite, db } = this.open();
    const shared = { at: at.toISOString(), store, user, route, key, part_of };
    let statement: Statement | undefined;
    const insert = (written: Written) => {
      const record_id = "id" in written ? written.id : null;
      const row = { ...shared, record_id, written: JSON.stringify(written) };
      const { sql, parameters } = db
        .insertInto("entries")
        .values({ ...row, outcome: "begun" })
        .compile();
      statement ??= sqlite.prepare(sql);
      return Number(statement.run(parameters).lastInsertRowid);
    };
    return sqlite.transaction(() => entries.map(insert)).immediate();
  }

  async end(numbers: number[], outcome: Outcome): Promise<void> {
    if (numbers.length === 0) return;
    await this.open()
      .db.updateTable("entries")
      .set({ outcome })
      .where((where) => {
        const list = where.fn<{ value: number }>("json_each", [where.val(JSON.stringify(numbers))]);
        const given = where.selectFrom(list.as("given")).select("given.value");
        return where.or([where("number", "in", given), where("part_of", "in", given)]);
      })
      .execute();
  }

  close(): void {
    this.opened?.sqlite.close();
  }

  private open() {
    if (!this.opened) {
      this.opened = openSqlite(this.path, MIGRATIONS);
      this.opened.sqlite.pragma("synchronous = FULL");
    }
    return this.opened;
  }
}
