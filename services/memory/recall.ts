import { stemmer } from "stemmer";
import { faultOf } from "../../state/errors.js";
import type { Space } from "../relationships/contract.js";
import type { SearchSpace } from "../search/contract.js";
import { fold } from "../text/words.js";
import { EPISODE, type Episode, episodeOf, textOf } from "./episode.js";

/** Bounds are in milliseconds since 1970, and `to` is excluded. */
export interface Scope {
  about?: string;
  from?: number;
  to?: number;
}

export interface Recollection extends Episode {
  /** The share of the topic's words that it holds. One that is only near in meaning has 0. */
  share: number;
}

export interface Recalled {
  episodes: Recollection[];
  more: boolean;
  warnings: string[];
}

/** Words that questions share whatever they are about. */
const ASKING = new Set(
  `a an the of in on at by for to from with and or is are was were be do does did have has had how many much what which
  who when where why there show list give tell me my we our us i you all any each per it s about`.split(/\s+/),
);
/** Hits that hold only some of the words may rank first, so more are read than are given. */
const SPARE_HITS = 15;

export function topicWords(about: string): string[] {
  const words = fold(about).split(" ").filter(Boolean);
  const telling = words.filter((word) => !ASKING.has(word));
  return telling.length > 0 ? telling : words;
}

export function shareIn(episode: Episode, words: string[]): number {
  const held = new Set(fold(textOf(episode)).split(" ").map(stemmer));
  return words.length === 0 ? 0 : words.filter((word) => held.has(stemmer(word))).length / words.length;
}

/** The relationship store has the last word, so an entry that only the index holds is never given. */
export async function recallFrom(
  { space, search }: { space: Space; search: SearchSpace["search"] },
  { about, from, to, limit }: Scope & { limit: number },
): Promise<Recalled> {
  const words = topicWords(about ?? "");
  const cut = (all: Recollection[], warnings: string[]) => {
    return { episodes: all.slice(0, limit), more: all.length > limit, warnings };
  };
  const latest = async (warnings: string[] = []) => {
    const found = await space.find({ kind: EPISODE, from, to, limit: limit + 1, ...(about && { words }) });
    const episodes = found.map((entity) => ({ ...episodeOf(entity), share: 1 }));
    return cut(episodes, warnings);
  };
  if (about === undefined) return latest();
  if (words.length === 0) return cut([], []);

  const reply = await search({ text: words.join(" "), from, to, limit: limit + SPARE_HITS }).catch(faultOf);
  if ("code" in reply)
    return latest([
      `The search index failed, so only the exact words of your questions were searched. ${reply.message}`,
    ]);
  const { hits, warnings } = reply;
  const ids = hits.map(({ id }) => id);
  const stored = ids.length > 0 ? (await space.find({ kind: EPISODE, ids })).map(episodeOf) : [];
  const found = stored.map((episode) => ({ ...episode, share: shareIn(episode, words) }));
  const whole = found.filter(({ share }) => share === 1);
  const others = hits.flatMap(({ id, by }) =>
    whole.length > 0 && by === "words" ? [] : found.filter((episode) => episode.id === id && episode.share < 1),
  );
  return cut([...whole, ...others], warnings);
}
