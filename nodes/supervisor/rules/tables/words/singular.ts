import { LRUCache } from "lru-cache";
import pluralize from "pluralize";
import { ENGLISH } from "./english.js";

const singulars = new LRUCache<string, string>({ max: 10_000, memoMethod: (word) => pluralize.singular(word) });

/** "Less" is no plural. */
export function singular(word: string): string {
  return word.length < 3 || ENGLISH.get(word)?.some(({ kind }) => kind === "compare") ? word : singulars.memo(word);
}
