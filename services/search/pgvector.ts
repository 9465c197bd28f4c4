import pg from "pg";
import { AssayError } from "../../state/errors.js";
import type { Migrations } from "../stores/database.js";
import { explained, openPostgres, SCHEMA } from "../stores/postgres.js";
import { ENTRIES, valuesOf, WITHIN } from "./postgres-scope.js";
import { statement } from "./schema.js";
import type { Row, Tables, Vectors } from "./store.js";

const VECTORS = `${SCHEMA}.search_vectors`;
const MADE_MEANWHILE = ["23505", "42710"];

/** A part of its own, since keyword search needs no extension. */
const MIGRATIONS: Migrations<Tables> = [
  (db) => [
    statement(
      db,
      `CREATE TABLE ${VECTORS} (key bigint PRIMARY KEY REFERENCES ${ENTRIES} ON DELETE CASCADE, vector vector)`,
    ),
  ],
];

const SAVE = `WITH given AS (SELECT * FROM unnest($2::bigint[], $3::text[]) given (key, vector)),
  marked AS (UPDATE ${ENTRIES} SET model = $1 WHERE key = ANY ($2) RETURNING key)
  INSERT INTO ${VECTORS} SELECT key, vector::vector FROM given JOIN marked USING (key)
  ON CONFLICT (key) DO UPDATE SET vector = excluded.vector`;

const NEAREST = `SELECT key, space, id, text, at, "group", terms, model, 1 - (vector <=> $6::vector) similarity
  FROM ${ENTRIES} JOIN ${VECTORS} USING (key) WHERE ${WITHIN} AND model = $5 AND vector IS NOT NULL
  ORDER BY similarity DESC, key DESC LIMIT $7`;

export async function pgvector(url: string, pool: pg.Pool): Promise<Vectors> {
  const extended = pool.query("CREATE EXTENSION IF NOT EXISTS vector").catch((cause: unknown) => {
    if (!(cause instanceof pg.DatabaseError)) throw cause;
    if (MADE_MEANWHILE.includes(cause.code ?? "")) return;
    const advice = "Install pgvector on the server, and have an administrator run CREATE EXTENSION vector.";
    throw new AssayError("bad_setting", `Search by meaning needs pgvector (${cause.message}). ${advice}`, { cause });
  });
  await explained(extended);
  await (await openPostgres(url, { part: "search vectors", migrations: MIGRATIONS })).pool.end();
  const save = async (model: string, keys: number[], vectors: string[]) =>
    void (await explained(pool.query(SAVE, [model, keys, vectors])));
  return {
    save: (model, embedded) =>
      save(
        model,
        embedded.map(({ row }) => row.key),
        embedded.map(({ vector }) => JSON.stringify(vector)),
      ),
    passOver: (model, keys) => save(model, keys, []),
    async nearest(model, vector, scope, limit) {
      const values = [...valuesOf(scope), model, JSON.stringify(vector), limit];
      const { rows } = await explained(pool.query<Row & { similarity: number }>(NEAREST, values));
      return rows.map(({ similarity, ...row }) => ({ row, similarity }));
    },
  };
}
