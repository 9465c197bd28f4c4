import { Document } from "@langchain/core/documents";
import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import type { Kysely } from "kysely";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { batches } from "../batches.js";
import { digest } from "../digest.js";
import type { Resilience } from "../resilience.js";
import { type Model, similarityOf } from "./model.js";
import { isWithin, type Row, type Scope, type Tables, type Vectors } from "./store.js";

/** Pinecone takes 2 MB in a request, and 1,000 ids. */
const SAVED_AT_ONCE = 25;
const MOST = 1000;

/** A UUID, as some stores insist. It ties a vector to one text of one space, as one model saw it. */
const idOf = (model: string, { space, key, id, text }: Row) =>
  digest(model, space, key, id, text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");

interface Parts {
  db: Kysely<Tables>;
  store: VectorStoreInterface;
  filter: Settings["vectorFilter"];
  resilience: Resilience;
  signal: AbortSignal;
  embed(rows: Row[]): Promise<{ row: Row; vector: number[] }[]>;
}

/** A user's vector store. It is given no text and only proposes hits: each must be an entry of the space as it is now. */
export class OutsideVectors implements Vectors {
  constructor(private readonly parts: Parts) {}

  /** A store in memory is empty after a restart. */
  async refillIfEmpty({ tag, probes: [probe = []] }: Model): Promise<void> {
    const { db } = this.parts;
    const given = await db.selectFrom("search_outside").select("id").limit(1).executeTakeFirst();
    if (!given || (await this.call((store) => store.similaritySearchVectorWithScore(probe, 1))).length) return;
    await db.updateTable("search_entries").set({ model: "" }).where("model", "=", tag).execute();
  }

  async save(...[model, embedded]: Parameters<Vectors["save"]>): Promise<void> {
    const { db } = this.parts;
    for (const batch of batches(embedded, SAVED_AT_ONCE)) {
      const documents = batch.map(({ row }) => {
        const metadata = { assay_space: row.space, assay_key: row.key, assay_id: idOf(model, row) };
        return new Document({ id: metadata.assay_id, pageContent: "", metadata });
      });
      const keys = batch.map(({ row }) => row.key);
      const given = batch.map(({ row }) => ({
        id: idOf(model, row),
        key: db.selectFrom("search_entries").select("key").where("key", "=", row.key),
      }));
      const ids = given.map(({ id }) => id);
      const note = db
        .insertInto("search_outside")
        .values(given)
        .onConflict((conflict) => conflict.column("id").doUpdateSet(({ ref }) => ({ key: ref("excluded.key") })));
      await db
        .updateTable("search_outside")
        .set({ key: null })
        .where("key", "in", keys)
        .where("id", "not in", ids)
        .execute();
      // Before, in case the process dies, and after, in case an entry was removed and swept meanwhile.
      await note.execute();
      const vectors = batch.map(({ vector }) => vector);
      await this.call((store) => store.addVectors(vectors, documents, { ids }));
      await note.execute();
      await this.passOver(model, keys);
    }
  }

  async passOver(model: string, keys: number[]): Promise<void> {
    await this.parts.db.updateTable("search_entries").set({ model }).where("key", "in", keys).execute();
  }

  /** Scores are similarities in some stores and distances in others, so the hits are embedded again to be judged. */
  async nearest(model: string, vector: number[], scope: Scope, limit: number) {
    let rows: Row[] = [];
    for (const count of [Math.min(4 * limit, MOST), MOST]) {
      const filter = this.parts.filter?.(scope.space);
      const found = await this.call((store) => store.similaritySearchVectorWithScore(vector, count, filter));
      rows = await this.entriesOf(
        model,
        scope,
        found.map(([{ metadata }]) => metadata),
      );
      if (rows.length >= limit || found.length < count) break;
    }
    const embedded = await this.parts.embed(rows.slice(0, limit));
    return embedded.map((entry) => ({ row: entry.row, similarity: similarityOf(vector, entry.vector) }));
  }

  /** Deletes the vectors of entries that are gone. */
  async sweep(): Promise<void> {
    const { db } = this.parts;
    const gone = await db.selectFrom("search_outside").select("id").where("key", "is", null).execute();
    for (const ids of batches(
      gone.map(({ id }) => id),
      MOST,
    )) {
      await this.call((store) => store.delete({ ids }), false);
      await db.deleteFrom("search_outside").where("id", "in", ids).execute();
    }
  }

  private async entriesOf(model: string, scope: Scope, found: Record<string, unknown>[]): Promise<Row[]> {
    const keys = found.map(({ assay_key }) => Number(assay_key)).filter(Number.isSafeInteger);
    if (!keys.length) return [];
    const rows = await this.parts.db.selectFrom("search_entries").selectAll().where("key", "in", keys).execute();
    const within = rows.filter((row) => row.space === scope.space && isWithin(row, scope));
    const byId = new Map<unknown, Row>(within.map((row) => [idOf(model, row), row]));
    return [...new Set(found.flatMap(({ assay_id }) => byId.get(assay_id) ?? []))];
  }

  /** A store that cannot delete must not open the breaker for searches. */
  private call<T>(work: (store: VectorStoreInterface) => Promise<T>, needed = true): Promise<T> {
    const { store, resilience, signal } = this.parts;
    const attempt = () =>
      work(store).catch((error: unknown) => {
        throw new AssayError(
          needed ? "unavailable" : "refused",
          `The vector store failed (${faultOf(error).message}).`,
        );
      });
    return resilience.call("The vector store", attempt, { signal, repeatable: false });
  }
}
