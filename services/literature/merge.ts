import { fold } from "../text/words.js";
import type { Paper } from "./paper.js";

/** A title of fewer words may well be that of two works. */
const TELLING_TITLE = 4;
/** Not every publisher links a notice to its paper. */
const NOTICE_TITLE =
  /^(?:author |publisher )?(?:retraction|correction|corrigendum|erratum|expression of concern)(?: notice| note)?(?: to\b|:)/i;

/** The published record leads, and the other fills its gaps. */
export function combined(first: Paper, second: Paper): Paper {
  const [main, other] = first.preprint && !second.preprint ? [second, first] : [first, second];
  return {
    ...main,
    id: main.doi ?? other.doi ?? main.id,
    doi: main.doi ?? other.doi,
    authors: main.authors.length > 0 ? main.authors : other.authors,
    date: main.date ?? other.date,
    venue: main.venue ?? other.venue,
    abstract: main.abstract ?? other.abstract,
    arxivId: main.arxivId ?? other.arxivId,
    // Withdrawing a preprint does not retract its article.
    retracted: main.retracted || (other.retracted && (main.preprint || !other.preprint)),
    retracts: main.retracts ?? other.retracts,
    sources: [...new Set([...main.sources, ...other.sources])],
  };
}

/** Two articles with DOIs of their own are two works, whatever their titles. */
function isVersionOf(a: Paper, b: Paper): boolean {
  if (a.doi && b.doi && !a.preprint && !b.preprint) return false;
  const names = new Set(a.authors.map(fold));
  return fold(a.title).split(" ").length >= TELLING_TITLE || b.authors.some((author) => names.has(fold(author)));
}

function mergedBy(papers: Paper[], keyOf: (paper: Paper) => string, same: (a: Paper, b: Paper) => boolean): Paper[] {
  const groups = new Map<string, Paper[]>();
  for (const paper of papers) {
    const group = groups.get(keyOf(paper)) ?? [];
    const twin = group.find((known) => same(known, paper));
    groups.set(
      keyOf(paper),
      twin ? group.map((known) => (known === twin ? combined(twin, paper) : known)) : [...group, paper],
    );
  }
  return [...groups.values()].flat();
}

/** One paper for each work. A notice is not listed, and marks the paper that it retracts. */
export function merged(listed: Paper[]): Paper[] {
  const retracted = new Set(listed.flatMap(({ retracts }) => retracts ?? []));
  const marked = listed.map((paper) => (retracted.has(paper.id) ? { ...paper, retracted: true } : paper));
  const papers = mergedBy(
    marked,
    ({ id }) => id,
    () => true,
  ).filter(({ retracts, title }) => !retracts && !NOTICE_TITLE.test(title));
  return mergedBy(papers, ({ title }) => fold(title), isVersionOf);
}
