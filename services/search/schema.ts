import type { Kysely } from "kysely";
import { load } from "../package.js";
import type { Tables } from "./store.js";

/** The first migration's share that is the same on both back ends. */
export const besideEntries = (db: Kysely<Tables>) => [
  db.schema.createIndex("search_by_id").unique().on("search_entries").columns(["space", "id"]),
  db.schema.createIndex("search_by_time").on("search_entries").columns(["space", "at"]),
  db.schema.createIndex("search_by_model").on("search_entries").columns(["space", "model", "key"]),
  db.schema
    .createTable("search_models")
    .addColumn("tag", "text", (column) => column.primaryKey())
    .addColumn("name", "text", (column) => column.notNull())
    .addColumn("dimensions", "integer", (column) => column.notNull())
    .addColumn("probe", "text", (column) => column.notNull()),
  db.schema
    .createTable("search_outside")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("key", "bigint", (column) => column.references("search_entries.key").onDelete("set null")),
  db.schema.createIndex("search_outside_by_key").on("search_outside").column("key"),
];

export function statement(db: Kysely<Tables>, text: string) {
  const { sql }: typeof import("kysely") = load("kysely");
  return { compile: () => sql.raw(text).compile(db) };
}
