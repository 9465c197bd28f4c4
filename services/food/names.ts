import { fold } from "../text/words.js";

const TITLES = new Set(["mr", "mrs", "ms", "miss", "mx", "dr", "prof"]);
/** Letters that folding leaves, and that a plain keyboard lacks. */
const PLAIN: Record<string, string> = { ø: "o", ß: "ss", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i" };

/** A name's words, the first name first. */
export function nameWords(name: string): string[] {
  const [before = "", after = "", ...rest] = name.replace(/['’]/g, "").split(",");
  const ordered = /^\s*(jr|sr|ii|iii|phd)\b/i.test(after) ? [before, after] : [after, before];
  const plain = fold([...ordered, ...rest].join(" ")).replace(/[øßłđæœı]/g, (letter) => PLAIN[letter] ?? letter);
  return plain.split(" ").filter((word) => word && !TITLES.has(word));
}

const alike = (a = "", b = "") => a === b || (a.length === 1 && b.startsWith(a)) || (b.length === 1 && a.startsWith(b));
const within = (few: string[], many: string[]) => few.every((word) => many.some((other) => alike(word, other)));

/** `short` leaves out part of the name, or orders it otherwise. `loose` only shares words with it, and is never taken. */
function fit(a: string[], b: string[]): "same" | "short" | "loose" | undefined {
  if (!a.some((word) => word.length > 1 && b.includes(word))) return undefined;
  if (a.join(" ") === b.join(" ")) return "same";
  if (a.toSorted().join(" ") === b.toSorted().join(" ")) return "short";
  const [few, many] = a.length <= b.length ? [a, b] : [b, a];
  if (!within(few, many)) return undefined;
  return alike(a[0], b[0]) && (few.length === 1 || alike(a.at(-1), b.at(-1))) ? "short" : "loose";
}

export interface NameMatch {
  person: string;
  spelling: string;
  /** False when the spelling could be someone else's. */
  certain: boolean;
}

/**
 * Pairs people with the spellings that may be theirs. `everyone` holds each person once, these people too, so that a
 * namesake in another team makes a record uncertain.
 */
export function matchNames(people: string[], spellings: string[], everyone: string[]): NameMatch[] {
  const [written, known] = [indexed([...new Set(spellings)]), indexed(everyone)];
  return [...new Set(people)].flatMap((person) => {
    const own = nameWords(person);
    const candidates = written(own).filter(({ words }) => fit(own, words));
    return candidates.map(({ name: spelling, words }) => {
      const how = fit(own, words);
      const owners = known(words).filter((other) => {
        const theirs = fit(other.words, words);
        return how === "same" && words.length > 1 ? theirs === "same" : theirs === "same" || theirs === "short";
      });
      // The table may know of people whom the team list does not: "Ann" beside "Ann Roy" need not be Ann Lee.
      const stranger =
        how === "short" &&
        written([...own, ...words]).some((other) => {
          const [toPerson, toSpelling] = [fit(own, other.words), fit(words, other.words)];
          return (toPerson === "short" && !toSpelling) || (toSpelling === "short" && !toPerson);
        });
      return { person, spelling, certain: how !== "loose" && owners.length <= 1 && !stranger };
    });
  });
}

/** Gives the names that share a word with the one asked for. */
function indexed(names: string[]) {
  const byWord = new Map<string, { name: string; words: string[] }[]>();
  for (const name of names) {
    const entry = { name, words: nameWords(name) };
    for (const word of new Set(entry.words)) if (!byWord.get(word)?.push(entry)) byWord.set(word, [entry]);
  }
  return (words: string[]) => [...new Set(words.flatMap((word) => (word.length > 1 && byWord.get(word)) || []))];
}
