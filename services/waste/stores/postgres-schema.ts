import { sql } from "kysely";
import type { Migrations } from "../../stores/database.js";
import { SCHEMA } from "../../stores/postgres.js";
import { FIRST_TABLES, type Tables } from "./sql.js";

/** The user's own records, or the sample. It begins the name of each of the store's tables. */
export type Part = "waste" | "sample";

export const tableOf = (part: Part, name: keyof Tables) => sql.id(SCHEMA, `${part}_${name}`);

export const migrations = <Others>(part: Part): Migrations<Others> => [
  (db) => [
    ...Object.entries(FIRST_TABLES).flatMap(([kind, references]) => [
      db.schema
        .createTable(`${part}_${kind}`)
        .addColumn("rowid", "bigint", (column) => column.generatedAlwaysAsIdentity().primaryKey())
        .addColumn("id", "text", (column) => column.notNull().unique())
        .addColumn("body", "text", (column) => column.notNull())
        .addColumn("search", "jsonb", (column) => column.notNull()),
      ...references.map((field) =>
        db.schema
          .createIndex(`${part}_${kind}_${field}`)
          .on(`${part}_${kind}`)
          .expression(sql`(search ->> ${sql.lit(field)})`),
      ),
    ]),
    db.schema
      .createTable(`${part}_changes`)
      .addColumn("position", "bigint", (column) => column.primaryKey())
      .addColumn("kind", "text", (column) => column.notNull())
      .addColumn("id", "text", (column) => column.notNull()),
    db.schema
      .createTable(`${part}_state`)
      .addColumn("identity", "text", (column) => column.primaryKey())
      .addColumn("position", "bigint", (column) => column.notNull())
      .addColumn("listed_from", "bigint", (column) => column.notNull())
      .addColumn("edition", "text"),
    { compile: () => sql`INSERT INTO ${tableOf(part, "state")} VALUES (gen_random_uuid(), 0, 0)`.compile(db) },
  ],
];
