import { LRUCache } from "lru-cache";
import pluralize from "pluralize";
import type { Catalogue, OwnTerm, Term } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { Data } from "../../../state/source.js";
import { bindQuery } from "../../query/bind/query.js";
import { checkValues } from "../../query/check-values.js";
import { wordsOf } from "../../text/words.js";

/** The form in which phrases are compared, as the rules planner compares them. */
export const phraseKey = (phrase: string): string =>
  wordsOf(phrase)
    .map((word) => (word.length < 3 ? word : pluralize.singular(word)))
    .join(" ");

export function termsIn<T extends Term>(text: string, terms: T[]): T[] {
  if (terms.length === 0) return [];
  const words = ` ${phraseKey(text)} `;
  return terms.filter(({ phrases }) => phrases.some((phrase) => words.includes(` ${phraseKey(phrase)} `)));
}

export const hasOwnTerm = ({ terms }: Catalogue, phrase: string): boolean =>
  terms.some((term) => "note" in term && term.phrases.some((own) => phraseKey(own) === phraseKey(phrase)));

/** What the phrase already stands for in the data, such as `a column of orders`. */
export async function meaningInData(phrase: string, data: Data): Promise<string | undefined> {
  const catalogue = await data.catalogue();
  const { tables, measures, terms } = catalogue;
  const key = phraseKey(phrase);
  const among = (...names: string[]) => names.some((name) => phraseKey(name) === key);
  // An own term is in the catalogue only if it has passed this test.
  if (hasOwnTerm(catalogue, phrase)) return undefined;
  for (const { name, label, synonyms, columns } of tables) {
    if (among(name, label, ...synonyms)) return `the table ${name}`;
    const column = columns.find(({ name, label, header, synonyms }) => among(name, label, header, ...synonyms));
    if (column) return `the column ${column.name} of ${name}`;
    const holder = columns.find(({ values = [] }) => values.length <= FEW_VALUES && among(...values));
    if (holder) return `a value of ${holder.name} in ${name}`;
  }
  const [match] = await data.findValues([phrase]);
  if (match) return `a value of ${match.column} in ${match.table}`;
  if (measures.some(({ name, synonyms = [] }) => among(name, ...synonyms))) return "a named measure";
  return terms.some(({ phrases }) => among(...phrases)) ? "a term of the catalogue" : undefined;
}

/** So few are also compared in the singular. `findValues` covers the rest. */
const FEW_VALUES = 60;

/** Why the term cannot be used on the data as it now is, as the end of a sentence. */
export async function obstacleTo({ phrases, table, column, filter }: Term, data: Data): Promise<string | undefined> {
  for (const phrase of phrases) {
    const meaning = await meaningInData(phrase, data);
    if (meaning) return `it is also ${meaning}`;
  }
  try {
    const query = { table, select: column ? [column] : undefined, filters: filter && [filter] };
    await checkValues(bindQuery(query, await data.catalogue()), data);
    return undefined;
  } catch (error) {
    if (error instanceof AssayError) return "it does not fit the data that is loaded now";
    throw error;
  }
}

/** Planners keep what they build by the catalogue's identity, so the same terms must give the same object. */
const extended = new WeakMap<Catalogue, LRUCache<string, Catalogue>>();
const KEPT_CATALOGUES = 16;

/** The shared catalogue is never changed, so no other user sees the terms. */
function extend(catalogue: Catalogue, terms: OwnTerm[]): Catalogue {
  const kept = extended.get(catalogue) ?? new LRUCache({ max: KEPT_CATALOGUES });
  extended.set(catalogue, kept);
  const key = JSON.stringify(terms);
  const known = kept.get(key);
  if (known) return known;
  const tables = catalogue.tables.map((table) => {
    const own = terms.filter((term) => term.table === table.name && !term.filter);
    if (own.length === 0) return table;
    const wordsFor = (column?: string) => own.flatMap((term) => (term.column === column ? term.phrases : []));
    const columns = table.columns.map((column) => ({
      ...column,
      synonyms: [...column.synonyms, ...wordsFor(column.name)],
    }));
    return { ...table, columns, synonyms: [...table.synonyms, ...wordsFor()] };
  });
  const made = { ...catalogue, version: catalogue.version + key, tables, terms: [...terms, ...catalogue.terms] };
  kept.set(key, made);
  return made;
}

/** `data` must hold its methods as its own properties, as that of one user does. */
export const withOwnTerms = (data: Data, terms: OwnTerm[] = []): Data =>
  terms.length === 0 ? data : { ...data, catalogue: async () => extend(await data.catalogue(), terms) };
