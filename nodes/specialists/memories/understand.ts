import { bindQuery } from "../../../services/query/bind/query.js";
import { tablesOf } from "../../../services/query/bound.js";
import { describeConditions } from "../../../services/query/words/conditions.js";
import { rowsOf } from "../../../services/query/words/values.js";
import { meaningInData, phraseKey } from "../../../services/sources/catalogue/own-terms.js";
import { byCentrality } from "../../../services/sources/catalogue/suggest.js";
import { fold, listOf } from "../../../services/text/words.js";
import type { Catalogue, TableInfo, Term } from "../../../state/catalogue.js";
import { AssayError, Unsettled } from "../../../state/errors.js";
import type { Filter } from "../../../state/query.js";
import type { ReadingContext } from "../../../state/reading.js";
import type { Data } from "../../../state/source.js";
import { parse } from "../../supervisor/rules/tables/parse.js";
import { isFunctionWord } from "../../supervisor/rules/tables/words/english.js";
import { lexiconOf } from "../../supervisor/rules/tables/words/lexicon.js";
import { unquoted } from "./request.js";

type Context = Omit<ReadingContext, "data"> & { data: Data };

interface Sense {
  term: Omit<Term, "phrases">;
  /** Words that follow "means". */
  meaning: string;
  /** What the user could say to get this sense alone. */
  wording: string;
}

const MOST = { options: 6, tables: 40, columns: 40 };
const JOINTS = ["", "with", "in"];
const ANYTHING = /^(?:(?:anything|everything|any|those|ones)(?: that (?:is|are)| which (?:is|are))? )/i;
/** With no unit and no column, it could be about any amount. */
const BARE_BOUND =
  /^(?:over|under|above|below|(?:more|less|fewer|greater) than|at (?:least|most)|between|and|[\d\s,.<>=-])+$/i;
const LATER_MS = 400 * 86_400_000;

const namesOf = ({ name, label, synonyms }: TableInfo) => [name, label, ...synonyms].map(phraseKey);

/** The tables and columns that the words name outright. */
function namesakes(words: string, { tables }: Catalogue): Sense[] {
  const key = phraseKey(words.replace(/^(?:the |an? )?(?:(?:column|field|table) )?| (?:column|field|table)$/gi, ""));
  return tables.flatMap((table): Sense[] => {
    const rows = rowsOf(table);
    if (namesOf(table).includes(key)) return [{ term: { table: table.name }, meaning: rows, wording: rows }];
    return table.columns.flatMap(({ name, label, header, synonyms }) => {
      const wording = `${label} of ${rows}`;
      const own = [name, label, header, ...synonyms];
      const names = [...own, ...own.flatMap((each) => [`${each} of ${rows}`, `${table.label} ${each}`])];
      if (!names.some((each) => phraseKey(each) === key)) return [];
      return { term: { table: table.name, column: name }, meaning: `the ${wording}`, wording };
    });
  });
}

/** The rows that "List WORDS" picks out, read by the grammar that will later use the term. */
async function condition(wording: string, context: Context, table?: TableInfo): Promise<Sense | undefined> {
  const read = (now: Date) => parse(`List ${wording}`, lexiconOf(context.catalogue), { ...context, now });
  const outcome = await read(context.now);
  if (outcome.kind !== "query") return undefined;
  const { table: name, filters = [], select, ...more } = outcome.query;
  const [first, second] = filters;
  const isPlain = Object.values(more).every((part) => part === undefined || (Array.isArray(part) && !part.length));
  if (!first || !isPlain || (table && name !== table.name)) return undefined;
  const later = await read(new Date(context.now.getTime() + LATER_MS));
  if (later.kind !== "query" || JSON.stringify(later.query.filters) !== JSON.stringify(filters))
    throw new AssayError("declined", "I can't keep a meaning that moves with today's date. Give fixed dates instead.");
  const filter: Filter = second ? { all: filters } : first;
  const bound = bindQuery({ table: name, filters }, context.catalogue);
  const meaning = rowsOf(bound.table) + describeConditions(bound.conditions);
  return { term: { table: name, filter }, meaning, wording };
}

async function onTable(table: TableInfo, words: string, context: Context): Promise<Sense | undefined> {
  for (const joint of /^\p{Lu}/u.test(words) ? JOINTS.toReversed() : JOINTS) {
    const sense = await condition([rowsOf(table), joint, words].filter(Boolean).join(" "), context, table);
    if (sense) return sense;
  }
  return undefined;
}

async function sensesOf(words: string, named: TableInfo[], context: Context): Promise<Sense[]> {
  const { tables } = context.catalogue;
  const plain = namesakes(words, context.catalogue);
  if (plain.length > 0) return plain;
  const opening = ` ${phraseKey(words)} `;
  const saysRows = tables.some((table) => namesOf(table).some((name) => opening.includes(` ${name} `)));
  const whole = saysRows && named.length === 0 && (await condition(words, context));
  if (whole) return [whole];

  const candidates = byCentrality(named.length > 0 ? named : tables).slice(0, MOST.tables);
  const senses: Sense[] = [];
  for (const table of BARE_BOUND.test(words) ? [] : candidates) {
    const sense = (await onTable(table, words, context)) ?? (saysRows && (await condition(words, context, table)));
    if (sense) senses.push(sense);
  }
  // A condition on a table's own columns also serves the tables that link to it.
  const own = senses.filter(({ term }) => isOwn(term, context.catalogue));
  const main = own.filter(({ term }) => tables.some(({ name, main }) => main && name === term.table));
  const likeliest = [main, own, senses].find(({ length }) => length > 0);
  if (likeliest) return likeliest;

  // The words fit several columns, or none.
  const places = candidates.flatMap((table) => table.columns.map((column) => ({ table, column })));
  for (const { table, column } of places.filter(({ column }) => !/key|flag/.test(column.role)).slice(0, MOST.columns)) {
    const sense = await condition(`${rowsOf(table)} with ${column.label} ${words}`, context, table);
    const filter = sense?.term.filter;
    const field = filter && "column" in filter && filter.column;
    if (sense && (field === column.name || field === `${table.name}.${column.name}`)) senses.push(sense);
  }
  return senses;
}

function isOwn({ table, filter }: Sense["term"], catalogue: Catalogue): boolean {
  return tablesOf(bindQuery({ table, filters: filter && [filter] }, catalogue)).length === 1;
}

/** The wordings that the user is asked to choose from, if `meaning` has several senses. */
export async function optionsFor(phrase: string, meaning: string, context: Context): Promise<string[]> {
  return (await read(phrase, meaning, context)).senses.map(({ wording }) => wording);
}

async function read(phrase: string, meaning: string, context: Context) {
  // "Large orders" is about orders, and names them.
  const ending = ` ${phraseKey(phrase)}`;
  const named = context.catalogue.tables.filter((table) => namesOf(table).some((name) => ending.endsWith(` ${name}`)));
  const senses = await sensesOf(unquoted(meaning).replace(ANYTHING, ""), named, context);
  return { senses, noun: named.length > 0 };
}

/** Checks a definition against the user's data. It throws a question back unless there is exactly one sense. */
export async function understand(phrase: string, meaning: string, context: Context) {
  const words = fold(phrase).split(" ");
  if (!/\p{L}/u.test(phrase) || words.every(isFunctionWord))
    throw new AssayError("declined", `"${phrase}" already has a meaning in questions. Choose another word.`);
  const taken = await meaningInData(phrase, context.data);
  if (taken)
    throw new AssayError("declined", `"${phrase}" is already ${taken}, so I kept nothing. Choose another word.`);

  const { senses, noun } = await read(phrase, meaning, context);
  const [only, rival] = senses;
  if (only && !rival) {
    const term: Term = { phrases: [phrase], ...only.term, ...(noun && only.term.filter && { noun }) };
    return { term, meaning: only.meaning };
  }
  const options = senses.slice(0, MOST.options).map(({ wording }) => wording);
  const quoted = options.map((option) => `"${option}"`);
  const message = only
    ? `Which do you mean by "${phrase}": ${listOf(quoted, "disjunction")}?`
    : `I can't tie "${meaning}" to your data, so I kept nothing. Which column is it about? Give a column, or a condition that names one.`;
  throw new Unsettled(message, { words: meaning, options, lead: "as" });
}
