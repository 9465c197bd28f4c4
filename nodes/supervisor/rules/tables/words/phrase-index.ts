import { stemmer } from "stemmer";
import { fold, wordsOf } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { Catalogue, TableInfo } from "../../../../../state/catalogue.js";
import type { Filter } from "../../../../../state/query.js";
import { fieldOf, flagValue, isAmount, isDate, isFlag, placesOf, Schema, unitOf } from "../schema.js";
import type { Meaning, Place } from "../tokens.js";
import { everydayWords } from "./concepts.js";
import { ENGLISH, isFunctionWord } from "./english.js";
import { contactNames, otherNames, parts, statesOf, substanceOf } from "./names.js";
import { spellingsOf } from "./sensors.js";
import { singular } from "./singular.js";
import { isPast, rootOfVerb, verbRoots } from "./verbs.js";

/** One way to read a phrase. The looser the fit, the higher the cost. */
export interface Entry {
  meanings: Meaning[];
  cost: number;
  /** What the phrase was taken to be, when the answer should say so. */
  readAs?: string;
}

export const COST = { exact: 0, reordered: 0.1, partOfName: 0.4, everyday: 0.7, partOfValue: 0.8 };

/** Last words that say what form a column has, not what it is about. */
const FORM_WORDS = new Set(
  "name id number no num code type level date time timestamp datetime at on count status flag description title method mode kind score length".split(
    " ",
  ),
);
const NEGATIONS = new Set(["no", "not", "non", "un", "never", "without"]);
const MOST_VALUES_TO_SPLIT = 60;

/** British and American spellings are one word. */
const plainForm = (word: string): string =>
  singular(word)
    .replace(/(?<=^(?:licen|defen|offen))c/, "s")
    .replace(/(?<=^(?:col|lab|harb|neighb|behavi|flav|od|vap))our/, "or")
    .replace(/(?<=^(?:cent|theat|fib))re$/, "er")
    .replace(/(?<=\w{4})isation$/, "ization");

export const keyOf = (words: string[]): string => words.map(plainForm).join(" ");
export const anyOrder = (words: string[]): string => `~${words.map(plainForm).sort().join(" ")}`;
export const rootKey = (root: string): string => `√${root}`;
export const eventKey = (root: string): string => `!${root}`;
export const spanKey = (root: string): string => `>${root}`;
export const stemKey = (words: string[]): string => `^${words.map(stemmer).join(" ")}`;

/** "Permits" are the rows of building permits, and not their `permit type`. A repeated `region name` does name regions. */
function namesRowsFirst({ table, column }: Place, part: string[]): boolean {
  const repeats = column.role === "category" && /\b(name|id|code|number)$/.test(column.label);
  const head = keyOf(wordsOf(table.label).slice(-1));
  return keyOf(part) === head && column.label.startsWith(`${part[0]} `) && !isAmount(column) && !repeats;
}

/** Files each name, value and term of a catalogue under the keys by which `Lexicon` looks words up. */
export class PhraseIndex {
  readonly schema: Schema;
  /** Every word that some phrase holds, for spelling. */
  readonly words = new Set<string>();
  protected readonly entries = new Map<string, Map<string, Entry>>();
  private readonly tableNames: Set<string>;

  constructor(catalogue: Catalogue) {
    this.tableNames = new Set(catalogue.tables.map(({ label }) => keyOf(wordsOf(label))));
    this.schema = new Schema(catalogue);
    for (const table of catalogue.tables) this.addTable(table);
    for (const { name, synonyms = [], table: tableName } of catalogue.measures) {
      const table = this.schema.table(tableName);
      if (table)
        this.addNames([name, ...synonyms], `measure ${name}`, {
          kind: "measure",
          table,
          measure: { fn: "named", name },
        });
    }
    for (const [index, { phrases, filter, noun, table: tableName }] of catalogue.terms.entries()) {
      const table = this.schema.table(tableName);
      if (!table || !filter) continue;
      const rows: Meaning[] = noun ? [{ kind: "table", table }] : [];
      // A term is someone's definition, so it outranks a stored value that is spelled the same.
      this.addNames(phrases, `term ${index}`, [this.conditionOf(table, filter), ...rows], -0.3);
    }
  }

  /** A stored value. One in a link column stands for the row that it refers to. */
  valueOf(place: Place, value: string): Extract<Meaning, { kind: "value" }> {
    const words = fold(value).split(" ");
    const general = words.every((word) => isFunctionWord(word) || /^\d+$/.test(word));
    const shy = (general && !/\p{L}-\p{L}/u.test(value)) || fold(value).length < 2;
    const target = this.schema.target(place);
    const plain = target && target.table !== place.table && !this.roleOf(place);
    return { kind: "value", ...(plain ? target : place), values: [value], shy };
  }

  /** A term that picks values of a column is an alternative to its other values, and a follow-up can replace it. */
  private conditionOf(table: TableInfo, filter: Filter): Meaning {
    const plain = "op" in filter && filter.value !== undefined && !filter.part;
    const place = plain && this.schema.place(filter.column, table);
    if (!place || place.table !== table) return { kind: "filter", table, filter, local: true };
    const column = fieldOf(place);
    const picks = filter.op === "=" || filter.op === "in" ? { column } : undefined;
    return { kind: "filter", table, filter: { ...filter, column }, picks };
  }

  /** The name of a link that says more than its target does, such as `manager` for a link to employees. */
  private roleOf(place: Place): string[] | undefined {
    const target = this.schema.target(place);
    const words = wordsOf(place.column.label).filter((word) => !["id", "key", "code", "no", "number"].includes(word));
    const own = target && [target.table.label, target.table.name].flatMap(wordsOf).map(singular);
    return own && words.some((word) => !own.includes(singular(word))) ? words : undefined;
  }

  private namesTable(words: string[]): boolean {
    return this.tableNames.has(keyOf(words));
  }

  /** True for a table's name, or a verb for its rows. */
  private speaksOfTable(words: string[]): boolean {
    const roots = verbRoots(words).flat();
    return this.namesTable(words) || [...this.tableNames].some((name) => roots.includes(rootOfVerb(name)));
  }

  private add(key: string, id: string, entry: Entry): void {
    const entries = this.entries.get(key) ?? new Map<string, Entry>();
    if (entry.cost < (entries.get(id)?.cost ?? Infinity)) entries.set(id, entry);
    this.entries.set(key, entries);
  }

  private addPhrase(words: string[], id: string, entry: Entry): void {
    if (words.length === 0) return;
    for (const word of words) this.words.add(word);
    this.add(keyOf(words), id, entry);
  }

  private addNames(names: string[], id: string, meaning: Meaning | Meaning[], cost: number = COST.exact): void {
    for (const words of names.flatMap((name) => [wordsOf(name), fold(name).split(" ")])) {
      // "Total weight" is more often a sum of weights than a column of that name in some other table.
      const opensWithFunction = words.length > 1 && ENGLISH.get(words[0] ?? "")?.[0]?.kind === "fn";
      this.addPhrase(words, id, { meanings: [meaning].flat(), cost: cost + (opensWithFunction ? 1.3 : 0) });
    }
  }

  private addTable(table: TableInfo): void {
    const meaning: Meaning = { kind: "table", table };
    // A table of countries by year has many rows for each of the values in its `country` column.
    const repeats = table.columns.some(
      ({ label, role }) => role === "category" && label.replace(/ name$/, "") === table.label,
    );
    this.addNames(
      [table.label, table.name, ...table.synonyms],
      table.name,
      meaning,
      // A table with no rows yields its name to one that has some.
      repeats || table.rowCount === 0 ? COST.partOfName : COST.exact,
    );
    const last = wordsOf(table.label).slice(-1);
    if (!last.some((word) => isFunctionWord(word) || FORM_WORDS.has(word)) && !this.namesTable(last)) {
      this.addPhrase(last, table.name, { meanings: [meaning], cost: COST.everyday });
    }
    // "Storm drain repairs" are also "drain repairs".
    const ending = wordsOf(table.label).slice(-2);
    if (ending.length === 2 && !isFunctionWord(ending[0] ?? "") && !this.namesTable(ending))
      this.addPhrase(ending, table.name, { meanings: [meaning], cost: COST.everyday });
    for (const root of table.dateColumn ? last.flatMap((word) => [word, rootOfVerb(word)]) : [])
      this.add(eventKey(root), table.name, { meanings: [meaning], cost: COST.partOfValue + 0.1 });
    for (const place of placesOf(table)) {
      this.addColumn(place);
      this.addValues(place);
    }
    for (const [phrase, meanings] of everydayWords(table, this.schema)) {
      const column = meanings.find((each) => each.kind === "column");
      const readAs = column?.operand ? column.column.label : undefined;
      this.addPhrase(phrase.split(" "), `${table.name}.${column?.column.name}`, {
        meanings,
        cost: COST.everyday,
        readAs,
      });
    }
  }

  private addColumn(place: Place): void {
    const { table, column } = place;
    const id = `${table.name}.${column.name}`;
    const target = this.schema.target(place);
    const withoutUnit = column.header.replace(/\s*[([].*$/, "");
    const names = [column.label, column.name, column.header, withoutUnit, ...column.synonyms].filter(Boolean);
    const meaning: Meaning = { kind: "column", ...place };
    if (target) {
      const role = this.roleOf(place);
      const linked: Meaning = { kind: "table", table: target.table, ...(role && { via: place }) };
      const spelledOut = (name: string) => /\b(id|key|code|no|number)$/.test(wordsOf(name).join(" "));
      this.addNames(names.filter(spelledOut), id, meaning);
      this.addNames(
        [...names.filter((name) => !spelledOut(name)), role?.join(" ") ?? ""].filter(Boolean),
        role ? id : target.table.name,
        linked,
      );
      if (/\b(manager|supervisor|boss|reports to)\b/.test(role?.join(" ") ?? ""))
        this.addNames(
          ["reports to", "reporting to", "managed by", "works for", "manager", "boss", "manage"],
          id,
          linked,
          COST.everyday,
        );
      for (const part of parts(role ?? []).filter(
        (each) => each.at(-1) === role?.at(-1) && !each.every(isFunctionWord),
      )) {
        this.addPhrase(part, id, { meanings: [linked], cost: COST.partOfName });
      }
      return;
    }
    const ownTable = (name: string) =>
      (column.role === "key" || column.role === "label") && keyOf(wordsOf(name)) === keyOf(wordsOf(table.label));
    this.addNames(
      names.filter((name) => !ownTable(name)),
      id,
      meaning,
    );
    const words = wordsOf(column.label);
    const entry = (cost: number): Entry => ({ meanings: [meaning], cost });
    for (const name of ownTable(column.label) ? [] : otherNames(column)) this.addPhrase(name, id, entry(COST.everyday));
    if (words.length > 1 && !words.some(isFunctionWord)) this.add(anyOrder(words), id, entry(COST.reordered));
    const head = words.findLast((word) => !FORM_WORDS.has(word)) ?? (words.length === 1 ? words[0] : undefined);
    const distinctive = (part: string[]) =>
      column.counts ||
      part.join() === substanceOf(column).join() ||
      ((isAmount(column) || isFlag(column)) && part.length === words.length - 1 && head?.endsWith("ed")) ||
      (isAmount(column) && words.at(-1) === "amount" && part.at(-1) === words.at(-2)) ||
      part.at(-1) === words.at(-1) ||
      (head && part.includes(head)) ||
      (part.length > 1 && part[0] === words[0]);
    for (const part of parts(words).filter(distinctive)) {
      const worth = isAmount(column) && part.join() === "value";
      const general = !worth && part.every((word) => isFunctionWord(word) || (readUnit(word) && word.length < 3));
      // "Vans" are told apart by their `van id`, rather than by their `van type`.
      const identifies = column.label === `${part.join(" ")} id`;
      const cost = COST.partOfName - (identifies ? 0.1 : 0);
      if (general || (!identifies && namesRowsFirst(place, part))) continue;
      if (this.namesTable(part)) {
        if (isAmount(column) && part.at(-1) === words.at(-1) && !column.counts)
          this.addPhrase(part, id, { meanings: [{ ...meaning, namesake: true }], cost });
      } else if (identifies && table.key.join() === column.name)
        this.addPhrase(part, table.name, { meanings: [{ kind: "table", table }], cost });
      else this.addPhrase(part, id, entry(cost));
    }
    if (/\b(reason|cause)$/.test(column.label))
      for (const phrase of ["due to", "because of", "caused by"])
        this.addPhrase(phrase.split(" "), id, entry(COST.everyday));
    for (const name of contactNames(words)) this.addPhrase(name, id, entry(COST.reordered));
    if (head && isDate(column) && words.length === 2)
      for (const form of ["date", "time"]) this.addPhrase([head, form], id, entry(COST.reordered));
    const phrasal = /^\w+ (in|out|up|off)\b/.exec(column.label)?.[0].replace(" ", "");
    const event = isDate(column)
      ? (phrasal ?? head)
      : words.indexOf(head ?? "") === 1 && /^(start|end)$/.test(words[0] ?? "") && words[0];
    if (event && (isDate(column) || column.type === "text"))
      this.add(eventKey(rootOfVerb(event)), id, entry(COST.partOfValue));
    const timed = unitOf(column)?.dimension === "time" && words.findLast((word) => word !== "time" && !readUnit(word));
    if (timed) this.add(spanKey(rootOfVerb(timed)), id, entry(COST.everyday));
    // "Directed by" for a director, and "started at" for a start station.
    const verb =
      words.length === 1 ? /^(.{4,})[eo]r$/.exec(column.label)?.[1] : words.length === 2 ? words[0] : undefined;
    if (verb && column.type === "text") this.add(rootKey(verb), id, entry(COST.partOfValue));
    const done = column.missing && !isFlag(column) && column.type !== "number" && words.find(isPast);
    if (done)
      this.addPhrase([`un${done}`], id, {
        meanings: [{ kind: "filter", table, filter: { column: fieldOf(place), op: "missing" } }],
        cost: COST.partOfValue,
        readAs: `an empty "${column.label}"`,
      });
    if (isFlag(column) && head) {
      const filter = { column: fieldOf(place), op: "=", value: flagValue(place, false) } as const;
      // A flag may be named for the state: "insured" for `insurance`.
      this.add(rootKey(head.replace(/([ae]nc[ey]|ation|ment|al)$/, "")), id, {
        ...entry(COST.partOfValue),
        readAs: `the ${column.label} being yes`,
      });
      const no: Meaning = { kind: "filter", table, filter, picks: { column: filter.column } };
      for (const [phrase, yes] of statesOf(words, words.at(-1) === "on" && !isPast(head) ? "on" : head))
        this.addPhrase(phrase, id, yes ? entry(COST.reordered) : { meanings: [no], cost: COST.everyday });
      this.addPhrase([head, "free"], id, { meanings: [no], cost: COST.everyday });
      if (/^(in|under|on|within)$/.test(words[0] ?? ""))
        this.addPhrase(["out", "of", ...words.slice(1)], id, { meanings: [no], cost: COST.exact });
      for (const prefix of ["un", "in", "non"])
        this.add(keyOf([prefix + head]), id, { meanings: [no], cost: COST.everyday });
    }
    if (isFlag(column) && words.at(-1) === "flag")
      this.add(stemKey(["flag"]), id, { ...entry(COST.partOfValue), readAs: `the ${column.label} being set` });
    if (head && (isDate(column) || isFlag(column) || words.length === 1))
      this.add(stemKey([head]), id, entry(COST.partOfValue));
  }

  private addValues(place: Place): void {
    const { table, column } = place;
    const splits = (column.values?.length ?? 0) <= MOST_VALUES_TO_SPLIT && ["category", "label"].includes(column.role);
    const shared = (part: string[]) =>
      (column.values?.length ?? 0) > 2 &&
      column.values?.every((value) => ` ${fold(value)} `.includes(` ${part.join(" ")} `));
    for (const value of column.values ?? []) {
      const words = fold(value).split(" ").filter(Boolean);
      const meanings = [this.valueOf(place, value)];
      const id = `${table.name}.${column.name}=${value}`;
      this.addPhrase(words, id, { meanings, cost: COST.exact });
      if (!splits || words.some((word) => NEGATIONS.has(word))) continue;
      const spellings = spellingsOf(value);
      for (const spelling of spellings) this.addPhrase(spelling, id, { meanings, cost: COST.reordered });
      const entry = { meanings, cost: COST.partOfValue, readAs: `the ${column.label} "${value}"` };
      if (words.length === 1) this.add(stemKey(words), id, entry);
      for (const part of [
        ...parts(words),
        ...spellings.filter(({ length }) => length > 2).map((each) => each.slice(-2)),
      ]) {
        // The "A" that ends a name is no article.
        const edges = [part[0] ?? "", part.length > 1 && part.at(-1) === "a" ? "" : (part.at(-1) ?? "")];
        if (edges.some(isFunctionWord) || !/\p{L}{3}/u.test(part.join(""))) continue;
        // "Repairs" are the table of that name, and not the state "In Repair".
        if (words.every((word) => part.includes(word) || isFunctionWord(word)) && this.speaksOfTable(part)) continue;
        // Words that every value has say nothing about any one of them.
        if (shared(part))
          this.addPhrase(part, "shared", { meanings: [{ kind: "word", tag: "value" }], cost: COST.partOfValue });
        else this.addPhrase(part, id, entry);
      }
    }
  }
}
