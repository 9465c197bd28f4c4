import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Statement } from "better-sqlite3";
import type { Expression, Generated, Insertable, Kysely, SqlBool } from "kysely";
import { type Migrations, type Opened, openSqlite } from "../stores/database.js";
import type { Outcome } from "./audit.js";
import type { Author } from "./contract.js";
import { kysely } from "./stores/sql.js";

export interface AuditTables {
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

/** What the audit log needs of its database. */
export interface AuditTable {
  isMade(): boolean;
  use<T>(work: (db: Kysely<AuditTables>) => Promise<T>): Promise<T>;
  /** Adds all or none, and gives their numbers. */
  insert(rows: Insertable<AuditTables["entries"]>[]): Promise<number[]>;
  /** One parameter holds a list of any length. */
  among(column: "number" | "part_of", numbers: number[]): Expression<SqlBool>;
  /** An id or key as the database can hold it. */
  spelled(text: string): string;
  close(): void;
}

export const auditMigrations = (dialect: "sqlite" | "postgres"): Migrations<AuditTables> => [
  (db) => [
    db.schema
      .createTable("entries")
      .addColumn("number", "integer", (column) =>
        dialect === "sqlite" ? column.primaryKey().autoIncrement() : column.generatedAlwaysAsIdentity().primaryKey(),
      )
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

/** The file is made by the first entry. */
export function sqliteAuditTable(home: string): AuditTable {
  const path = join(home, "waste-audit.sqlite");
  let opened: Opened<AuditTables> | undefined;
  function open() {
    if (!opened) {
      opened = openSqlite(path, auditMigrations("sqlite"));
      opened.sqlite.pragma("synchronous = FULL");
    }
    return opened;
  }
  return {
    isMade: () => opened !== undefined || existsSync(path),
    use: (work) => work(open().db),
    async insert(rows) {
      const { sqlite, db } = open();
      let statement: Statement | undefined;
      const insert = (row: (typeof rows)[number]) => {
        const { sql, parameters } = db.insertInto("entries").values(row).compile();
        statement ??= sqlite.prepare(sql);
        return Number(statement.run(parameters).lastInsertRowid);
      };
      return sqlite.transaction(() => rows.map(insert)).immediate();
    },
    among(column, numbers) {
      const { sql } = kysely();
      return sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(numbers)}))`;
    },
    spelled: (text) => text,
    close: () => void opened?.sqlite.close(),
  };
}
