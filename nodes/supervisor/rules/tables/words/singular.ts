import { LRUCache } from "lru-cache";
import pluralize from "pluralize";
import { isPlural } from "../../../../../services/sources/catalogue/lexicon.js";
import { ENGLISH } from "./english.js";

const singulars = new LRUCache<string, string>({
  max: 10_000,
  memoMethod: (word) => (word.endsWith("men") && !isPlural(word) ? word : pluralize.singular(word)),
});

/** "Less" and "specimen" are no plurals. */
export function singular(word: string): string {
  return word.length < 3 || ENGLISH.get(word)?.some(({ kind }) => kind === "compare") ? word : singulars.memo(word);
}
