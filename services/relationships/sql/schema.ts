import type { Compilable, Expression, Kysely, SqlBool } from "kysely";
import type { Migrations } from "../../stores/database.js";

export interface Tables {
  spaces: { name: string; version: string };
  entities: {
    space: string;
    id: string;
    kind: string;
    name: string;
    /** Those of the name, with a space on both sides of each. */
    words: string;
    at: number | null;
    /** The whole entity as JSON, which holds any character. */
    body: string;
  };
  links: { space: string; source: string; type: string; target: string; properties: string | null };
}

/** What differs between SQLite and PostgreSQL. */
export interface Database {
  db: Kysely<Tables>;
  /** Holds for a list of any length. */
  among(column: string, values: string[]): Expression<SqlBool>;
  read<Row>(query: Compilable<Row>): Promise<Row[]>;
  /** In one transaction. */
  write(statements: Compilable[]): Promise<void>;
  /** Clears what was removed out of the journal, where that can be done. */
  scrub?(): void;
  close(): Promise<void>;
}

export const migrations = (sql: typeof import("kysely").sql, dialect: "sqlite" | "postgres"): Migrations<Tables> => {
  const isSqlite = dialect === "sqlite";
  const text = isSqlite ? sql`text` : sql`text COLLATE "C"`;
  const clustered = isSqlite ? sql`WITHOUT ROWID` : sql``;
  return [
    ({ schema }) => [
      schema
        .createTable("spaces")
        .addColumn("name", text, (column) => column.primaryKey())
        .addColumn("version", text, (column) => column.notNull())
        .modifyEnd(clustered),
      schema
        .createTable("entities")
        .addColumn("space", text)
        .addColumn("id", text)
        .addColumn("kind", text, (column) => column.notNull())
        .addColumn("name", text, (column) => column.notNull())
        .addColumn("words", text, (column) => column.notNull())
        .addColumn("at", "double precision")
        .addColumn("body", text, (column) => column.notNull())
        .addPrimaryKeyConstraint("entities_key", ["space", "id"])
        .modifyEnd(clustered),
      // SQLite searches names in the index alone. An entry of PostgreSQL's is too short for a long name.
      schema
        .createIndex("entities_by_time")
        .on("entities")
        .expression(isSqlite ? sql`space, kind, at DESC, name, words` : sql`space, kind, at DESC NULLS LAST`),
      schema
        .createTable("links")
        .addColumn("space", text)
        .addColumn("source", text)
        .addColumn("type", text)
        .addColumn("target", text)
        .addColumn("properties", text)
        .addPrimaryKeyConstraint("links_key", ["space", "source", "type", "target"])
        .addForeignKeyConstraint("links_source", ["space", "source"], "entities", ["space", "id"], (key) =>
          key.onDelete("cascade"),
        )
        .addForeignKeyConstraint("links_target", ["space", "target"], "entities", ["space", "id"], (key) =>
          key.onDelete("cascade"),
        )
        .modifyEnd(clustered),
      schema.createIndex("links_by_target").on("links").columns(["space", "target", "type", "source"]),
    ],
  ];
};
