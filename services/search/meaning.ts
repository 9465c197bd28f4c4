import { setTimeout as sleep } from "node:timers/promises";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { type Embedder, openEmbedder } from "../embedders/index.js";
import { onFirstUse } from "../on-first-use.js";
import type { Resilience } from "../resilience.js";
import { checked, type Embedding, embedRows, ModelChanged, workOff } from "./backlog.js";
import { floorFor, identify } from "./model.js";
import { OutsideVectors } from "./outside.js";
import type { Row, Scope, Store, Vectors } from "./store.js";

/** How long a search waits for the backlog, and for all that it needs from the embedder. The work goes on after. */
const BACKLOG_MS = 2000;
const SEARCH_MS = 10_000;

export interface Services {
  settings: Settings;
  resilience: Resilience;
  env?: NodeJS.ProcessEnv;
}

interface Found {
  /** The related ones. */
  rows: Row[];
  /** How far each of the nearest lies above the floor, or below it. */
  margins: { id: string; margin: number }[];
  warnings: string[];
}

/** Undefined if `work` takes longer. */
async function within<T>(milliseconds: number, work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  const over = new AbortController();
  const ended = AbortSignal.any([over.signal, ...(signal ? [signal] : [])]);
  return Promise.race([work, sleep(milliseconds, undefined, { signal: ended })]).finally(() => over.abort());
}

/** Search by meaning in one store. `closing` ends all its work. */
export class Meaning {
  private readonly working = new Map<string, Promise<void>>();
  private readonly ready = onFirstUse(() => this.prepare());
  private opened?: Embedder;

  constructor(
    private readonly store: Store,
    private readonly chosen: NonNullable<Settings["embedder"]>,
    private readonly services: Services,
    private readonly closing: AbortSignal,
  ) {}

  embedder(): Embedder {
    this.opened ??= openEmbedder(this.chosen, { env: process.env, ...this.services });
    return this.opened;
  }

  /** Ends when every entry that the space now has is embedded. Turns of one space run one after another. */
  catchUp(space: string): Promise<void> {
    const earlier = this.working.get(space) ?? Promise.resolve();
    const turn = earlier
      .then(() => this.using(({ embedding, vectors }) => workOff(embedding, vectors, space)))
      .then(() => this.sweep())
      .finally(() => this.working.get(space) === turn && this.working.delete(space));
    this.working.set(space, turn);
    return turn;
  }

  /** What cannot be deleted from a vector store now is never found, and is tried again with the next backlog. */
  async sweep(): Promise<void> {
    const { vectorStore } = this.services.settings;
    if (vectorStore)
      await this.outside(vectorStore, async () => [])
        .sweep()
        .catch(() => {});
  }

  /** The nearest first. It fails only when `signal` ends it: any other fault is a warning. */
  async search(scope: Scope, text: string, limit: number, signal?: AbortSignal): Promise<Found> {
    const waited = Math.min(SEARCH_MS, this.services.settings.timeoutMs);
    try {
      const found = await within(
        waited,
        this.find(scope, text, limit, Math.min(BACKLOG_MS, waited / 2), signal),
        signal,
      );
      if (found) return found;
      throw new AssayError("timeout", `Search by meaning took over ${waited / 1000} s.`);
    } catch (cause) {
      if (signal?.aborted) throw new AssayError("cancelled", "The search was cancelled.", { cause });
      return { rows: [], margins: [], warnings: [`Searched by keyword alone. ${faultOf(cause).message}`] };
    }
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.working.values());
  }

  private find(scope: Scope, text: string, limit: number, patience: number, signal?: AbortSignal): Promise<Found> {
    return this.using(async ({ embedding, vectors }) => {
      const { embedder, model } = embedding;
      const ended = AbortSignal.any([this.closing, ...(signal ? [signal] : [])]);
      const [query = []] = checked(embedding, await embedder.embed([text], "query", ended));
      const behind = "Some entries are not embedded yet, so they were searched by keyword alone.";
      const caughtUp = this.catchUp(scope.space).then(
        () => [],
        (error: unknown) => [`${behind} ${faultOf(error).message}`],
      );
      const warnings = (await within(patience, caughtUp, ended)) ?? [behind];
      const near = query.some(Boolean) ? await vectors.nearest(model.tag, query, scope, limit) : [];
      const floor = this.services.settings.minSimilarity ?? floorFor(query, model);
      near.sort((a, b) => b.similarity - a.similarity);
      const rows = near.filter(({ similarity }) => similarity >= floor).map(({ row }) => row);
      return {
        rows,
        margins: near.map(({ row, similarity }) => ({ id: row.id, margin: similarity - floor })),
        warnings,
      };
    });
  }

  private async using<T>(work: (ready: { embedding: Embedding; vectors: Vectors }) => Promise<T>): Promise<T> {
    return work(await this.ready.get()).catch((error: unknown) => {
      if (error instanceof ModelChanged) this.ready.forget();
      throw error;
    });
  }

  private async prepare(): Promise<{ embedding: Embedding; vectors: Vectors }> {
    const { store, closing: signal } = this;
    const { vectorStore } = this.services.settings;
    const embedder = this.embedder();
    const name = vectorStore ? `${embedder.name} in ${vectorStore.constructor.name}` : embedder.name;
    const own = vectorStore ? this.outside(vectorStore, (rows) => embedRows(embedding, rows)) : await store.vectors();
    const embedding: Embedding = {
      db: store.db,
      embedder,
      model: await identify(store.db, embedder, name, signal),
      signal,
    };
    if (own instanceof OutsideVectors) await own.refillIfEmpty(embedding.model);
    return { embedding, vectors: own };
  }

  private outside(store: NonNullable<Settings["vectorStore"]>, embed: (rows: Row[]) => ReturnType<typeof embedRows>) {
    const { settings, resilience } = this.services;
    const parts = { db: this.store.db, filter: settings.vectorFilter, resilience, signal: this.closing };
    return new OutsideVectors({ ...parts, store, embed });
  }
}
