import { fold, wordsOf } from "../../../../../services/text/words.js";
import type { Query } from "../../../../../state/query.js";
import { fieldOf, isAmount, isDate, isFlag, namesRow, type Schema, unitOf } from "../schema.js";
import { hasWord, is, ofKind, type Span, spanOf, type Token, tagged } from "../tokens.js";
import { isPeople, namesPeople, namesTotal } from "./concepts.js";
import { type Edge, Neighbours, UNKNOWN_COST } from "./edges.js";
import { COMES_FROM, ENDS, type Tag } from "./english.js";
import { singular } from "./singular.js";
import { isPast } from "./verbs.js";

interface Setting {
  text: string;
  schema: Schema;
  previous?: Query;
}

/** One meaning of some words, with what their neighbours may mean. */
interface Use extends Setting {
  edge: Edge;
  around: Neighbours;
  typed: string;
  before: Token[];
  after: Token[];
}

const CONTACT = /^(e-?mail|(tele)?phone|mobile|fax|address|website)(e?s)?$/i;
const DETAIL = /^ (numbers?|address(es)?)\b/i;
const STATES = /\b(status|state|alarm|alert|fault|error|warning)\b/;
const SMALL_WORDS: Tag[] = ["filler", "is", "of", "in", "for", "to", "have", "and", "or", "no", "by", "those"];

const isEvent = (token: Token) => is(token, "column") && isDate(token.column);

const amountsIn = (tokens: Token[]) => ofKind(tokens, "column").filter(({ column }) => isAmount(column));

/** True where the words around a value show it to be one: "type oil", "oil jobs", "oil or gas". */
function standsAsValue({ column }: Token<"value">, { edge, around, before, after }: Use): boolean {
  const joins = (token: Token) => tagged(token, "and", "or", "comma", "versus");
  const paired = [...around.beyond(edge, "before", joins), ...around.beyond(edge, "after", joins)];
  const linked = around.beyond(edge, "before", (token) => tagged(token, "is", "not", "of"));
  return (
    after.some((token) => is(token, "table")) ||
    ofKind([...before, ...linked, ...after], "column").some((token) => token.column === column) ||
    ofKind(paired, "value").some((token) => token.column === column)
  );
}

/** True where only a number could stand: "oil above 5", "litres of oil", "the most oil", "cost and oil". */
function standsAsAmount({ column }: Token<"column">, { edge, around, before, after }: Use): boolean {
  const tests = [...after, ...around.beyond(edge, "after", (token) => tagged(token, "is"))];
  const units = [...after, ...around.beyond(edge, "before", (token) => tagged(token, "of"))];
  const joins = (token: Token) => tagged(token, "and", "comma", "versus", "per");
  const paired = [...around.beyond(edge, "before", joins), ...around.beyond(edge, "after", joins)];
  return (
    tests.some((token) => is(token, "compare") || tagged(token, "between", "missing")) ||
    hasWord(before, "no", "missing", "by", "much") ||
    ofKind(units, "unit", "number").some(({ unit }) => unit && unit.dimension === unitOf(column)?.dimension) ||
    (before.some((token) => is(token, "fn", "extreme")) && amountsIn(after).length === 0) ||
    amountsIn(paired).length > 0
  );
}

/** A kind of job may share its name with an amount, as `oil` does with `oil used`. "Litres of oil" picks no jobs. */
function isNameOfAmount(value: Token<"value">, use: Use): boolean {
  const { edge, around, typed, before, after, previous } = use;
  const amount = amountsIn(around.rivals(edge)).find(({ column }) =>
    `${fold(column.label)} `.startsWith(`${fold(typed)} `),
  );
  if (!amount || standsAsValue(value, use)) return false;
  if (standsAsAmount(amount, use)) return true;
  const others = around.elsewhere(edge);
  const moves = hasWord(others, "change", "difference", "trend", "rise", "fall");
  if (hasWord(before, "for", "from", "only", "except", "not") || (hasWord(before, "in") && !moves)) return false;
  if (amountsIn(others).length > 0) return amountsIn(others).some(({ column }) => column === amount.column);
  if (hasWord(others, "count", "rate", "common")) return false;
  if (hasWord(others, "share")) return hasWord(before, "of");
  const figured = others.some((token) => is(token, "fn", "extreme") || (is(token, "time") && token.grouping));
  if (figured || moves || hasWord(others, "much", "by", "per", "each") || hasWord(after, "of", "for")) return true;
  // "What about oil?" takes the place of the amount asked about before, unless that question picked a kind.
  const figure = previous?.measures?.some((measure) => "column" in measure && !/count|distinct/.test(measure.fn));
  return figure === true && !JSON.stringify(previous?.filters ?? []).includes(`"${fieldOf(value)}"`);
}

/** Where rows have an origin of their own, what "came from Leeds" is not told by where something else of theirs lies. */
function isOtherPlace({ table, column, start }: Token<"value">, { edge, around, text, after }: Use): boolean {
  if (!COMES_FROM.test(text.slice(0, start)) || column.label !== "location") return false;
  if (after.some((token) => is(token, "table"))) return false;
  const tables = ofKind(around.elsewhere(edge), "table").map((token) => token.table);
  return (
    !tables.includes(table) && tables.some(({ columns }) => columns.some(({ label }) => ENDS.from.includes(label)))
  );
}

/** "Sales" are money or a table's rows, and a part of "Sales Manager" only in "sales staff" or "in sales". */
function hasOwnMeaning(value: Token<"value">, use: Use): boolean {
  const rows = ofKind(use.around.rivals(use.edge), "table").some(({ plural, verbal }) => plural && !verbal);
  const loose = value.note !== undefined && !standsAsValue(value, use) && !hasWord(use.before, "in");
  return loose && (rows || namesTotal(use.typed));
}

/** "Ann's email" asks for an address, and not for her rows whose channel is email. */
function isContactDetail(value: Token<"value">, use: Use): boolean {
  const { edge, around, text, typed, before, after } = use;
  if (!CONTACT.test(typed) || standsAsValue(value, use)) return false;
  if (DETAIL.test(text.slice(value.end))) return true;
  if (hasWord(before, "count", "by", "in", "from") || amountsIn(after).length > 0) return false;
  const owners = [
    ...before,
    ...around.beyond(edge, "after", (token) => tagged(token, "of", "for")),
    ...around.beyond(edge, "before", (token) => tagged(token, "with", "have", "no", "missing")),
  ];
  return (
    hasWord(before, "their", "no", "missing") ||
    owners.some((owner) =>
      is(owner, "table")
        ? isPeople(owner.table) || owner.table !== value.table
        : is(owner, "value", "column") &&
          (namesRow(owner) || namesPeople(owner.column.label) || /\bname$/.test(owner.column.label)),
    )
  );
}

/** What goes "to Leeds" is not told by an origin, nor what "arrived early" by a shift. */
function isAgainstRole(value: Token<"value">, use: Use): boolean {
  const { edge, around, text, typed, before } = use;
  const { label } = value.column;
  if (standsAsValue(value, use)) return false;
  if (/^(early|late)$/i.test(typed) && /\b(shift|slot|session|season)\b/.test(label))
    return (
      !/\bwork\w* $/i.test(text.slice(0, value.start)) && (hasWord(before, "is", "verb", "act") || before.some(isEvent))
    );
  const goes = (token: Token) => is(token, "table") || tagged(token, "verb", "act") || isEvent(token);
  const names = (side: string[]) => wordsOf(label).some((word) => side.includes(word));
  const lead = around.beyond(edge, "before", (token) => tagged(token, "to"));
  return (
    names(ENDS.from) && !names(ENDS.to) && lead.some((token) => goes(token) || (is(token, "column") && token.plural))
  );
}

/** "Out of stock" is neither the state "In Stock" nor a yes for `stock`. */
const isDenied = (token: Token<"value" | "column">, { text, after }: Use): boolean =>
  (is(token, "value") ? token.note !== undefined : isFlag(token.column)) &&
  /\bout of $/i.test(text.slice(0, token.start)) &&
  !after.some((next) => is(next, "table"));

/** The amount in "grid voltage" or "insurance cost", which is not that of rows with a "Grid Fault", or that are `insured`. */
function amountDescribed(token: Token<"value" | "column">, { typed, after }: Use): Token | undefined {
  const [word, { label }] = [fold(typed), token.column];
  const loose = is(token, "value")
    ? STATES.test(label) && fold(String(token.values[0])).startsWith(`${word} `)
    : !token.implied &&
      (isFlag(token.column) ? wordsOf(label).some(isPast) : isDate(token.column) && label.startsWith(`${word} `));
  return loose && !wordsOf(word).some(isPast) && !hasWord(after, "rate")
    ? amountsIn(after).find(({ start, implied }) => start === token.end + 1 && !implied)
    : undefined;
}

/** A word that the data spells is not passed over as a verb, or as the "field" of "the price field", where a noun must stand. */
function standsAsNoun(word: Token, { edge, around, text, typed, before }: Use): boolean {
  const spells = (token: Token) =>
    is(token, "value")
      ? !token.note && !token.shy
      : is(token, "column") && token.column.label === singular(fold(typed));
  if (!around.rivals(edge).some(spells)) return false;
  if (tagged(word, "value"))
    return !/^values?$/i.test(typed) && !before.some((token) => is(token, "column") && !token.plural);
  if (isPast(typed) || /ing$|\s/i.test(typed)) return false;
  const lead = text.slice(0, word.start);
  if (/\b(we|i|you|they|it|who|that|to|not|never|n.t) $/i.test(lead)) return false;
  const subject = ofKind(before, "table", "column", "value").some(
    (token) => token.end + 1 === word.start && !(is(token, "table") && token.verbal),
  );
  const agrees = /s$/i.test(typed) || /s $|\b(do|does|did)\b/i.test(lead);
  return !(subject && agrees);
}

/** A column may be spelled like a small word, as `AS` and `NO` are. It is meant only where a name could stand. */
function isSmallWord({ column, start, end }: Token<"column">, { edge, around, text, typed, before, after }: Use) {
  if (typed.length > 3 || !hasWord(around.rivals(edge), ...SMALL_WORDS)) return false;
  const capitalised = /\p{Lu}/u.test(start === 0 ? typed.slice(1) : typed);
  if (capitalised && typed !== "I" && /\p{Ll}/u.test(text)) return false;
  if (ofKind(after, "value").some((value) => value.column === column)) return false;
  if (/^ (we|i|you|they|the|an?|not|have)\b/i.test(text.slice(end))) return true;
  const opened =
    /\bthe $/i.test(text.slice(0, start)) ||
    before.some((token) => is(token, "fn", "extreme") || (is(token, "time") && token.grouping)) ||
    hasWord(before, "of", "and", "comma", "with", "by", "between", "versus", "again", "show", "missing", "no", "in") ||
    (hasWord(before, "count") && hasWord(after, "rows"));
  return !opened && !after.some((token) => is(token, "compare")) && !hasWord(after, "is", "by", "per", "between");
}

/** In "what have we spent", the "have" only helps the verb, and asks for no filled cell. */
const isHelpingVerb = ({ end }: Token, { text, after }: Use): boolean =>
  /^ (we|i|you)\b/i.test(text.slice(end)) && amountsIn(after).length > 0;

/** The table in "repair cost" or "cost of repairs", where the only cost is the `unit cost` of something else. */
function strangeOwner({ table, column, total, implied }: Token<"column">, use: Use): Token | undefined {
  const { edge, around, schema, typed } = use;
  if (!isAmount(column) || column.additive || total || implied) return undefined;
  if (wordsOf(column.label).length <= wordsOf(typed).length) return undefined;
  const owners = [
    ...ofKind(use.before, "table").filter(
      ({ plural, verbal, end }) => !plural && !verbal && end + 1 === edge.tokens[0]?.start,
    ),
    ...ofKind(
      around.beyond(edge, "after", (token) => tagged(token, "of", "per")),
      "table",
    ),
  ];
  const related = owners.some((owner) => schema.toOne(owner.table, table) || schema.toOne(table, owner.table));
  return related ? undefined : owners[0];
}

/** Costs just less than a word that is unknown by itself, so that the user is asked about the whole of `span`. */
const unknown = (edge: Edge, span: Span): Edge => ({
  ...edge,
  cost: UNKNOWN_COST - 1,
  tokens: [{ kind: "unknown", ...span }],
});

/**
 * Takes away the meanings that the words around them rule out. A cost would not do: with no better meaning, the word
 * has to be asked about.
 */
export function withoutMisplaced(edges: Edge[], setting: Setting): Edge[] {
  const around = new Neighbours(edges);
  return edges.flatMap((edge): Edge[] => {
    const [token, more] = edge.tokens;
    if (!token || more || !(is(token, "value", "column") || tagged(token, "have", "verb", "value"))) return [edge];
    const typed = setting.text.slice(token.start, token.end);
    const use = { ...setting, edge, around, typed, before: around.before(edge), after: around.after(edge) };
    if (is(token, "value") && isContactDetail(token, use)) {
      const detail = DETAIL.exec(setting.text.slice(token.end))?.[0] ?? "";
      return [unknown(edge, { start: token.start, end: token.end + detail.length })];
    }
    if (tagged(token, "verb", "value")) return standsAsNoun(token, use) ? [] : [edge];
    if (is(token, "value", "column")) {
      if (isDenied(token, use)) return [unknown(edge, { start: token.start - "out of ".length, end: token.end })];
      const amount = amountDescribed(token, use);
      if (amount) return [unknown(edge, spanOf(token, amount))];
    }
    if (is(token, "value"))
      return [isNameOfAmount, hasOwnMeaning, isOtherPlace, isAgainstRole].some((test) => test(token, use))
        ? []
        : [edge];
    if (!is(token, "column"))
      return [
        isHelpingVerb(token, use) ? { ...edge, tokens: [{ kind: "word", tag: "filler", ...spanOf(token) }] } : edge,
      ];
    if (isSmallWord(token, use)) return [];
    const owner = strangeOwner(token, use);
    return [owner ? unknown(edge, spanOf(owner, token)) : edge];
  });
}
