import { LRUCache } from "lru-cache";
import type { Channels, ChatGraph } from "../../../state/chat.js";
import type { ChatReader, ChatServices } from "../contract.js";
import { resolveGraph } from "./resolve.js";

const MOST_SCOPES = 8;
const caches = new WeakMap<ChatReader, { version: string; graphs: LRUCache<string, Promise<ChatGraph>> }>();

async function resolve(chat: ChatReader, channels: Channels): Promise<ChatGraph> {
  const [claims, members, read] = await Promise.all([chat.claims(channels), chat.members(), chat.channels(channels)]);
  return resolveGraph(claims, members, { authors: read.flatMap(({ authors }) => authors), limited: !!channels });
}

/** Resolved from these channels alone, so no other can show through an alias or a status. Shared: do not change it. */
export async function readGraph({ chat }: Pick<ChatServices, "chat">, channels: Channels): Promise<ChatGraph> {
  const version = await chat.version();
  if (!version || channels?.length === 0) return { entities: [], relationships: [] };
  let cache = caches.get(chat);
  if (cache?.version !== version) {
    cache = { version, graphs: new LRUCache({ max: MOST_SCOPES }) };
    caches.set(chat, cache);
  }
  const { graphs } = cache;
  const key = JSON.stringify(channels?.toSorted() ?? null);
  const graph = graphs.get(key) ?? resolve(chat, channels);
  graphs.set(key, graph);
  return graph.catch((error: unknown) => {
    graphs.delete(key);
    throw error;
  });
}
