import { stemmer } from "stemmer";
import { fold, wordsOf } from "../../../../services/text/words.js";
import type { Catalogue } from "../../../../state/catalogue.js";

const stems = (text: string) => ` ${wordsOf(fold(text)).map(stemmer).join(" ")} `;

/** Whether the words are in the name of a table or a column. */
export function isDataWord(words: string, { tables }: Catalogue): boolean {
  const names = tables.flatMap(({ name, label, synonyms, columns }) => [
    ...[name, label, ...synonyms],
    ...columns.map((column) => column.label),
  ]);
  return names.some((name) => stems(name).includes(stems(words)));
}

export const vocabulary = (words: string) => new Set(words.split(/\s+/));
