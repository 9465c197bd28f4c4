import { CompiledQuery, sql } from "kysely";
import { batches } from "../../batches.js";
import { explained, openPostgres, SCHEMA } from "../../stores/postgres.js";
import { postgresTurns, writeAlone } from "../../stores/postgres-turns.js";
import { Fresh } from "./fresh.js";
import { type Database, insertOf, migrations, type Statement } from "./schema.js";

const ROWS_AT_ONCE = 1000;

function queriesOf(statement: Statement): CompiledQuery[] {
  if ("compile" in statement) return [statement.compile()];
  return [...batches(statement.rows, ROWS_AT_ONCE)].map((rows) => {
    const values = rows.map((row, index) => `(${row.map((_, place) => `$${index * row.length + place + 1}`)})`);
    return CompiledQuery.raw(insertOf(statement, values.join(), `${SCHEMA}.`), rows.flat());
  });
}

export async function postgresDatabase(url: string): Promise<Database> {
  const { db, close } = await openPostgres(url, { chat: migrations(sql, "postgres") });
  const turns = postgresTurns(url, db, "chat");
  const read: Database["read"] = async (query) => (await explained(db.executeQuery(query.compile()))).rows;
  return {
    db,
    sql,
    fresh: new Fresh(),
    among: (column, values) => sql`${sql.ref(column)} = ANY(${values})`,
    read,
    bodies: async (query) => (await read(query)).map(({ body }) => JSON.parse(body)),
    write: (statements) =>
      writeAlone(db, "chat", async (transaction) => {
        for (const query of statements.flatMap(queriesOf)) await transaction.executeQuery(query);
      }),
    turn: turns.take,
    scrub() {},
    async close() {
      await turns.close();
      await close();
    },
  };
}
