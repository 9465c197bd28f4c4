import type Sqlite from "better-sqlite3";
import { valuesOf, WITHIN } from "./sqlite-scope.js";
import type { Row, Vectors } from "./store.js";

const bytesOf = (vector: number[]) => Buffer.from(Float32Array.from(vector).buffer);

export async function sqliteVectors(sqlite: Sqlite.Database): Promise<Vectors> {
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
