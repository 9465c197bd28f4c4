import { join } from "node:path";
import { batches } from "../batches.js";
import { digest } from "../digest.js";
import { untilClosed } from "../stores/until-closed.js";
import type { SearchIndex, SearchSpace } from "./contract.js";
import { fuse, hitsOf } from "./fuse.js";
import { byKeyword } from "./keywords.js";
import type { Services } from "./meaning.js";

/** Bounds how long one write holds the database. */
const PUT_AT_ONCE = 5000;
/** Gathers entries into batches, and spares a command that ends at once from loading a model. */
const EMBED_AFTER_MS = 1000;

export function searchIndex(services: Services): SearchIndex {
  const { home, databaseUrl, vectorStore, embedder = vectorStore?.embeddings } = services.settings;
  const path = join(home, "search.sqlite");
  const closing = new AbortController();
  const timers = new Map<string, NodeJS.Timeout>();

  async function make() {
    const Meaning = embedder && (await import("./meaning.js")).Meaning;
    const store = databaseUrl
      ? await (await import("./postgres.js")).postgresStore(databaseUrl)
      : (await import("./sqlite.js")).sqliteStore(path);
    const meaning = embedder && Meaning ? new Meaning(store, embedder, services, closing.signal) : undefined;
    async function close() {
      await meaning?.settled();
      await store.close();
    }
    return { store, meaning, close };
  }
  const { open, existing, close } = untilClosed("The search index", make, databaseUrl ? undefined : path);

  function spaceOf(space: string): SearchSpace {
    const embed = async () => (await existing())?.meaning?.catchUp(space);

    /** A failure leaves the backlog as it is, and the next search warns of it. */
    function embedSoon(): void {
      if (!embedder || timers.has(space)) return;
      const start = () => timers.delete(space) && embed().catch(() => {});
      timers.set(space, setTimeout(start, EMBED_AFTER_MS).unref());
    }

    return {
      async put(entries) {
        if (!entries.length) return;
        const { store } = await open();
        const distinct = [...new Map(entries.map((entry) => [entry.id, entry])).values()];
        for (const batch of batches(distinct, PUT_AT_ONCE)) await store.put(space, batch);
        embedSoon();
      },
      async remove(ids) {
        const index = await existing();
        await index?.store.remove(space, ids);
        await index?.meaning?.sweep();
      },
      async search({ text, limit, signal, ...bounds }) {
        const index = text.trim() && limit >= 1 && bounds.groups?.length !== 0 && (await existing());
        if (!index) return { hits: [], warnings: [] };
        const [scope, wanted] = [{ ...bounds, space }, Math.floor(Math.min(limit, 1_000_000))];
        const depth = index.meaning ? 2 * wanted : wanted;
        const near = await index.meaning?.search(scope, text, depth, signal);
        const byWords = await byKeyword(index.store, scope, text, depth);
        const found = near?.rows.length
          ? fuse(
              byWords.map(({ row }) => row),
              near.rows,
            )
          : byWords;
        return { hits: hitsOf(found.slice(0, wanted), text), warnings: near?.warnings ?? [] };
      },
      async evidence({ text, limit, signal, labels, weights, ...bounds }, meant) {
        const index = bounds.groups?.length !== 0 && (await existing());
        if (!index) return { words: [], meaning: [], warnings: [] };
        const scope = { ...bounds, space };
        const near = meant && (await index.meaning?.search(scope, meant.text, meant.limit, signal));
        const byWords = await byKeyword(index.store, scope, text, limit, { labels, weights });
        const words = byWords.map(({ row, parts }) => ({ id: row.id, terms: parts }));
        return { words, meaning: near?.margins ?? [], warnings: near?.warnings ?? [] };
      },
      embed,
    };
  }

  return {
    // Any name becomes one that every back end takes, and that tells a vector store nothing.
    space: (name) => spaceOf(digest(name).slice(0, 24)),
    embedder: async () => (embedder ? (await open()).meaning?.embedder() : undefined),
    close() {
      closing.abort();
      for (const timer of timers.values()) clearTimeout(timer);
      return close();
    },
  };
}
