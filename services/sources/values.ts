import { distance } from "fastest-levenshtein";
import type { ColumnInfo } from "../../state/catalogue.js";
import type { Engine, ValueMatch } from "../../state/source.js";
import { quoteText } from "../query/quote.js";
import { fold } from "../text/words.js";
import { cellOf, type Entry, factsOf, profileOf } from "./catalogue/entry.js";

export type Within = { table: string; column: string };
type Stored = Omit<ValueMatch, "phrase">;
type Place = { entry: Entry; column: ColumnInfo };

const NEAREST = 8;
/** Of one unlisted column, before they are ranked. */
const CANDIDATES = 200;

/** `fold` in SQL. It differs on a few scripts, so phrases pass through it too, and `fold` judges what it finds. */
const folded = (text: string) =>
  `trim(regexp_replace(replace(lower(strip_accents(${text})), 'ς', 'σ'), '[^\\pL\\pN]+', ' ', 'g'))`;

/** Searches the text columns of one catalogue: the listed in memory, the others in an index that is built on demand. */
export class ValueFinder {
  private listed?: Map<string, Stored[]>;
  private readonly places: Place[];

  constructor(
    entries: Entry[],
    private readonly engine: Engine,
  ) {
    this.places = entries.flatMap((entry) =>
      entry.info.columns.flatMap((column) => (column.type === "text" ? { entry, column } : [])),
    );
  }

  async find(phrases: string[], within?: Within): Promise<ValueMatch[]> {
    const wanted = [...new Set(phrases)].map((phrase) => ({ phrase, key: fold(phrase) })).filter(({ key }) => key);
    const keys = [...new Set(wanted.map(({ key }) => key))];
    const places = this.unlisted(within).filter((place) => keys.some(mayHold(place)));
    const texts = keys.map((key) => (/^[ -~]*$/.test(key) ? quoteText(key) : folded(quoteText(key))));
    const condition = `code IN (${texts.map((text) => `hash(${text})`)})`;
    const indexed = byFold(await this.search(places, phrases, `WHERE ${condition}`));
    return wanted.flatMap(({ phrase, key }) =>
      [...(this.inMemory().get(key) ?? []), ...(indexed.get(key) ?? [])]
        .filter((stored) => isWithin(stored, within))
        .map((stored) => ({ ...stored, phrase })),
    );
  }

  async nearest(phrase: string, within?: Within): Promise<ValueMatch[]> {
    const key = fold(phrase);
    if (!key) return [];
    const [text, edits] = [folded(quoteText(key)), editsAllowed(key)];
    const indexed = await this.search(
      this.unlisted(within),
      [phrase],
      `WHERE contains(' ' || folded || ' ', ' ' || ${text} || ' ') OR CASE
         WHEN abs(length(folded) - length(${text})) > ${edits} THEN false
         WHEN regexp_replace(folded, '\\D', '', 'g') != ${quoteText(digitsOf(key))} THEN false
         ELSE damerau_levenshtein(folded, ${text}) <= ${edits} END
       ORDER BY length(folded), value LIMIT ${CANDIDATES}`,
    );
    const ranked = [...this.inMemory(), ...byFold(indexed)].flatMap(([candidate, values]) => {
      const gap = gapBetween(key, candidate);
      return gap === undefined
        ? []
        : values.filter((stored) => isWithin(stored, within)).map((stored) => ({ gap, stored }));
    });
    return ranked
      .sort((a, b) => a.gap - b.gap)
      .slice(0, NEAREST)
      .map(({ stored }) => ({ ...stored, phrase }));
  }

  private inMemory(): Map<string, Stored[]> {
    this.listed ??= byFold(
      this.places.flatMap(({ entry, column }) =>
        (column.values ?? commonIn({ entry, column })).map((value) => ({
          table: entry.info.name,
          column: column.name,
          value,
        })),
      ),
    );
    return this.listed;
  }

  /** A table that stays in its source is scanned only for a search of one of its own columns. */
  private unlisted(within?: Within): Place[] {
    return this.places.filter(
      ({ entry, column }) =>
        !column.values &&
        (within ? isWithin({ table: entry.info.name, column: column.name }, within) : entry.stored.profile),
    );
  }

  /** Candidates, which the caller judges. A source that lists a column's values chooses them itself. */
  private async search(places: Place[], phrases: string[], clauses: string): Promise<Stored[]> {
    const found: Stored[][] = [];
    for (const { entry, column } of places) {
      const { source, described } = entry.stored;
      const given = await source.values?.(described.name, column.name, phrases);
      if (given) {
        const known = new Set(commonIn({ entry, column }));
        const others = given.filter((value) => !known.has(value));
        found.push(others.map((value) => ({ table: entry.info.name, column: column.name, value })));
        continue;
      }
      const { relation } = await entry.stored.load();
      const values = `SELECT DISTINCT ${cellOf(entry, column.name)} AS value FROM ${relation}`;
      const index = await entry.stored.derive(
        `SELECT *, hash(folded) AS code FROM (SELECT value, ${folded("value")} AS folded FROM (${values}))`,
      );
      const { rows } = await this.engine.run(`SELECT value FROM ${index} ${clauses}`);
      found.push(rows.map(([value]) => ({ table: entry.info.name, column: column.name, value: String(value) })));
    }
    return found.flat();
  }
}

/** The values that a source states of a column which is too large to list. */
const commonIn = ({ entry, column }: Place) => factsOf(entry, column.name).common ?? [];

const isWithin = ({ table, column }: Within, within?: Within) =>
  !within || (within.table === table && within.column === column);

function byFold(values: Stored[]): Map<string, Stored[]> {
  const groups = new Map<string, Stored[]>();
  for (const stored of values) {
    const key = fold(stored.value);
    if (!groups.get(key)?.push(stored)) groups.set(key, [stored]);
  }
  return groups;
}

/**
 * Spares most questions an index of a million codes: every value begins as both the least and the greatest do, none
 * has more letters than the longest has bytes, and a hash has only hexadecimal digits.
 */
function mayHold({ entry, column }: Place): (key: string) => boolean {
  const { min, max, shortest = 0, longest } = profileOf(entry, column.name);
  if (typeof min !== "string" || typeof max !== "string") return () => true;
  const start = /^[ -~]*/.exec(min)?.[0] ?? "";
  const differs = [...start].findIndex((character, index) => character !== max[index]);
  const prefix = fold(differs < 0 ? start : start.slice(0, differs));
  const numeric = /^\d/.test(min) && /^\d/.test(max);
  const hashes = shortest >= 16 && shortest === longest && [min, max].every((code) => /^[\da-f-]+$/i.test(code));
  const fits = (key: string) => key.startsWith(prefix) && key.replaceAll(" ", "").length <= (longest ?? Infinity);
  return (key) => fits(key) && (!numeric || /^\d/.test(key)) && (!hashes || /^[\da-f ]{14,}$/.test(key));
}

const editsAllowed = (key: string) => (key.length < 4 ? 0 : key.length < 8 ? 1 : key.length < 16 ? 2 : 3);
const digitsOf = (text: string) => text.replace(/\D/g, "");
const lettersOf = (text: string) => [...text].sort().join("");

/** Smaller is closer, and undefined is not close. Another number is another thing, not a slip of the hand. */
function gapBetween(key: string, candidate: string): number | undefined {
  const allowed = editsAllowed(key);
  if (Math.abs(key.length - candidate.length) <= allowed && digitsOf(key) === digitsOf(candidate)) {
    const edits = distance(key, candidate);
    const gap = edits === 2 && lettersOf(key) === lettersOf(candidate) ? 1 : edits;
    if (gap <= allowed) return gap;
  }
  return ` ${candidate} `.includes(` ${key} `) ? 2.5 - key.length / candidate.length : undefined;
}
