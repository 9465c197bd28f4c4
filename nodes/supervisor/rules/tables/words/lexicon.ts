import type { Catalogue } from "../../../../../state/catalogue.js";
import { isAmount } from "../schema.js";
import { ENGLISH } from "./english.js";
import { anyOrder, COST, type Entry, eventKey, keyOf, PhraseIndex, rootKey, spanKey, stemKey } from "./phrase-index.js";
import { verbRoots } from "./verbs.js";

/** What a question's words can mean in a catalogue. */
export class Lexicon extends PhraseIndex {
  /** Every run of a question's words is looked up, and most are longer than any phrase here. */
  private readonly mostWords = [...this.entries.keys()].reduce((most, key) => Math.max(most, key.split(" ").length), 0);

  find(words: string[]): Entry[] {
    if (words.length > this.mostWords) return [];
    const found = new Map([...(this.entries.get(anyOrder(words)) ?? []), ...(this.entries.get(keyOf(words)) ?? [])]);
    // The singular of "brownies" is not told by its ending.
    const last = words.at(-1) ?? "";
    if (found.size === 0 && /..ies$/.test(last)) return this.find(words.with(-1, last.slice(0, -1)));
    return [...found.values()];
  }

  /** A name of several words that shortens one of them: `veg boxes` for "vegetable boxes". */
  findShortened(words: string[]): Entry[] {
    if (words.length < 2 || words.length > 3) return [];
    const shortened = words.flatMap((word, index) =>
      Array.from({ length: Math.max(0, word.length - 5) }, (_, cut) => word.slice(0, 3 + cut))
        .filter((start) => this.words.has(start))
        .map((start) => words.with(index, start)),
    );
    return shortened
      .flatMap((each) => this.find(each))
      .flatMap(({ meanings: [first] }) =>
        first?.kind === "column"
          ? [{ meanings: [first], cost: COST.partOfValue, readAs: `the ${first.column.label}` }]
          : [],
      );
  }

  /** Other forms of a name's words: "hired" for a hire date. */
  findByStem(words: string[]): Entry[] {
    const state =
      words.length === 1 && words[0]?.endsWith("ed")
        ? this.entries.get(rootKey(words[0].replace(/i?ed$/, "")))
        : undefined;
    const events = verbRoots(words)
      .map((roots) => roots.flatMap((root) => [...(this.entries.get(eventKey(root)) ?? [])]))
      .find((found) => found.length > 0);
    const phrase = words.join(" ");
    const named = (events ?? []).flatMap(([id, entry]): [string, Entry][] => {
      const [meaning] = entry.meanings;
      if (meaning?.kind !== "table") return [[id, entry]];
      // "Ordered" and "paid" have a part in the grammar already.
      return ENGLISH.has(phrase) ? [] : [[id, { ...entry, meanings: [{ ...meaning, verbal: true }] }]];
    });
    // The stemmer leaves "failure" apart from "fail".
    const stemmed =
      this.entries.get(stemKey(words)) ??
      [...(this.entries.get(stemKey([phrase.replace(/(?<=\w{4})ures?$/, "")])) ?? [])].filter(
        ([, { meanings }]) => meanings[0]?.kind === "value",
      );
    return [...new Map([...named, ...(state ?? []), ...stemmed]).values()];
  }

  /** "To repair" and "time to repair" name a column that says how long that took. */
  findSpan(words: string[]): Entry[] {
    if (!/^(time )?to \S+$/.test(words.join(" "))) return [];
    const roots = new Set(verbRoots(words.slice(-1)).flat());
    return [...roots].flatMap((root) => [...(this.entries.get(spanKey(root))?.values() ?? [])]);
  }

  /** In "did we spoil", the verb names an amount such as `units spoiled`. */
  findDone([verb = "", more]: string[]): Entry[] {
    const forms = more ? [] : [`${verb}ed`, `${verb}d`, `${verb}${verb.at(-1)}ed`];
    return forms
      .flatMap((form) => this.find([form]))
      .filter(({ meanings: [first] }) => first?.kind === "column" && isAmount(first.column));
  }
}

const lexicons = new WeakMap<Catalogue, Lexicon>();

export function lexiconOf(catalogue: Catalogue): Lexicon {
  const lexicon = lexicons.get(catalogue) ?? new Lexicon(catalogue);
  lexicons.set(catalogue, lexicon);
  return lexicon;
}
