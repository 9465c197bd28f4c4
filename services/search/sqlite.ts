import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { batches } from "../batches.js";
import { digest } from "../digest.js";
import { type Migrations, openSqlite, scrubJournal } from "../stores/database.js";
import type { Entry } from "./contract.js";
import { besideEntries, statement } from "./schema.js";
import { valuesOf, WITHIN } from "./sqlite-scope.js";
import { sqliteVectors } from "./sqlite-vectors.js";
import type { Match, Row, Scope, Store, Tables } from "./store.js";
import { termsOfEntry, tokensIn } from "./terms.js";

const MIGRATIONS: Migrations<Tables> = [
  (db) => [
    ...[
      `CREATE TABLE search_entries (key INTEGER PRIMARY KEY AUTOINCREMENT, space TEXT NOT NULL, id TEXT NOT NULL,
        at REAL, "group" TEXT, model TEXT NOT NULL DEFAULT '', terms TEXT NOT NULL, text TEXT NOT NULL)`,
      "CREATE VIRTUAL TABLE search_words USING fts5 (tokens, content = '', tokenize = ascii)",
      // Or the words of a removed entry would stay in the file.
      "INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1)",
      "CREATE TABLE search_vectors (key INTEGER PRIMARY KEY REFERENCES search_entries ON DELETE CASCADE, vector BLOB)",
    ].map((text) => statement(db, text)),
    ...besideEntries(db),
  ],
];

const REMOVED_AT_ONCE = 500;

/** A group is a token too, so that FTS5 skips the entries of other groups without reading them. */
const groupTokens = new LRUCache<string, string>({ max: 1000, memoMethod: (group) => `g${digest(group).slice(0, 8)}` });
const tokensOf = (terms: string[], group: string | null, tokenOf: (term: string) => string) =>
  [...terms.map(tokenOf), group === null ? "" : groupTokens.memo(group)].join(" ");
const anyOf = (tokens: string[]) => `(${tokens.map((token) => `"${token}"`).join(" OR ")})`;

export function sqliteStore(path: string): Store {
  const { sqlite, db } = openSqlite(path, MIGRATIONS);
  sqlite.pragma("secure_delete = ON");
  const find = sqlite.prepare<[string, string], Row>("SELECT * FROM search_entries WHERE space = ? AND id = ?");
  const idsIn = sqlite.prepare<[string], string>("SELECT id FROM search_entries WHERE space = ? ORDER BY key").pluck();
  const add = sqlite.prepare('INSERT INTO search_entries (space, id, text, at, "group", terms) VALUES (?,?,?,?,?,?)');
  const addWords = sqlite.prepare("INSERT INTO search_words (rowid, tokens) VALUES (?, ?)");
  const drop = sqlite.prepare("DELETE FROM search_entries WHERE key = ?");
  const dropWords = sqlite.prepare("INSERT INTO search_words (search_words, rowid, tokens) VALUES ('delete', ?, ?)");
  const counting = (rows: string) =>
    sqlite.prepare<[string, number], number>(`SELECT count(*) FROM (SELECT 1 FROM ${rows} LIMIT ?)`).pluck();
  const [size, holding] = [counting("search_entries WHERE space = ?"), counting("search_words(?)")];
  const changes = sqlite
    .prepare<[], string>("SELECT data_version || ' ' || total_changes() FROM pragma_data_version")
    .pluck();
  const sizes = new LRUCache<string, number>({ max: 1000 });
  const span = sqlite.prepare<[string, number, number], { first: number | null; last: number | null }>(
    "SELECT min(key) first, max(key) last FROM search_entries WHERE space = ? AND at >= ? AND at < ?",
  );
  const matching = (order: string) =>
    sqlite.prepare<object, Row>(`SELECT search_entries.* FROM search_words(:query) CROSS JOIN search_entries
      ON key = search_words.rowid WHERE search_words.rowid BETWEEN :first AND :last AND ${WITHIN}
      ORDER BY ${order} LIMIT :limit`);
  const ordered = { best: matching("bm25(search_words), key DESC"), newest: matching("search_words.rowid DESC") };

  /** Each kind of write is done in one run, since FTS5 writes out its buffer whenever keys go backwards. */
  function dropAll(space: string, rows: Row[]): void {
    const tokenOf = tokensIn(space);
    for (const { key } of rows) drop.run(key);
    for (const { key, terms, group } of rows.sort((a, b) => a.key - b.key)) {
      dropWords.run(key, tokensOf(terms.split(" ").filter(Boolean), group, tokenOf));
    }
  }

  const put = sqlite.transaction((space: string, entries: Entry[]) => {
    const tokenOf = tokensIn(space);
    const changed = entries
      .map((entry) => {
        const { id, text, at = null, group = null } = entry;
        return { id, text, at, group, terms: termsOfEntry(entry), old: find.get(space, id) };
      })
      .filter(
        ({ text, at, group, terms, old }) =>
          old?.text !== text || old.at !== at || old.group !== group || old.terms !== terms.join(" "),
      );
    dropAll(
      space,
      changed.flatMap(({ old }) => old ?? []),
    );
    const added = changed.map(({ id, text, at, group, terms }) => {
      const tokens = tokensOf(terms, group, tokenOf);
      return { key: add.run(space, id, text, at, group, terms.join(" ")).lastInsertRowid, tokens };
    });
    for (const { key, tokens } of added) addWords.run(key, tokens);
  });

  const removeSome = sqlite.transaction((space: string, ids: string[]) =>
    dropAll(
      space,
      ids.flatMap((id) => find.get(space, id) ?? []),
    ),
  );

  /** Erasing words is slow, so other work gets its turn in between. */
  async function remove(space: string, ids: string[] | "all"): Promise<void> {
    const before = changes.get();
    for (const batch of batches(ids === "all" ? idsIn.all(space) : [...new Set(ids)], REMOVED_AT_ONCE)) {
      removeSome.immediate(space, batch);
      await setImmediate();
    }
    if (changes.get() !== before) scrubJournal(sqlite);
  }

  /** The keys between which a period lies, which FTS5 can seek to. They are integers to it only as BigInt. */
  function keysOf({ space, from, to }: Scope) {
    if (from === undefined && to === undefined) return { first: 0n, last: BigInt(Number.MAX_SAFE_INTEGER) };
    const found = span.get(space, from ?? -Infinity, to ?? Infinity);
    return { first: BigInt(found?.first ?? 0), last: BigInt(found?.last ?? 0) };
  }

  /** Counting a large space takes longer than finding a rare word, so the count is kept until any process writes. */
  function sizeOf(space: string, most: number): number {
    const key = `${changes.get()} ${space} ${most}`;
    const entries = sizes.get(key) ?? size.get(space, most) ?? 0;
    sizes.set(key, entries);
    return entries;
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

  return {
    db,
    put: async (space, entries) => put.immediate(space, entries),
    remove,
    count: async (space, terms, most) => ({
      entries: sizeOf(space, most.entries),
      holding: terms.map(tokensIn(space)).map((token) => holding.get(`"${token}"`, most.holding) ?? 0),
    }),
    match: async (...request) => match(...request),
    vectors: () => sqliteVectors(sqlite),
    close: async () => void sqlite.close(),
  };
}
