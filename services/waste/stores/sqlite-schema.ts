import type { Migrations } from "../../stores/database.js";
import { FIRST_TABLES, type Tables } from "./sql.js";

export const migrations = ({ sql }: typeof import("kysely")): Migrations<Tables> => [
  (db) => [
    ...Object.entries(FIRST_TABLES).flatMap(([table, references]) => [
      db.schema
        .createTable(table)
        .addColumn("rowid", "integer", (column) => column.primaryKey())
        .addColumn("id", "text", (column) => column.notNull().unique())
        .addColumn("body", "text", (column) => column.notNull()),
      ...references.map((field) =>
        db.schema
          .createIndex(`${table}_${field}`)
          .on(table)
          .expression(sql`body ->> ${sql.lit(field)}`),
      ),
    ]),
    db.schema
      .createTable("changes")
      .addColumn("position", "integer", (column) => column.primaryKey())
      .addColumn("kind", "text", (column) => column.notNull())
      .addColumn("id", "text", (column) => column.notNull()),
    db.schema
      .createTable("state")
      .addColumn("identity", "text", (column) => column.notNull())
      .addColumn("position", "integer", (column) => column.notNull())
      .addColumn("listed_from", "integer", (column) => column.notNull())
      .addColumn("edition", "text"),
    db.insertInto("state").values({ identity: sql`hex(randomblob(8))`, position: sql`0`, listed_from: sql`0` }),
  ],
];
