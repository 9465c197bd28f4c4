import type { Status } from "../../state/answer.js";
import type { RunStatus } from "../../state/run.js";
import type { Migrations } from "./database.js";

export interface Schema {
  records: {
    owner: string;
    kind: string;
    key: string;
    thread: string | null;
    body: string;
    created_at: number;
    expires_at: number | null;
  };
  /** The server's threads. Their state is the checkpointer's. */
  threads: {
    owner: string;
    id: string;
    /** Its first question. */
    title: string | null;
    metadata: string;
    created_at: number;
    updated_at: number;
  };
  runs: {
    /** Sorts by the time of its making. */
    id: string;
    owner: string;
    thread: string;
    status: RunStatus;
    request: string;
    /** The process that runs it, or that has yet to start it. */
    worker: string | null;
    attempt: number;
    /** 1 once its user has asked for it to stop. */
    cancelling: number;
    /** 1 if it needed an idle thread, until it ends. */
    sole?: number | null;
    events: string;
    answer: string | null;
    /** The answer's status. */
    outcome: Status | null;
    fault: string | null;
    created_at: number;
    updated_at: number;
  };
}

export const MIGRATIONS: Migrations<Schema> = [
  (db) => [
    db.schema
      .createTable("records")
      .addColumn("owner", "text", (column) => column.notNull())
      .addColumn("kind", "text", (column) => column.notNull())
      .addColumn("key", "text", (column) => column.notNull())
      .addColumn("thread", "text")
      .addColumn("body", "text", (column) => column.notNull())
      .addColumn("created_at", "bigint", (column) => column.notNull())
      .addColumn("expires_at", "bigint")
      .addPrimaryKeyConstraint("records_key", ["owner", "kind", "key"]),
    db.schema.createIndex("records_expiry").on("records").column("expires_at"),
  ],
  (db) => [
    db.schema
      .createTable("threads")
      .addColumn("owner", "text", (column) => column.notNull())
      .addColumn("id", "text", (column) => column.notNull())
      .addColumn("title", "text")
      .addColumn("metadata", "text", (column) => column.notNull())
      .addColumn("created_at", "bigint", (column) => column.notNull())
      .addColumn("updated_at", "bigint", (column) => column.notNull())
      .addPrimaryKeyConstraint("threads_key", ["owner", "id"]),
    db.schema.createIndex("threads_by_use").on("threads").columns(["owner", "updated_at"]),
    db.schema
      .createTable("runs")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("owner", "text", (column) => column.notNull())
      .addColumn("thread", "text", (column) => column.notNull())
      .addColumn("status", "text", (column) => column.notNull())
      .addColumn("worker", "text")
      .addColumn("attempt", "integer", (column) => column.notNull())
      .addColumn("cancelling", "integer", (column) => column.notNull())
      .addColumn("outcome", "text")
      .addColumn("created_at", "bigint", (column) => column.notNull())
      .addColumn("updated_at", "bigint", (column) => column.notNull())
      .addColumn("request", "text", (column) => column.notNull())
      .addColumn("fault", "text")
      .addColumn("answer", "text")
      .addColumn("events", "text", (column) => column.notNull()),
    db.schema.createIndex("runs_by_thread").on("runs").columns(["owner", "thread", "id"]),
    db.schema.createIndex("runs_by_status").on("runs").columns(["status", "worker"]),
    // What keeps two runs on one thread from interleaving, whichever processes they are in.
    db.schema
      .createIndex("runs_one_at_a_time")
      .unique()
      .on("runs")
      .columns(["owner", "thread", "status"])
      .where("status", "=", "running"),
    db.schema.createIndex("records_by_thread").on("records").columns(["owner", "thread"]),
  ],
  (db) => [
    db.schema.alterTable("runs").addColumn("sole", "integer"),
    // Two runs that each need an idle thread cannot see each other while they are being added. This lets one in.
    db.schema.createIndex("runs_one_sole").unique().on("runs").columns(["owner", "thread", "sole"]),
    db.schema.createIndex("runs_by_owner").on("runs").columns(["owner", "status", "thread"]),
  ],
];
