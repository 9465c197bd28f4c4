import { CompiledQuery } from "kysely";
import type { Migrations } from "../stores/database.js";
import { explained, openPostgres, SCHEMA, storable } from "../stores/postgres.js";
import { writeAlone } from "../stores/postgres-turns.js";
import { pgvector } from "./pgvector.js";
import { ENTRIES, valuesOf, WITHIN } from "./postgres-scope.js";
import { besideEntries, statement } from "./schema.js";
import type { Row, Store, Tables } from "./store.js";
import { termsOfEntry, tokensIn } from "./terms.js";

const MIGRATIONS: Migrations<Tables> = [
  (db) => [
    ...[
      `CREATE TABLE ${SCHEMA}.search_entries (key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, space text NOT NULL,
        id text NOT NULL, at double precision, "group" text, model text NOT NULL DEFAULT '', terms text NOT NULL,
        text text NOT NULL, tokens tsvector NOT NULL)`,
      `CREATE INDEX search_by_group ON ${SCHEMA}.search_entries (space, "group", key)`,
      `CREATE INDEX search_by_word ON ${SCHEMA}.search_entries USING gin (tokens) WITH (gin_pending_list_limit = 256)`,
    ].map((text) => statement(db, text)),
    ...besideEntries(db),
  ],
];

/** A tsvector holds 1 MB. */
const MOST_TOKENS = 5000;

const GIVEN = `ROWS FROM (json_to_recordset($2) AS (id text, text text, at float8, "group" text, terms text, tokens text))
  WITH ORDINALITY given`;
const DROP_CHANGED = `DELETE FROM ${ENTRIES} WHERE key = ANY (ARRAY (SELECT (SELECT key FROM ${ENTRIES} old
  WHERE space = $1 AND old.id = given.id
  AND (old.text, old.at, old."group", old.terms)
  IS DISTINCT FROM (given.text, given.at, given."group", given.terms)) FROM ${GIVEN}))`;
const ADD = `INSERT INTO ${ENTRIES} (space, id, text, at, "group", terms, tokens)
  SELECT $1, id, text, at, "group", terms, array_to_tsvector(string_to_array(tokens, ' ')) FROM ${GIVEN}
  ORDER BY ordinality ON CONFLICT DO NOTHING`;

export async function postgresStore(url: string): Promise<Store> {
  const { pool, db, close } = await openPostgres(url, { search: MIGRATIONS });
  const write = (space: string, statements: string[], value: unknown) =>
    writeAlone(db, `search ${space}`, async (transaction) => {
      for (const text of statements) await transaction.executeQuery(CompiledQuery.raw(text, [space, value]));
    });
  return {
    db,
    put(space, entries) {
      const tokenOf = tokensIn(space);
      const given = entries.map((entry) => {
        const { id, text, at, group } = entry;
        const terms = termsOfEntry(entry);
        const tokens = [...new Set(terms)].slice(0, MOST_TOKENS).map(tokenOf).join(" ");
        return {
          id: storable(id),
          text: storable(text),
          at,
          group: group && storable(group),
          terms: terms.join(" "),
          tokens,
        };
      });
      return write(space, [DROP_CHANGED, ADD], JSON.stringify(given));
    },
    remove(space, ids) {
      const drop = `DELETE FROM ${ENTRIES} WHERE space = $1 AND ($2::text[] IS NULL OR id = ANY ($2))`;
      return write(space, [drop], ids === "all" ? null : ids.map(storable));
    },
    async count(space, terms, most) {
      const counted = (condition: string, limit: number) =>
        `(SELECT count(*) FROM (SELECT FROM ${ENTRIES} WHERE ${condition} LIMIT ${limit}) counted)`;
      const counts = terms.map((_, index) => counted(`tokens @@ $${index + 2}::tsquery`, most.holding));
      const text = `SELECT ${[counted("space = $1", most.entries), ...counts].join(", ")}`;
      const values = [space, ...terms.map(tokensIn(space)).map((token) => `'${token}'`)];
      const { rows } = await explained(pool.query<number[]>({ text, values, rowMode: "array" }));
      const [entries = 0, ...holding] = rows[0] ?? [];
      return { entries, holding };
    },
    async match(scope, matches, limit) {
      const tokenOf = tokensIn(scope.space);
      const anyOf = (terms: string[]) => `(${terms.map((term) => `'${tokenOf(term)}'`).join(" | ")})`;
      const values = valuesOf(scope);
      // ts_rank knows nothing of how rare a word is, so the caller is given all the entries that are to be weighed.
      const selects = matches.map(
        ({ order }, index) => `(SELECT key, space, id, text, at, "group", terms, model FROM ${ENTRIES}
          WHERE ${WITHIN} AND tokens @@ $${values.length + index + 1}::tsquery
          ${order === "newest" ? `ORDER BY key DESC LIMIT ${limit}` : ""})`,
      );
      const queries = matches.map(({ terms }) => terms.map(anyOf).join(" & "));
      return (await explained(pool.query<Row>(selects.join(" UNION ALL "), [...values, ...queries]))).rows;
    },
    vectors: () => pgvector(url, pool),
    close,
  };
}
