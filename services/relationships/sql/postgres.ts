import { type Compilable, type CompiledQuery, sql } from "kysely";
import pg from "pg";
import { explained, openPostgres, storable } from "../../stores/postgres.js";
import { looseLink } from "../changes.js";
import { type Database, migrations } from "./schema.js";

const FOREIGN_KEY_VIOLATION = "23503";

function compiled<Row>(statement: Compilable<Row>): CompiledQuery<Row> {
  const query = statement.compile();
  const parameters = query.parameters.map((value) => (typeof value === "string" ? storable(value) : value));
  return { ...query, parameters };
}

export async function postgresDatabase(url: string): Promise<Database> {
  const { db, close } = await openPostgres(url, { relationships: migrations(sql, "postgres") });
  return {
    db,
    among: (column, values) => sql`${sql.ref(column)} = ANY(${values.map(storable)})`,
    read: async (query) => (await explained(db.executeQuery(compiled(query)))).rows,
    write: (statements) =>
      explained(
        db
          .transaction()
          .execute(async (transaction) => {
            for (const statement of statements) await transaction.executeQuery(compiled(statement));
          })
          .catch((error: unknown) => {
            throw error instanceof pg.DatabaseError && error.code === FOREIGN_KEY_VIOLATION ? looseLink(error) : error;
          }),
      ),
    close,
  };
}
