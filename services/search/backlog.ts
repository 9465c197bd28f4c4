import { setImmediate } from "node:timers/promises";
import type { Kysely } from "kysely";
import { AssayError } from "../../state/errors.js";
import { batches } from "../batches.js";
import type { Embedder } from "../embedders/index.js";
import { type Model, PROBES } from "./model.js";
import type { Embedded, Row, Tables, Vectors } from "./store.js";

export interface Embedding {
  db: Kysely<Tables>;
  embedder: Embedder;
  model: Model;
  signal: AbortSignal;
}

/** The embedder's vectors are no longer those of the model that it was taken for. */
export class ModelChanged extends AssayError {
  constructor(name: string) {
    super("unavailable", `${name} now gives vectors of another size, so they will all be made again.`);
  }
}

export function checked({ embedder, model }: Embedding, vectors: number[][]): number[][] {
  if (vectors.some(({ length }) => length !== model.dimensions)) throw new ModelChanged(embedder.name);
  return vectors;
}

/** Leaves out what has no meaning to the model, and any text that it turns down while it takes others. */
export async function embedRows(
  embedding: Embedding,
  rows: Row[],
  size = embedding.embedder.batch,
): Promise<Embedded[]> {
  const { embedder, signal } = embedding;
  const embedded: Embedded[] = [];
  for (const batch of batches(
    rows.filter(({ text }) => text.trim()),
    size,
  )) {
    try {
      const vectors = checked(
        embedding,
        await embedder.embed(
          batch.map(({ text }) => text),
          "document",
          signal,
        ),
      );
      embedded.push(...batch.map((row, index) => ({ row, vector: vectors[index] ?? [] })));
    } catch (error) {
      if (!(error instanceof AssayError && error.code === "refused")) throw error;
      if (batch.length > 1) embedded.push(...(await embedRows(embedding, batch, Math.ceil(batch.length / 2))));
      else await embedder.embed(PROBES.slice(0, 1), "document", signal);
    }
  }
  return embedded.filter(({ vector }) => vector.some(Boolean));
}

/** The backlog is every entry that this model has not embedded. It needs no record of its own, so none can be lost. */
async function waiting({ db, model, embedder }: Embedding, space: string): Promise<Row[]> {
  // Two ranges of the index, where `<>` would read all of it.
  for (const side of ["<", ">"] as const) {
    const rows = await db
      .selectFrom("search_entries")
      .selectAll()
      .where("space", "=", space)
      .where("model", side, model.tag)
      .orderBy("model", "desc")
      .orderBy("key", "desc")
      .limit(embedder.batch)
      .execute();
    if (rows.length) return rows;
  }
  return [];
}

/** The newest first. */
export async function workOff(embedding: Embedding, vectors: Vectors, space: string): Promise<void> {
  const { model, signal } = embedding;
  for (let rows = await waiting(embedding, space); rows.length; rows = await waiting(embedding, space)) {
    const embedded = await embedRows(embedding, rows);
    await vectors.save(model.tag, embedded);
    const done = new Set(embedded.map(({ row }) => row));
    const left = rows.filter((row) => !done.has(row)).map(({ key }) => key);
    if (left.length) await vectors.passOver(model.tag, left);
    await setImmediate(undefined, { signal });
  }
}
