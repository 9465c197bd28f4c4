import type { Hit } from "./contract.js";
import { bestFirst, type Scored } from "./keywords.js";
import type { Row } from "./store.js";
import { termsOf } from "./terms.js";

const RANK_DAMPING = 10;

/** Reciprocal rank fusion, since BM25 and similarity have no common scale. */
export function fuse(...rankings: Row[][]): Scored[] {
  const fused = new Map<number, Scored>();
  for (const rows of rankings) {
    for (const [rank, row] of rows.entries()) {
      fused.set(row.key, { row, score: (fused.get(row.key)?.score ?? 0) + 1 / (RANK_DAMPING + rank) });
    }
  }
  return [...fused.values()].sort(bestFirst);
}

export function hitsOf(found: Scored[], searched: string): Hit[] {
  const asked = new Set(termsOf(searched));
  return found.map(({ row: { id, text, at, group, terms }, score }) => ({
    id,
    text,
    ...(at !== null && { at }),
    ...(group !== null && { group }),
    score,
    by: terms.split(" ").some((term) => asked.has(term)) ? "words" : "meaning",
  }));
}
