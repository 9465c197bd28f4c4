import type { Space } from "../relationships/contract.js";
import type { SearchSpace } from "../search/contract.js";
import { DEFINITION } from "./definition.js";
import { CONCERNS, concernsOf, EPISODE, type Episode, episodeOf, threadId } from "./episode.js";
import { type Scope, shareIn, topicWords } from "./recall.js";

export interface Stores {
  space: Space;
  index: SearchSpace;
}

const BATCH = 500;

/** The index goes first: if it fails, the episodes are still there to be found and forgotten again. */
async function remove({ space, index }: Stores, episodes: Episode[]): Promise<number> {
  if (episodes.length === 0) return 0;
  const ids = episodes.map(({ id }) => id);
  await index.remove(ids);
  await space.write({ remove: { ids } });
  const unused: string[] = [];
  for (const id of new Set(episodes.flatMap(concernsOf))) {
    const { reached } = await space.walk(id, { type: CONCERNS, direction: "in", depth: 1, limit: 1 });
    if (reached.length === 0) unused.push(id);
  }
  if (unused.length > 0) await space.write({ remove: { ids: unused } });
  return ids.length;
}

async function removeAll(stores: Stores, next: () => Promise<Episode[]>): Promise<number> {
  let removed = 0;
  for (let batch = await next(); batch.length > 0; batch = await next()) removed += await remove(stores, batch);
  return removed;
}

/** Only a question that holds every word of the topic goes. One that is merely near in meaning stays. */
export async function forgetEpisodes(stores: Stores, { about, from, to }: Scope): Promise<number> {
  const { space, index } = stores;
  if (about === undefined && from === undefined && to === undefined) {
    const count = await space.count(EPISODE);
    await index.remove("all");
    for (const kind of [EPISODE, "Topic", "Thread"]) await space.write({ remove: { kind } });
    return count;
  }
  const within = { kind: EPISODE, from, to };
  if (about === undefined)
    return removeAll(stores, async () => (await space.find({ ...within, limit: BATCH })).map(episodeOf));
  // Every episode is read, since a search gives only its best hits, and the index may lack some.
  const words = topicWords(about);
  const matching = (await space.find(within)).map(episodeOf).filter((episode) => shareIn(episode, words) === 1);
  return removeAll(stores, async () => matching.splice(0, BATCH));
}

export function forgetThread(stores: Stores, thread: string): Promise<number> {
  return removeAll(stores, async () => {
    const walk = { type: CONCERNS, direction: "in" as const, depth: 1, limit: BATCH };
    return (await stores.space.walk(threadId(thread), walk)).reached.map(({ entity }) => episodeOf(entity));
  });
}

/** Those with these ids, or all. */
export async function forgetDefinitions({ space }: Stores, ids?: string[]): Promise<number> {
  const found = await space.find({ kind: DEFINITION, ids });
  if (found.length > 0) await space.write({ remove: { ids: found.map(({ id }) => id) } });
  return found.length;
}
