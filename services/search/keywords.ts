import { FINDS, type Wording } from "./contract.js";
import type { Match, Row, Scope, Store } from "./store.js";
import { labelTerm, termsOf } from "./terms.js";

/** These bound the work of a search, however large the space and however common the words. */
const COUNTED = { entries: 20_000, holding: 5000 };
const WEIGHED = 1500;
const TERMS = 64;
const CROSSED_TERMS = 4;
const LEAST_CANDIDATES = 20;

const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

interface Term {
  term: string;
  holding: number;
}

/** All entries with a rare term are weighed. For common terms it is the newest with all, with two, and with one. */
function matchesFor(rarestFirst: Term[]): Match[] {
  const rare: string[] = [];
  const common: string[] = [];
  let entries = 0;
  for (const { term, holding } of rarestFirst) {
    entries += holding;
    (entries <= WEIGHED ? rare : common).push(term);
  }
  const singles = common.slice(0, CROSSED_TERMS).map((term) => [term]);
  const newest = [
    ...(rare.length && common.length
      ? [
          [rare, common],
          [rare, ...singles],
        ]
      : []),
    ...(singles.length > 2 ? [singles] : []),
    ...singles.slice(1).map((single, index) => [single, common.slice(0, index + 1)]),
    ...singles.map((single) => [single]),
  ];
  const best: Match[] = rare.length ? [{ terms: [rare], order: "best" }] : [];
  return [...best, ...newest.map((terms): Match => ({ terms, order: "newest" }))];
}

/** By BM25, the best first and of equals the newest. The back end finds candidates, so that all rank alike. */
export async function byKeyword(store: Store, scope: Scope, text: string, limit: number, wording: Wording = {}) {
  const { labels, weights } = wording;
  const asked = [...new Set(termsOf(text))].slice(0, TERMS);
  const counts = await store.count(scope.space, asked, COUNTED);
  const terms = asked
    .map((term, index) => ({ term, holding: counts.holding[index] ?? 0, weight: weights?.get(term) ?? 1 }))
    .filter(({ holding }) => holding > 0)
    .sort((a, b) => a.holding - b.holding);
  const finding = terms.filter(({ weight }) => weight >= FINDS);
  if (!finding.length || labels?.length === 0) return [];
  const labelled = labels ? [labels.map(labelTerm)] : [];
  const adding = terms.filter(({ weight }) => weight < FINDS);
  const both: Match = { terms: [finding, adding].map((some) => some.map(({ term }) => term)), order: "newest" };
  const matches = [...matchesFor(finding), ...(adding.length ? [both] : [])].map((match) => ({
    ...match,
    terms: [...match.terms, ...labelled],
  }));
  const found = await store.match(scope, matches, Math.max(2 * limit, LEAST_CANDIDATES));
  const rows = [...new Map(found.map((row) => [row.key, row])).values()];
  const candidates = rows.map((row) => ({ row, words: row.terms.split(" ") }));
  const usualLength = candidates.reduce((sum, { words }) => sum + words.length, 0) / candidates.length;

  function weigh(words: string[]) {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * words.length) / usualLength);
    const parts = new Map<string, number>();
    let score = 0;
    for (const { term, holding, weight } of terms) {
      let times = 0;
      for (const word of words) if (word === term) times++;
      if (!times) continue;
      const rarity = Math.log(1 + (Math.max(counts.entries - holding, 0) + 0.5) / (holding + 0.5));
      const part = (weight * rarity * times * (SATURATION + 1)) / (times + damping);
      parts.set(term, part);
      score += part;
    }
    return { score, parts };
  }

  return candidates
    .map(({ row, words }) => ({ row, ...weigh(words) }))
    .sort(bestFirst)
    .slice(0, limit);
}

export interface Scored {
  row: Row;
  score: number;
}

export const bestFirst = (a: Scored, b: Scored): number =>
  b.score - a.score || (b.row.at ?? 0) - (a.row.at ?? 0) || b.row.key - a.row.key;
