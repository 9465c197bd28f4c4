import { stemmer } from "stemmer";
import type { Catalogue } from "../../../state/catalogue.js";
import { fold } from "../../text/words.js";

const stemmed = (text: string) => ` ${fold(text).replace(/\S+/g, (word) => stemmer(word))} `;

/** Whether the words hold the name of one of the user's tables or, with "anything", of a column, measure or value. */
export function namesData(words: string, catalogue: Catalogue, depth: "tables" | "anything"): boolean {
  const { tables, measures, terms } = catalogue;
  const [stems, folded] = [stemmed(words), ` ${fold(words)} `];
  // "News" has the stem of "new", which is a common status, so values are compared as they are spelled.
  const isNamed = (name: string) => stems.includes(stemmed(name));
  const isHeld = (value: string) => fold(value).length > 1 && folded.includes(` ${fold(value)} `);
  if (tables.some(({ name, label, synonyms }) => [name, label, ...synonyms].some(isNamed))) return true;
  if (depth === "tables") return false;
  const columns = tables.flatMap((table) => table.columns);
  const names = [
    ...columns.flatMap(({ label, synonyms }) => [label, ...synonyms]),
    ...measures.flatMap(({ name, synonyms = [] }) => [name, ...synonyms]),
    ...terms.flatMap(({ phrases }) => phrases),
  ];
  if (names.some(isNamed)) return true;
  // "Hannover" names the "Hannover Sorting Plant", and "news" a table of "news items".
  const whole = fold(words).replace(/^the /, "");
  const holds = (text: string) => ` ${fold(text)} `.includes(` ${whole} `);
  return (
    [...tables, ...columns].some(({ label }) => holds(label)) ||
    columns.some(({ values = [] }) => values.some((value) => isHeld(value) || holds(value)))
  );
}
