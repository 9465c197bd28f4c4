import { LRUCache } from "lru-cache";
import { type Migrations, openSqlite } from "../stores/database.js";
import type { Entry } from "./contract.js";
import { besideEntries, statement } from "./schema.js";
import type { Match, Row, Scope, Store, Tables, Vectors } from "./store.js";
import { digest, termsOf, tokensIn } from "./terms.js";

const MIGRATIONS: Migrations<Tables> = [
  (db) => [
    ...[
      `CREATE TABLE search_entries (key INTEGER PRIMARY KEY AUTOINCREMENT, space TEXT NOT NULL, id TEXT NOT NULL,
        at REAL, "group" TEXT, model TEXT NOT NULL DEFAULT '', terms TEXT NOT NULL, text TEXT NOT NULL)`,
      "CREATE VIRTUAL TABLE search_words USING fts5 (tokens, content = '', contentless_delete = 1, tokenize = ascii)",
      "CREATE TABLE search_vectors (key INTEGER PRIMARY KEY REFERENCES search_entries ON DELETE CASCADE, vector BLOB)",
    ].map((text) => statement(db, text)),
    ...besideEntries(db),
  ],
];

const WITHIN = `space = :space AND (:groups IS NULL OR "group" IN (SELECT value FROM json_each(:groups)))
  AND (:from IS NULL OR at >= :from) AND (:to IS NULL OR at < :to)`;

const valuesOf = ({ space, groups, from, to }: Scope) => ({
  space,
  groups: groups ? JSON.stringify(groups) : null,
  from: from ?? null,
  to: to ?? null,
});

/** A group is a token too, so that FTS5 skips the entries of other groups without reading them. */
const groupTokens = new LRUCache<string, string>({ max: 1000, memoMethod: (group) => `g${digest(group).slice(0, 8)}` });
const anyOf = (tokens: string[]) => `(${tokens.map((token) => `"${token}"`).join(" OR ")})`;
const bytesOf = (vector: number[]) => Buffer.from(Float32Array.from(vector).buffer);

export function sqliteStore(path: string): Store {
  const { sqlite, db } = openSqlite(path, MIGRATIONS);
  sqlite.pragma("secure_delete = ON");
  const find = sqlite.prepare<[string, string], Row>("SELECT * FROM search_entries WHERE space = ? AND id = ?");
  const keys = sqlite.prepare<[string], Pick<Row, "key">>("SELECT key FROM search_entries WHERE space = ?");
  const add = sqlite.prepare('INSERT INTO search_entries (space, id, text, at, "group", terms) VALUES (?,?,?,?,?,?)');
  const addWords = sqlite.prepare("INSERT INTO search_words (rowid, tokens) VALUES (?, ?)");
  const drop = sqlite.prepare("DELETE FROM search_entries WHERE key = ?");
  const dropWords = sqlite.prepare("DELETE FROM search_words WHERE rowid = ?");
  const counting = (rows: string) =>
    sqlite.prepare<[string, number], number>(`SELECT count(*) FROM (SELECT 1 FROM ${rows} LIMIT ?)`).pluck();
  const [size, holding] = [counting("search_entries WHERE space = ?"), counting("search_words(?)")];
  const span = sqlite.prepare<[string, number, number], { first: number | null; last: number | null }>(
    "SELECT min(key) first, max(key) last FROM search_entries WHERE space = ? AND at >= ? AND at < ?",
  );
  const matching = (order: string) =>
    sqlite.prepare<object, Row>(`SELECT search_entries.* FROM search_words(:query) CROSS JOIN search_entries
      ON key = search_words.rowid WHERE search_words.rowid BETWEEN :first AND :last AND ${WITHIN}
      ORDER BY ${order} LIMIT :limit`);
  const ordered = { best: matching("bm25(search_words), key DESC"), newest: matching("search_words.rowid DESC") };

  /** Each kind of write is done in one run, since FTS5 writes out its buffer whenever keys go backwards. */
  function dropAll(rows: Pick<Row, "key">[]): void {
    for (const { key } of rows) drop.run(key);
    for (const key of rows.map((row) => row.key).sort((a, b) => a - b)) dropWords.run(key);
  }

  const put = sqlite.transaction((space: string, entries: Entry[]) => {
    const tokenOf = tokensIn(space);
    const changed = entries
      .map(({ id, text, at = null, group = null }) => ({ id, text, at, group, old: find.get(space, id) }))
      .filter(({ text, at, group, old }) => old?.text !== text || old.at !== at || old.group !== group);
    dropAll(changed.flatMap(({ old }) => old ?? []));
    const added = changed.map(({ id, text, at, group }) => {
      const terms = termsOf(text);
      const tokens = [...terms.map(tokenOf), group === null ? "" : groupTokens.memo(group)].join(" ");
      return { key: add.run(space, id, text, at, group, terms.join(" ")).lastInsertRowid, tokens };
    });
    for (const { key, tokens } of added) addWords.run(key, tokens);
  });

  const remove = sqlite.transaction((space: string, ids: string[] | "all") =>
    dropAll(ids === "all" ? keys.all(space) : ids.flatMap((id) => find.get(space, id) ?? [])),
  );

  /** The keys between which a period lies, which FTS5 can seek to. They are integers to it only as BigInt. */
  function keysOf({ space, from, to }: Scope) {
    if (from === undefined && to === undefined) return { first: 0n, last: BigInt(Number.MAX_SAFE_INTEGER) };
    const found = span.get(space, from ?? -Infinity, to ?? Infinity);
    return { first: BigInt(found?.first ?? 0), last: BigInt(found?.last ?? 0) };
  }

  function match(scope: Scope, matches: Match[], limit: number): Row[] {
    const tokenOf = tokensIn(scope.space);
    const values = { ...valuesOf(scope), ...keysOf(scope), limit };
    return matches.flatMap(({ terms, order }) => {
      const lists = terms.map((list) => list.map(tokenOf));
      // bm25() would count every entry of the group.
      if (scope.groups && order === "newest") lists.push(scope.groups.map((group) => groupTokens.memo(group)));
      return ordered[order].all({ ...values, query: lists.map(anyOf).join(" AND ") });
    });
  }

  async function vectors(): Promise<Vectors> {
    (await import("sqlite-vec")).load(sqlite);
    const mark = sqlite.prepare("UPDATE search_entries SET model = ? WHERE key = ?");
    const keep = sqlite.prepare("REPLACE INTO search_vectors VALUES (?, ?)");
    const nearest = sqlite.prepare<object, Row & { similarity: number | null }>(`SELECT * FROM (
        SELECT key, 1 - vec_distance_cosine(vector, :vector) similarity FROM search_entries CROSS JOIN search_vectors
        USING (key) WHERE model = :model AND vector IS NOT NULL AND ${WITHIN} ORDER BY similarity DESC, key DESC LIMIT :limit
      ) JOIN search_entries USING (key)`);
    const save = sqlite.transaction((...[model, embedded]: Parameters<Vectors["save"]>) => {
      for (const { row, vector } of embedded) if (mark.run(model, row.key).changes) keep.run(row.key, bytesOf(vector));
    });
    const passOver = sqlite.transaction((model: string, keys: number[]) => {
      for (const key of keys) if (mark.run(model, key).changes) keep.run(key, null);
    });
    return {
      passOver: async (model, keys) => passOver.immediate(model, keys),
      save: async (model, embedded) => save.immediate(model, embedded),
      nearest: async (model, vector, scope, limit) =>
        nearest
          .all({ ...valuesOf(scope), model, vector: bytesOf(vector), limit })
          .map(({ similarity, ...row }) => ({ row, similarity: similarity ?? 0 })),
    };
  }

  return {
    db,
    put: async (space, entries) => put.immediate(space, entries),
    remove: async (space, ids) => remove.immediate(space, ids),
    count: async (space, terms, most) => ({
      entries: size.get(space, most.entries) ?? 0,
      holding: terms.map(tokensIn(space)).map((token) => holding.get(`"${token}"`, most.holding) ?? 0),
    }),
    match: async (...request) => match(...request),
    vectors,
    close: async () => void sqlite.close(),
  };
}
