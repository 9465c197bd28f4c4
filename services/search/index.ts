import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../state/settings.js";
import type { Resilience } from "../resilience.js";
import type { SearchIndex } from "./contract.js";
import { byKeyword } from "./keywords.js";
import type { Store } from "./store.js";

export function searchIndex({ settings }: { settings: Settings; resilience: Resilience }): SearchIndex {
  const path = join(settings.home, "search.sqlite");
  let store: Promise<Store> | undefined;
  const open = () => (store ??= import("./sqlite.js").then(({ sqliteStore }) => sqliteStore(path)));
  return {
    space: (space) => ({
      put: async (entries) => (await open()).put(space, entries),
      remove: async (ids) => (existsSync(path) ? (await open()).remove(space, ids) : undefined),
      async search({ text, limit, ...scope }) {
        const found = existsSync(path) ? await byKeyword(await open(), { ...scope, space }, text, limit) : [];
        const hits = found.map(({ row: { id, text, at, group }, score }) => ({ id, text, at: at ?? undefined, group: group ?? undefined, score, by: "words" as const }));
        return { hits, warnings: [] };
      },
    }),
    close: async () => (await store)?.close(),
  };
}
