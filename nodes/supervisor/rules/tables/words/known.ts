import { listOf, wordsOf } from "../../../../../services/text/words.js";
import { placesOf } from "../schema.js";
import type { Lexicon } from "./lexicon.js";
import { keyOf } from "./phrase-index.js";

const MOST_NAMED = 4;

/** Why words that the data does have found no place in a question. Nothing, for words that it lacks. */
export function explainKnown(words: string, lexicon: Lexicon): { message: string; rewordings: string[] } | undefined {
  const verbal = lexicon.findByStem(wordsOf(words)).filter(({ meanings: [first] }) => first?.kind === "table");
  const meanings = [...lexicon.find(wordsOf(words)), ...verbal].flatMap(({ meanings: [first] }) => first ?? []);
  const table = meanings.find((meaning) => meaning.kind === "table")?.table;
  if (table) {
    const message = `"${words}" names the table ${table.name}, but I could not tell how the words before it apply to its rows.`;
    return { message, rewordings: [] };
  }
  const value = meanings.find((meaning) => meaning.kind === "value");
  if (value) {
    const { column, values } = value;
    const message = `No column is named "${words}". It matches only the ${column.label} "${values[0]}", which does not fit here.`;
    return { message, rewordings: [] };
  }
  const key = ` ${keyOf(wordsOf(words))} `;
  const labels = lexicon.schema.catalogue.tables
    .flatMap(placesOf)
    .map(({ column }) => column.label)
    .filter((label) => ` ${keyOf(wordsOf(label))} `.includes(key));
  const names = [...new Set(labels)].slice(0, MOST_NAMED);
  if (names.length === 0) return undefined;
  if (names.some((name) => ` ${keyOf(wordsOf(name))} ` === key))
    return {
      message: `"${words}" names a column, but I could not tell how it fits into the question.`,
      rewordings: [],
    };
  return {
    message: `No column is named just "${words}". The data has ${listOf(names)}.`,
    rewordings: names,
  };
}
