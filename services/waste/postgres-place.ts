import { type Kysely, sql } from "kysely";
import { explained, openPostgres, SCHEMA, storable } from "../stores/postgres.js";
import { postgresTurns } from "../stores/postgres-turns.js";
import { AuditLog } from "./audit.js";
import { type AuditTable, type AuditTables, auditMigrations } from "./audit-table.js";
import type { Place } from "./place.js";
import { PostgresStore } from "./stores/postgres.js";
import { migrations } from "./stores/postgres-schema.js";

export async function postgresPlace(url: string): Promise<Place> {
  const { db, close } = await openPostgres<AuditTables>(url, {
    audit: auditMigrations("postgres"),
    waste: migrations("waste"),
    sample: migrations("sample"),
  });
  return {
    audit: new AuditLog(auditTable(db)),
    own: new PostgresStore(db, "waste"),
    sample: new PostgresStore(db, "sample"),
    turns: (store) => postgresTurns(url, db, store),
    close,
  };
}

function auditTable(db: Kysely<AuditTables>): AuditTable {
  const entries = sql.id(SCHEMA, "entries");
  const columns = sql`at, store, "user", route, key, outcome, record_id, written, part_of`;
  return {
    isMade: () => true,
    use: (work) => explained(work(db)),
    async insert(rows) {
      const insert = sql<{ number: number }>`INSERT INTO ${entries} (${columns})
        SELECT ${columns} FROM json_populate_recordset(NULL::${entries}, ${JSON.stringify(rows)}) RETURNING number`;
      return (await explained(insert.execute(db))).rows.map(({ number }) => number);
    },
    among: (column, numbers) => sql`${sql.ref(column)} = ANY (${numbers}::integer[])`,
    spelled: storable,
    close() {},
  };
}
