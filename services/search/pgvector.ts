import pg from "pg";
import { AssayError } from "../../state/errors.js";
import type { Migrations } from "../stores/database.js";
import { explained, openPostgres, SCHEMA } from "../stores/postgres.js";
import { ENTRIES, valuesOf, WITHIN } from "./postgres-scope.js";
import { statement } from "./schema.js";
import type { Row, Tables, Vectors } from "./store.js";

const VECTORS = `${SCHEMA}.search_vectors`;
const MADE_MEANWHILE = ["23505", "42710"];

/** Gives the extension's schema, quoted. It need not be on the search path. */
async function extend(pool: pg.Pool): Promise<string> {
  await pool.query("CREATE EXTENSION IF NOT EXISTS vector").catch((cause: unknown) => {
    if (!(cause instanceof pg.DatabaseError)) throw cause;
    if (MADE_MEANWHILE.includes(cause.code ?? "")) return;
    const advice = "Install pgvector on the server, and have an administrator run CREATE EXTENSION vector.";
    throw new AssayError("bad_setting", `Search by meaning needs pgvector (${cause.message}). ${advice}`, { cause });
  });
  const where = "SELECT extnamespace::regnamespace::text name FROM pg_extension WHERE extname = 'vector'";
  return (await pool.query<{ name: string }>(where)).rows[0]?.name ?? "public";
}

/** A part of its own, since keyword search needs no extension. */
export async function pgvector(url: string, pool: pg.Pool): Promise<Vectors> {
  const extension = await explained(extend(pool));
  const table = `CREATE TABLE ${VECTORS} (key bigint PRIMARY KEY REFERENCES ${ENTRIES} ON DELETE CASCADE,
    vector ${extension}.vector)`;
  const migrations: Migrations<Tables> = [(db) => [statement(db, table)]];
  await (await openPostgres(url, { "search vectors": migrations })).close();

  const saving = `WITH marked AS (UPDATE ${ENTRIES} SET model = $1 WHERE key = ANY ($2::bigint[]) RETURNING key)
    INSERT INTO ${VECTORS} SELECT key, vector::${extension}.vector
    FROM unnest($2::bigint[], $3::text[]) given (key, vector) JOIN marked USING (key)
    ON CONFLICT (key) DO UPDATE SET vector = excluded.vector`;
  const nearest = `SELECT key, space, id, text, at, "group", terms, model,
    1 - ${extension}.cosine_distance(vector, $6::${extension}.vector) similarity
    FROM ${ENTRIES} JOIN ${VECTORS} USING (key) WHERE ${WITHIN} AND model = $5 AND vector IS NOT NULL
    ORDER BY similarity DESC, key DESC LIMIT $7`;

  return {
    async save(model, embedded) {
      const [keys, vectors] = [embedded.map(({ row }) => row.key), embedded.map(({ vector }) => `[${vector}]`)];
      await explained(pool.query(saving, [model, keys, vectors]));
    },
    passOver: async (model, keys) => void (await explained(pool.query(saving, [model, keys, []]))),
    async nearest(model, vector, scope, limit) {
      const values = [...valuesOf(scope), model, `[${vector}]`, limit];
      const { rows } = await explained(pool.query<Row & { similarity: number }>(nearest, values));
      return rows.map(({ similarity, ...row }) => ({ row, similarity }));
    },
  };
}
