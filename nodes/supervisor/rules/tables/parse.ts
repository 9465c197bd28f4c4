import { bindQuery } from "../../../../services/query/bind/query.js";
import { plural } from "../../../../services/sources/catalogue/lexicon.js";
import { wordsOf } from "../../../../services/text/words.js";
import type { TableInfo } from "../../../../state/catalogue.js";
import { AssayError } from "../../../../state/errors.js";
import type { Query } from "../../../../state/query.js";
import type { ReadingContext } from "../../../../state/reading.js";
import type { Scope } from "./grammar/cursor.js";
import { buildQuery } from "./query/build.js";
import { Unanswerable } from "./query/draft.js";
import { whenWasThat } from "./query/follow-up.js";
import { askedElsewhere } from "./query/other-readings.js";
import { asksAboutIt, isFragment, pointsBack } from "./query/points-back.js";
import { isAmount, isDate, isFlag, namesRow, placesOf, type Schema, unitOf } from "./schema.js";
import { hasWord, is, ofKind, type Token, tableOf, tagged, Unclear } from "./tokens.js";
import { WEAK } from "./words/english.js";
import type { Lexicon } from "./words/lexicon.js";
import { piecesOf } from "./words/pieces.js";
import { withPolarity } from "./words/polarity.js";
import { type Reading, readingsOf } from "./words/readings.js";
import { scan } from "./words/scan.js";
import { rootOfVerb, verbRoots } from "./words/verbs.js";

/** A reading that costs this much more than the likeliest is too far-fetched to stand in for it. */
const REACH = 1.25;
/** Readings this close are equally likely. */
const TIE = 0.05;
const MOST_WORDS = 60;

export interface Parsed {
  tokens: Token[];
  query: Query;
  notes: string[];
}

export type Outcome =
  | ({ kind: "query" } & Parsed)
  | { kind: "tie"; tokens: Token[]; rivals: Token[][] }
  | { kind: "unknown"; tokens: Token[] }
  | { kind: "unclear"; tokens: Token[]; problem: Unclear };

const onlyGroups = (noun: Token, tokens: Token[]): boolean =>
  tagged(tokens[tokens.indexOf(noun) - 1], "by", "per", "each");

const referrersOf = (table: TableInfo, schema: Schema): TableInfo[] =>
  schema.referrers(table).filter((each) => each !== table);

/** The table that the words are about. An amount that only a unit names is the main table's, or its only holder's. */
function homeOf(tokens: Token[], schema: Schema): TableInfo | undefined {
  const nouns = ofKind(tokens, "table", "column", "measure", "filter", "value");
  const named = nouns.find((noun) => !is(noun, "value")) ?? nouns[0];
  const main = schema.catalogue.tables.find(
    (table) => table.main && nouns.every((noun) => schema.toOne(table, noun.table)),
  );
  // In "juniors by depot" and "records per depot", the depots only group the rows.
  const [lead, ...rest] = nouns.filter((noun) => noun !== named);
  if (is(named, "table") && !named.via && onlyGroups(named, tokens) && rest.length === 0) {
    if (is(lead, "value") && schema.toOne(lead.table, named.table)) return lead.table;
    const [rows, rival] = referrersOf(named.table, schema);
    if (!lead && rows && hasWord(tokens, "rows")) return rival ? main : rows;
  }
  const unit = ofKind(tokens, "unit").find((token) => !is(tokens[tokens.indexOf(token) - 1], "number"));
  const moved = hasWord(tokens, "verb", "act", "from", "to") || ofKind(tokens, "period", "time").length > 0;
  const isLinked = main && schema.catalogue.tables.every((table) => schema.route(main, table));
  const holders = schema.catalogue.tables.filter((table) =>
    placesOf(table).some(({ column }) => unit && unitOf(column)?.dimension === unit.unit.dimension),
  );
  const counted = main && holders.includes(main);
  if (!named && !main && holders.length === 1) return holders[0];
  if (named ? counted && moved : isLinked && (counted || !unit)) return main;
  return is(named, "table") && named.via ? named.via.table : tableOf(named);
}

/** After a list, "then" goes on from its rows, unless the step picks other rows of the same table. */
function continues(tokens: Token[], { previous, chained }: ReadingContext, schema: Schema): boolean {
  const [earlier, home] = [previous && schema.table(previous.table), homeOf(tokens, schema)];
  if (!chained || !earlier || !home || previous?.measures || !schema.route(earlier, home)) return false;
  return home !== earlier || ofKind(tokens, "value", "filter", "period", "number").length === 0;
}

/** "How many oaks" is not about the one row that lists the oak, where other tables refer to it. */
function refuseCountOfOne(tokens: Token[], { table, measures = [] }: Query, { schema, previous }: Scope): void {
  const nouns = ofKind(tokens, "table", "column", "measure", "filter", "value");
  const [name, other] = nouns.filter((noun) => !onlyGroups(noun, tokens));
  const root = schema.table(table);
  if (!root || !is(name, "value") || other || previous || measures[0]?.fn !== "count") return;
  const isOne = namesRow(name) && name.column.distinct === name.table.rowCount && name.values.length === 1;
  if (!isOne || name.note || name.table.main || (root !== name.table && schema.toOne(root, name.table))) return;
  const rewordings = referrersOf(name.table, schema).map(({ label }) => `${name.values[0]} ${plural(label)}`);
  if (rewordings.length > 0)
    throw new Unanswerable(name, `{} names one ${name.table.label}. What should I count for it?`, rewordings);
}

function interpret(reading: Reading, text: string, { schema }: Lexicon, context: ReadingContext): Parsed | Unclear {
  const tokens = whenWasThat(reading.tokens, context.previous, schema);
  const whole = { start: 0, end: text.length };
  const back = tokens !== reading.tokens || pointsBack(tokens, text);
  const moved = back && context.previous ? askedElsewhere(context.previous, tokens, schema) : undefined;
  const previous = moved ?? context.previous;
  const earlier = previous && schema.table(previous.table);
  const follows = earlier && (back || isFragment(tokens) || continues(tokens, context, schema));
  const pronoun = tokens.find(
    (token, index) =>
      tagged(token, "those", "their") || (tagged(token, "that") && tagged(tokens[index - 1], "split", "sort")),
  );
  const idle = pronoun && /^(it|this)$/i.test(text.slice(pronoun.start, pronoun.end)) && !asksAboutIt(tokens);
  if (back && !earlier && pronoun && !idle)
    return new Unclear(pronoun, "There is no earlier question for {} to refer to.");
  const [only, second] = schema.catalogue.tables;
  const home = follows ? earlier : (homeOf(tokens, schema) ?? (second ? earlier : only));
  const asks = tokens.some(
    (token) =>
      !is(token, "word") ||
      tagged(token, "rows", "count", "trend") ||
      (follows && tagged(token, "those", "ones", "ascending", "descending", "share")),
  );
  if (!asks && follows && hasWord(tokens, "difference"))
    return new Unclear(whole, 'Please name both sides, as in "the difference between May and June".');
  // A letter alone is a slip, or a reply to something else.
  if (!asks || (/^\W*[a-z]\W*$/i.test(text) && hasWord(tokens, "count")))
    return new Unclear(whole, "I found nothing in {} to look up.");
  if (!home)
    return new Unclear(
      tokens.find((token) => tagged(token, "rows")) ?? whole,
      "Which table is {} about?",
      schema.catalogue.tables.map(({ name }) => name.replaceAll("_", " ")),
    );
  const scope: Scope = {
    text,
    schema,
    home,
    previous: follows ? previous : undefined,
    notes: tokens.flatMap(({ note }) => note ?? []),
  };
  try {
    const query = buildQuery(withPolarity(tokens, text), scope);
    // A reading that the compiler refuses is no reading.
    bindQuery(query, schema.catalogue);
    refuseCountOfOne(tokens, query, scope);
    return { tokens, query, notes: [...new Set(scope.notes)] };
  } catch (problem) {
    if (problem instanceof AssayError)
      return new Unclear(
        whole,
        problem.code === "unclear" ? problem.message : "I understand the words of {}, but not how they fit together.",
      );
    if (problem instanceof Unclear) return problem;
    throw problem;
  }
}

/** True when a reading takes for a mere verb what the likeliest took for a condition, or for the rows asked about. */
function passesOver(reading: Reading, best: Reading): boolean {
  const conditions = best.tokens.filter(
    (token, index) =>
      (!token.note && (is(token, "value", "filter") || (is(token, "column") && isFlag(token.column)))) ||
      (is(token, "table") && tagged(best.tokens[index - 1], "which")),
  );
  return conditions.some(({ start }) =>
    reading.tokens.some((token) => token.start === start && tagged(token, ...WEAK)),
  );
}

/** True when a reading takes "the heaviest parcel" for the amount of an unnamed table, although parcels have their own. */
function borrowsAmount(reading: Reading, best: Reading): boolean {
  const named = ofKind(best.tokens, "table").map(({ table }) => table);
  const own = ofKind(best.tokens, "column").filter(
    ({ implied, column, table }) => implied && isAmount(column) && named.includes(table),
  );
  return ofKind(reading.tokens, "column").some(
    ({ implied, start, table }) => implied && !named.includes(table) && own.some((token) => token.start === start),
  );
}

/** "Last ordered" goes by the date of the orders. Counts the dates that a reading takes from tables not spoken of. */
function strayDates({ tokens }: Parsed, text: string): number {
  const roots = wordsOf(text).flatMap((word) => verbRoots([word]).flat());
  return ofKind(tokens, "column").filter(
    ({ implied, column, table }) => implied && isDate(column) && !roots.includes(rootOfVerb(table.label)),
  ).length;
}

/** Tries the likeliest meanings of the words in turn, and takes the first in which every word has a place. */
export async function parse(text: string, lexicon: Lexicon, context: ReadingContext): Promise<Outcome> {
  const pieces = piecesOf(text);
  const whole = { start: 0, end: text.length };
  if (pieces.length > MOST_WORDS)
    return {
      kind: "unclear",
      tokens: [],
      problem: new Unclear(whole, `Without a model I read questions of up to ${MOST_WORDS} words.`),
    };
  const edges = await scan(text, pieces, lexicon, context);
  const { schema } = lexicon;
  let readings = readingsOf(edges, schema, text);
  const topic = context.previous && schema.table(context.previous.table);
  const likeliest = readings[0]?.tokens;
  if (
    topic &&
    likeliest &&
    (pointsBack(likeliest, text) || isFragment(likeliest) || continues(likeliest, context, schema))
  )
    readings = readingsOf(edges, schema, text, topic);
  const [best = { tokens: [], cost: 0 }] = readings;
  if (ofKind(best.tokens, "unknown").length > 0) return { kind: "unknown", tokens: best.tokens };
  const found: (Parsed & { cost: number })[] = [];
  let problem: Unclear | undefined;
  for (const reading of readings) {
    if (reading.cost > (found[0] ? found[0].cost + TIE : best.cost + REACH)) break;
    if (passesOver(reading, best) || borrowsAmount(reading, best)) continue;
    const result = interpret(reading, text, lexicon, context);
    if (result instanceof Unanswerable && reading === best)
      return { kind: "unclear", tokens: best.tokens, problem: result };
    if (result instanceof Unclear) problem ??= result;
    else if (!found.some(({ query }) => JSON.stringify(query) === JSON.stringify(result.query)))
      found.push({ ...result, cost: reading.cost });
  }
  const least = Math.min(...found.map((each) => strayDates(each, text)));
  const [first, ...rivals] = found.filter((each) => strayDates(each, text) === least);
  if (!first) return { kind: "unclear", tokens: best.tokens, problem: problem ?? new Unclear(whole) };
  return rivals.length > 0
    ? { kind: "tie", tokens: first.tokens, rivals: rivals.map(({ tokens }) => tokens) }
    : { kind: "query", ...first };
}
