import { termsOf } from "../../search/terms.js";
import { capitalize } from "../../text/words.js";
import { isTelling } from "../graph/telling.js";
import type { Space } from "./cluster.js";

const NOT_WORDS = /https?:\/\/\S+|:[a-z_]+:/g;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const READ_CHARACTERS = 600;
const MOST_DIMENSIONS = 4000;
const THRESHOLD = 0.11;
/** A word that no other fact has says little of how near two facts are. */
const LONE_WEIGHT = 0.5;
const NAME_WEIGHT = 1.5;
const TITLE = { words: 3, phrases: 2 };

interface Word {
  term: string;
  written: string;
  /** Which word of its text it is. */
  place: number;
}

function countUp<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

const commonest = <Key>(counts: Map<Key, number>) => [...counts].sort((a, b) => b[1] - a[1]);

/** The telling words of some texts, by which they are compared and their clusters are named. */
export class Wording {
  private readonly texts: Word[][];
  private readonly holding = new Map<string, number>();
  /** Terms that are written in lower case somewhere, and those that have a capital in mid-sentence. */
  private readonly lower = new Set<string>();
  private readonly upper = new Set<string>();

  /** A person's name is no topic, so `people` are left out where they are written as names. */
  constructor(texts: string[], people: string[]) {
    const names = new Set(people.flatMap(termsOf));
    const known = new Map<string, string[]>();
    this.texts = texts.map((text) => {
      const plain = text.slice(0, READ_CHARACTERS).replace(NOT_WORDS, " ");
      const words = new Map<string, Word>();
      for (const [place, written] of (plain.match(WORD) ?? []).entries()) {
        const terms = known.get(written) ?? termsOf(written).filter(isTelling);
        known.set(written, terms);
        const isLower = written === written.toLowerCase();
        for (const term of terms) {
          if (names.has(term) && (!isLower || plain.includes(`@${written}`) || plain.includes(`${written}.`))) continue;
          if (isLower) this.lower.add(term);
          else if (place > 0) this.upper.add(term);
          if (!words.has(term)) words.set(term, { term, written: terms.length > 1 ? term : written, place });
        }
      }
      for (const term of words.keys()) countUp(this.holding, term);
      return [...words.values()];
    });
  }

  space(): Space {
    const shared = commonest(this.holding).filter(([, count]) => count > 1);
    const dimensions = new Map(shared.slice(0, MOST_DIMENSIONS).map(([term], index) => [term, index]));
    const vectors = this.texts.map((words) => {
      const weights = words.map(({ term }) => this.weightOf(term) * (dimensions.has(term) ? 1 : LONE_WEIGHT));
      const length = Math.hypot(...weights);
      const places = [...words.keys()].filter((index) => dimensions.has(words[index]?.term ?? ""));
      return {
        at: Uint32Array.from(places, (index) => dimensions.get(words[index]?.term ?? "") ?? 0),
        values: Float32Array.from(places, (index) => (weights[index] ?? 0) / length),
      };
    });
    return { vectors, dimensions: dimensions.size, threshold: THRESHOLD };
  }

  /** The words that most set these texts apart, as they are most often written. Empty if they have no telling word. */
  titleOf(members: number[]): string {
    const texts = members.map((member) => this.texts[member] ?? []);
    const counts = new Map<string, number>();
    for (const { term } of texts.flat()) countUp(counts, term);
    const least = [...counts.values()].some((count) => count > 1) ? 2 : 1;
    const ranked = [...counts]
      .filter(([, count]) => count >= least)
      .map(([term, count]) => ({ term, score: count * this.rarityOf(term) }))
      .sort((a, b) => b.score - a.score);
    const chosen = ranked.filter(({ score }) => score >= (ranked[0]?.score ?? 0) / 2);
    const terms = chosen.slice(0, TITLE.words).map(({ term }) => term);
    const phrases = phrasesOf(terms, texts);
    const title = phrases
      .slice(0, TITLE.phrases)
      .map((phrase) => phrase.map((term) => this.spellingOf(term, texts)).join(" "))
      .join(", ");
    return /^\p{Ll}+\p{Lu}/u.test(title) ? title : capitalize(title);
  }

  /** Whether every word of a title is still in more than one of these texts. */
  bears(title: string, members: number[]): boolean {
    const holds = (term: string) => members.filter((member) => this.texts[member]?.some((word) => word.term === term));
    return termsOf(title).every((term) => holds(term).length > 1);
  }

  private isName(term: string): boolean {
    return this.upper.has(term) && !this.lower.has(term);
  }

  private rarityOf(term: string): number {
    return Math.log(1 + this.texts.length / (this.holding.get(term) ?? 1));
  }

  private weightOf(term: string): number {
    return this.rarityOf(term) * (this.isName(term) ? NAME_WEIGHT : 1);
  }

  private spellingOf(term: string, texts: Word[][]): string {
    const spellings = new Map<string, number>();
    for (const word of texts.flat()) {
      if (word.term === term) countUp(spellings, this.isName(term) ? word.written : word.written.toLowerCase());
    }
    return commonest(spellings)[0]?.[0] ?? term;
  }
}

/** Terms that follow one another in more than one text are put together, as "staging outage" is. */
function phrasesOf(terms: string[], texts: Word[][]): string[][] {
  const follows = (before?: string, after?: string) =>
    texts.filter((words) => {
      const [one, other] = [before, after].map((wanted) => words.find(({ term }) => term === wanted));
      return one && other?.place === one.place + 1;
    }).length > 1;
  const phrases: string[][] = [];
  for (const term of terms) {
    const led = phrases.find((phrase) => follows(phrase.at(-1), term));
    const trailed = phrases.find((phrase) => follows(term, phrase[0]));
    if (led) led.push(term);
    else if (trailed) trailed.unshift(term);
    else phrases.push([term]);
  }
  return phrases;
}
