import { distance } from "fastest-levenshtein";
import { plural } from "../../../../services/sources/catalogue/lexicon.js";
import { fold, listOf } from "../../../../services/text/words.js";
import type { TableInfo } from "../../../../state/catalogue.js";
import type { ReadingContext } from "../../../../state/reading.js";
import type { Outcome } from "./parse.js";
import { isAmount, isDate, isSampled, placeIn } from "./schema.js";
import { is, ofKind, type Place, type Span, spanOf, type Token, tableOf, tagged } from "./tokens.js";
import { ENGLISH, GLUE } from "./words/english.js";
import { explainKnown } from "./words/known.js";
import type { Lexicon } from "./words/lexicon.js";
import { nearWords } from "./words/spelling.js";
import { isPast } from "./words/verbs.js";

/** What stands in the way, and other words that might take its place. */
export interface Obstacle {
  span: Span;
  message: string;
  rewordings: string[];
}

const MOST_NAMED = 8;
const some = (names: string[]) =>
  listOf([...names.slice(0, MOST_NAMED), ...(names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [])]);

/** The table that the words are most plainly about: that of their amount, or else one that they name. */
export function topicOf(tokens: Token[]): TableInfo | undefined {
  const amounts = ofKind(tokens, "column").filter(({ column, implied }) => isAmount(column) && !implied);
  return [...amounts, ...ofKind(tokens, "table"), ...tokens].map(tableOf).find(Boolean);
}

/** One changed letter makes another short word ("lost", "last"), and so does a changed ending ("denial", "denied"). */
function mayBeSlip(typed: string, word: string): boolean {
  const letters = (text: string) => [...text].sort().join("");
  if (letters(typed) === letters(word)) return true;
  if (distance(typed, word) > 1) return typed.length > 6 && typed.at(-1) === word.at(-1);
  return typed.length > (typed.length === word.length ? 5 : 3);
}

/** The column that an unknown word would be a value of: the one named beside it. */
function columnBeside(tokens: Token[], first: Token, last: Token, words: string): Place | undefined {
  const capitalised = /^\p{Lu}/u.test(words);
  if (!capitalised && is(tokens[tokens.indexOf(first) - 2], "fn", "extreme")) return undefined;
  if (!capitalised && tagged(tokens[tokens.indexOf(first) - 2], "which")) return undefined;
  if (!capitalised && isPast(words)) return undefined;
  const before = tokens.slice(0, tokens.indexOf(first)).findLast((token) => !tagged(token, "is"));
  for (const token of [before, tokens[tokens.indexOf(last) + 1]]) {
    if (is(token, "column") && token.column.type === "text" && token.column.role !== "flag") return token;
    const label =
      capitalised && is(token, "table") && !token.plural && placeIn(token.table, token.table.labelColumns[0]);
    if (label) return label;
  }
  return undefined;
}

async function unknownWords(
  text: string,
  tokens: Token[],
  lexicon: Lexicon,
  { data, catalogue }: ReadingContext,
): Promise<Obstacle> {
  const start = tokens.findIndex((token) => is(token, "unknown"));
  const partial = (token: Token) => is(token, "unknown") || (is(token, "value") && token.note !== undefined);
  const length = tokens.slice(start).findIndex((token) => !partial(token));
  const run = tokens.slice(start, length < 0 ? undefined : start + length);
  const span = spanOf(...run);
  const words = text.slice(span.start, span.end);
  const [first, last] = [run[0], run.at(-1)];
  const place = first && last && columnBeside(tokens, first, last, words);
  const near = await data.nearestValues(words, place && { table: place.table.name, column: place.column.name });
  const values = [...new Set(near.map(({ value }) => value))];
  const holders = near.filter(({ value }) => value.toLowerCase() === words.toLowerCase()).slice(0, 3);
  if (holders.length > 0 && !place) {
    const names = holders.map(({ table, column }) => `${column} of ${table}`.replaceAll("_", " "));
    // In "the email of Ann" and "Ann's email", the word is what is asked for, and no condition.
    const isAskedFor = /\b(the|'s|’s) $/i.test(text.slice(0, span.start)) || is(tokens[start - 1], "value");
    const rewordings = isAskedFor ? [] : holders.map(({ column, value }) => `${column.replaceAll("_", " ")} ${value}`);
    return { span, message: `The data has "${words}" only as ${some(names)}. Please name the column.`, rewordings };
  }
  const spellings = nearWords(words.toLowerCase(), lexicon)
    .filter((word) => word[0] === words[0]?.toLowerCase() && ENGLISH.get(word)?.[0]?.kind !== "word")
    .filter((word) => mayBeSlip(words.toLowerCase(), word))
    .slice(0, 3);
  if (place) {
    const known = values.length > 0 ? values : (place.column.values ?? []);
    const hint = known.length > 0 ? ` The ${values.length > 0 ? "nearest are" : "data has"} ${some(known)}.` : "";
    const name = place.table.labelColumns.includes(place.column.name) ? place.table.label : place.column.label;
    // In "Hall C" and "East Hall", the word that names the column is a part of the name.
    const lead = tokens[start - 1];
    const kind =
      is(lead, "column") && known.some((value) => fold(value).startsWith(fold(text.slice(lead.start, lead.end))));
    const tail = tokens[start + run.length];
    const closes =
      is(tail, "column") && known.some((value) => fold(value).endsWith(fold(text.slice(tail.start, tail.end))));
    const whole = kind ? spanOf(lead, span) : closes ? spanOf(span, tail) : span;
    const message = `I found no ${name} "${text.slice(whole.start, whole.end)}" in the data.${hint}`;
    return { span: whole, message, rewordings: [...known, ...spellings] };
  }
  const explained = explainKnown(words, lexicon);
  if (explained) return { span, ...explained };
  const table = topicOf(tokens) ?? (catalogue.tables.length === 1 ? catalogue.tables[0] : undefined);
  const before = tokens.slice(0, start).findLast((token) => !tagged(token, ...GLUE));
  const columns = table?.columns ?? [];
  const fitting = is(before, "fn", "extreme")
    ? columns.filter(isAmount)
    : (tagged(tokens[start - 1], "by", "per", "each") || /\b(which|what) $/i.test(text.slice(0, span.start))) &&
        !is(tokens[start + run.length], "table", "column", "extreme")
      ? columns.filter(({ role }) => role === "category")
      : [];
  const isVerb = isPast(words) || (tagged(tokens[start - 2], "which") && !/^\p{Lu}/u.test(words));
  const hasVerb = words.split(" ").slice(1).some(isPast);
  const holds = table
    ? `The ${table.label.replace(/ row$/, "")} data has ${some(columns.map(({ label }) => label))}.`
    : `The tables are ${some(catalogue.tables.map(({ name }) => name))}.`;
  const hint =
    values.length > 0
      ? `The nearest values are ${some(values)}.`
      : catalogue.tables.length > 0
        ? holds
        : "No tables are loaded.";
  return {
    span,
    message: `I don't know "${words}": no column or value has that name. ${hint}`,
    // A name in the place of a verb would parse, and be no English.
    rewordings: [...(isVerb ? [] : values), ...spellings, ...(hasVerb ? [] : fitting.map(({ label }) => label))],
  };
}

/** Words that can mean only this. */
function spelledOut(token: Token, several: boolean): string[] {
  if (is(token, "table") && isSampled(token.table)) return [`${token.table.name.replaceAll("_", " ")} readings`];
  if (is(token, "table")) return [token.via?.column.label ?? plural(token.table.label, token.plural ? 2 : 1)];
  if (is(token, "measure") && token.measure.fn === "named") return [token.measure.name];
  if (!is(token, "column", "value")) return [];
  const { table, column } = token;
  const owner = isSampled(table) ? table.name.replaceAll("_", " ") : table.label;
  const name =
    several && !column.label.startsWith(owner)
      ? `${owner} ${column.label}`.replace(/\b(\w+) \1\b/, "$1")
      : column.label;
  return [is(token, "value") ? `${name} ${token.values[0]}` : name];
}

function tie(text: string, tokens: Token[], rivals: Token[][]): Obstacle {
  const identity = (token: Token) => [token.kind, token.start, token.end, ...spelledOut(token, true)].join();
  const disputed = tokens.find((token) =>
    rivals.some((rival) => !rival.some((other) => identity(other) === identity(token))),
  );
  const span = disputed ? spanOf(disputed) : { start: 0, end: text.length };
  const meanings = [tokens, ...rivals]
    .flatMap((each) => ofKind(each, "table", "column", "value", "measure"))
    .filter(({ start, end }) => start === span.start && end === span.end);
  const several = new Set(meanings.map(({ table }) => table)).size > 1;
  const extreme = ofKind(tokens, "extreme").find(({ start }) => start === span.start);
  const gaps = tokens.some((token) => tagged(token, "gaps") && token.start === span.start);
  const dated = meanings.every((token) => is(token, "column") && isDate(token.column));
  const [least, most] = dated ? ["earliest ", "latest "] : ["lowest ", "highest "];
  const lead = extreme ? (extreme.direction === "desc" ? most : least) : gaps ? "gaps in the " : "";
  // The "last" of "the last reading" is settled by naming whose reading.
  const byTable = dated && meanings.every(({ table }) => isSampled(table));
  const spellings = meanings.flatMap((token) =>
    byTable && extreme
      ? `${text.slice(span.start, span.end)} ${token.table.name.replaceAll("_", " ")}`
      : spelledOut(token, several).map((words) => lead + words),
  );
  const rewordings = [...new Set(spellings)];
  const options = rewordings.length > 1 ? `: ${listOf(rewordings.slice(0, MOST_NAMED), "disjunction")}` : "";
  const typed = text.slice(span.start, span.end);
  const message = `"${typed}" can mean more than one thing here${options}. Which do you mean?`;
  const next = tokens.find(({ start }) => start >= span.end);
  const following = next ? text.slice(next.start, next.end) : "";
  if (extreme && !byTable && is(next, "table"))
    return {
      span: spanOf(span, next),
      message,
      rewordings: rewordings.map((words) => `${following} with the ${words}`),
    };
  if (isPast(typed) && is(next, "compare"))
    return { span, message, rewordings: rewordings.map((words) => `had ${words}`) };
  // A column's name cannot stand where "longer" did, nor where "last" did in "last seen".
  const isAdverb = extreme && !byTable && (following === "to" || isPast(following) || is(next, "value", "fn"));
  const compares = ofKind(tokens, "compare").some(({ start }) => start === span.start);
  return { span, message, rewordings: isAdverb || compares ? [] : rewordings };
}

export async function obstacleIn(
  text: string,
  outcome: Exclude<Outcome, { kind: "query" }>,
  lexicon: Lexicon,
  context: ReadingContext,
): Promise<Obstacle> {
  if (outcome.kind === "unknown") return unknownWords(text, outcome.tokens, lexicon, context);
  if (outcome.kind === "tie") return tie(text, outcome.tokens, outcome.rivals);
  const { span, message, rewordings } = outcome.problem;
  const { start, end } = span.end > span.start ? span : { start: 0, end: text.length };
  return { span: { start, end }, message: message.replace("{}", () => `"${text.slice(start, end)}"`), rewordings };
}
