import type { Compilable, Expression, Kysely, SqlBool } from "kysely";
import type { Task } from "../../../state/ingest.js";
import type { Migrations } from "../../stores/database.js";
import type { Fresh } from "./fresh.js";

/** A fact or a message's claims. It goes with its message. */
interface Drawn {
  message: number;
  place: number;
  channel: string;
  at: number;
  kind: string;
  /** The `ref` of each other message whose words it repeats, if any. */
  lenders: string | null;
  body: string;
}

/** Whatever comes from an export is kept as JSON, names too, since JSON holds any character on both back ends. */
export interface Tables {
  /** One row, once anything was ingested. */
  chat_state: { id: number; version: string; last_key: number };
  chat_messages: {
    /** In the order of arrival, which orders messages of one moment. Never reused. */
    key: number;
    ref: string;
    channel: string;
    /** For a reply, the `ref` of its thread's first message. Otherwise the channel. */
    line: string;
    author: string;
    at: number;
    body: string;
  };
  chat_facts: Drawn;
  chat_claims: Drawn;
  chat_members: { id: string; body: string };
  /** Keeps a deleted message from coming back with the next export. */
  chat_deleted: { ref: string; key: number | null };
  /** `keys` lists the messages that the task is for. */
  chat_outbox: { id: number; task: Task; keys: string };
  chat_kept: { key: string; body: string };
  /** It outlasts the channel, or a namesake would take over the keys and the deletions that go by its name. */
  chat_owners: { name: string; id: string };
}

/** Many rows for one table, each in the order of `columns`. Those whose `unique` column is taken replace that row. */
export interface Rows {
  table: keyof Tables;
  columns: string[];
  unique?: string;
  rows: (string | number | null)[][];
}

export type Statement = Compilable | Rows;

export function insertOf({ table, columns, unique }: Rows, values: string, schema = ""): string {
  const others = columns.filter((column) => column !== unique).map((column) => `${column} = excluded.${column}`);
  const conflict = unique ? ` ON CONFLICT (${unique}) DO UPDATE SET ${others.join(", ")}` : "";
  return `INSERT INTO ${schema}${table} (${columns.join(", ")}) VALUES ${values}${conflict}`;
}

/** What differs between SQLite and PostgreSQL. */
export interface Database {
  db: Kysely<Tables>;
  sql: typeof import("kysely").sql;
  fresh: Fresh;
  /** Holds for a list of any length. */
  among(column: string, values: string[] | number[]): Expression<SqlBool>;
  read<Row>(query: Compilable<Row>): Promise<Row[]>;
  /** The parsed `body` of each row, which is the only column asked for. */
  bodies<Body>(query: Compilable<{ body: string }>): Promise<Body[]>;
  /** In one transaction. */
  write(statements: Statement[]): Promise<void>;
  /** One at a time, among all processes. */
  turn<T>(work: () => Promise<T>): Promise<T>;
  /** Clears what was deleted out of the journal, where that can be done. */
  scrub(): void;
  close(): Promise<void>;
}

export const migrations = (sql: Database["sql"], dialect: "sqlite" | "postgres"): Migrations<Tables> => {
  const text = dialect === "sqlite" ? sql`text` : sql`text COLLATE "C"`;
  const whole = dialect === "sqlite" ? "integer" : "bigint";
  return [
    ({ schema }) => [
      schema
        .createTable("chat_state")
        .addColumn("id", whole, (column) => column.primaryKey())
        .addColumn("version", text)
        .addColumn("last_key", whole),
      schema
        .createTable("chat_messages")
        .addColumn("key", whole, (column) => column.primaryKey())
        .addColumn("ref", text, (column) => column.notNull().unique())
        .addColumn("channel", text)
        .addColumn("line", text)
        .addColumn("author", text)
        .addColumn("at", "double precision")
        .addColumn("body", text),
      schema.createIndex("chat_messages_by_line").on("chat_messages").columns(["line", "at", "key"]),
      schema.createIndex("chat_messages_by_time").on("chat_messages").column("at"),
      ...["chat_facts", "chat_claims"].flatMap((table) => [
        schema
          .createTable(table)
          .addColumn("message", whole, (column) => column.references("chat_messages.key").onDelete("cascade"))
          .addColumn("place", "integer")
          .addColumn("channel", text)
          .addColumn("at", "double precision")
          .addColumn("kind", text)
          .addColumn("lenders", text)
          .addColumn("body", text)
          .addPrimaryKeyConstraint(`${table}_key`, ["message", "place"]),
        schema.createIndex(`${table}_by_time`).on(table).column("at"),
      ]),
      schema
        .createIndex("chat_facts_borrowing")
        .on("chat_facts")
        .column("message")
        .where(sql.ref("lenders"), "is not", null),
      schema
        .createTable("chat_members")
        .addColumn("id", text, (column) => column.primaryKey())
        .addColumn("body", text),
      schema
        .createTable("chat_deleted")
        .addColumn("ref", text, (column) => column.primaryKey())
        .addColumn("key", whole, (column) => column.unique()),
      schema
        .createTable("chat_outbox")
        .addColumn("id", whole, (column) => column.primaryKey())
        .addColumn("task", text)
        .addColumn("keys", text),
      schema
        .createTable("chat_kept")
        .addColumn("key", text, (column) => column.primaryKey())
        .addColumn("body", text),
    ],
    ({ schema }) => [
      schema
        .createTable("chat_owners")
        .addColumn("name", text, (column) => column.primaryKey())
        .addColumn("id", text),
    ],
  ];
};
