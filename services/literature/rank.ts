import type { Paper } from "./paper.js";
import { shareOf, stemsOf, topicStems } from "./topic.js";

/** A relevant paper has this share of the topic's words, and nearly as many as the best match has. */
const LEAST_SHARE = 0.6;
const NEAR_BEST = 0.26;
/** Words of a topic that stand further apart than this in an abstract have met by chance. */
const NEAR_WORDS = 3;

export interface Match extends Paper {
  /** The share of the topic's words that are in its title or abstract. */
  share: number;
  score: number;
}

function standTogether(wanted: string[], stems: string[]): boolean {
  const hits = stems.flatMap((stem, at) => (wanted.includes(stem) ? [{ stem, at }] : []));
  return hits.some(({ stem, at }, index) => {
    const next = hits[index + 1];
    return next !== undefined && next.stem !== stem && next.at - at <= NEAR_WORDS;
  });
}

export function matchOf(paper: Paper, topic: string): Match {
  const wanted = topicStems(topic);
  const [title, abstract] = [stemsOf(paper.title), stemsOf(paper.abstract ?? "")];
  const inTitle = shareOf(wanted, title);
  const together = wanted.length === 1 || standTogether(wanted, title) || standTogether(wanted, abstract);
  const share = together ? shareOf(wanted, [...title, ...abstract]) : inTitle;
  return { ...paper, share, score: 2 * share + inTitle };
}

/** A date that has not come yet counts for nothing, like a missing one. */
export const pastDate = ({ date = "" }: Paper, today: string): string => (date <= today ? date : "");

export const newestFirst = (papers: Match[], today: string): Match[] =>
  papers.toSorted((a, b) => pastDate(b, today).localeCompare(pastDate(a, today)));

/** The closest match first, and among equals the newest. Weak matches are dropped, and retracted papers come last. */
export function relevant(papers: Paper[], topic: string, today: string): Match[] {
  const matches = papers.map((paper) => matchOf(paper, topic));
  const best = Math.max(0, ...matches.map(({ share, retracted }) => (retracted ? 0 : share)));
  const kept = matches.filter(({ share }) => share >= Math.max(LEAST_SHARE, best - NEAR_BEST));
  return newestFirst(kept, today).sort((a, b) => Number(!!a.retracted) - Number(!!b.retracted) || b.score - a.score);
}
