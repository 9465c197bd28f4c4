import { wordsOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { isAmount, isDate, isFlag, isLevel, isSampled, namesRow, placesOf, type Schema } from "../schema.js";
import { is, ofKind, type Place, type Token, tagged } from "../tokens.js";
import { columnsFor, namesPeople } from "./concepts.js";
import { COMES_FROM, ENDS, GLUE } from "./english.js";
import { isPossessive, ownsItsRole } from "./possession.js";
import { holdsMeasurement } from "./sensors.js";
import { isPast, rootOfVerb } from "./verbs.js";

const HOP = 0.7;
/** Just enough to settle a tie. */
const OFF_MAIN = 0.08;
const IMPOSSIBLE = 50;

/** A token's neighbours: those that touch it, and the nearest that are more than glue. */
interface Around {
  previous?: Token;
  next?: Token;
  before?: Token;
  after?: Token;
  earlier: Token[];
  later: Token[];
  /** The tables that the question is about. */
  anchors: TableInfo[];
}

/** True for a table that only lists words for each row of another, such as its tags. */
const listsFor = ({ links, columns }: TableInfo, owner: TableInfo): boolean =>
  links.length === 1 && links[0]?.table === owner.name && columns.filter(({ role }) => role !== "key").length === 1;

function valueCost(
  token: Token<"value">,
  { previous, next, before, earlier, later, anchors }: Around,
  schema: Schema,
  text: string,
): number {
  const sameColumn = (other?: Token) => is(other, "column", "value") && other.column === token.column;
  const ownTable = (other?: Token) =>
    is(other, "table") && other.table === token.table && !other.plural && namesRow(token);
  const joined = tagged(before, "and", "or", "comma", "versus");
  const last = earlier.findLast((each) => !is(each, "word"));
  if ([last, next].some((role) => is(role, "column") && ownsItsRole(token, role, text))) return 3;
  if (sameColumn(last) || (is(next, "column") && sameColumn(next)) || ownTable(previous)) return -0.9;
  // "Fall" is a stored value in "fall vs spring".
  const paired = tagged(next, "versus", "and", "or") && is(later[1], "value") && sameColumn(later[1]) && !later[1].shy;
  if (token.shy) return paired && !tagged(previous, "or") ? -0.5 : IMPOSSIBLE;
  const { onlyWith, label } = token.column;
  if (onlyWith === "column") {
    const comes = COMES_FROM.test(text.slice(0, token.start));
    if (comes && ENDS.from.includes(label) && !is(next, "table")) return -0.9;
    const said = (["from", "to"] as const).some((side) => tagged(previous, side) && ENDS[side].includes(label));
    return said ? 3 : IMPOSSIBLE;
  }
  if (onlyWith === "table") {
    const owner = [last, next].some((each) => is(each, "table") && each.table === token.table);
    return owner || (anchors.length === 1 && anchors[0] === token.table) ? -0.3 : IMPOSSIBLE;
  }
  if (ownTable(next) || (tagged(previous, "is") && ownTable(before))) return -0.9;
  // What Ann approved is told by the rows that name Ann.
  const agent = tagged(next, "by") ? later[1] : previous;
  const acts = is(agent, "value") && agent.table === token.table && namesPeople(agent.column.label);
  if (acts && isPast(text.slice(token.start, token.end))) return -0.9;
  // "The status of A12" is that row's own, although the rows that refer to it may have one too.
  const part = tagged(previous, "of", "is") && !isPossessive(token, text) ? before : next;
  if (namesRow(token) && is(part, "column") && part.table === token.table && !namesRow(part)) return -0.1;
  const reach = (from: TableInfo) => {
    if (!schema.toOne(from, token.table)) return HOP * (schema.distance(from, token.table) + 0.5);
    // The name of something that a row belongs to fits as well as a cell of the row itself.
    if (namesRow(token)) return from === token.table ? 0.4 : 0;
    return HOP * schema.distance(from, token.table);
  };
  const [firstValue] = ofKind(earlier, "value");
  let cost =
    anchors.length > 0
      ? Math.min(...anchors.map(reach))
      : HOP * (firstValue ? schema.distance(firstValue.table, token.table) : 0);
  const noun = later.find((each) => !is(each, "value") && !tagged(each, "or"));
  if (is(noun, "table"))
    cost =
      schema.toOne(noun.table, token.table) || namesRow(token) || listsFor(token.table, noun.table)
        ? reach(noun.table)
        : IMPOSSIBLE;
  else if (is(before, "table") && before.table === token.table && !namesRow(token)) cost -= 0.3;
  if (token.note && is(previous, "value") && previous.table === token.table && namesRow(previous)) cost += 0.6;
  // A cell that holds a list is a poor match for one of its items.
  if (/^[[{]/.test(String(token.values[0]))) cost += 0.5;
  if (is(last, "value") && (joined || (previous === last && last.table !== token.table))) cost += 0.5;
  for (const [side, other] of [
    ["from", "to"],
    ["to", "from"],
  ] as const) {
    const words = tagged(previous, side) ? wordsOf(token.column.label) : [];
    if (words.some((word) => ENDS[side].includes(word))) cost -= 0.5;
    if (words.some((word) => ENDS[other].includes(word))) cost += 3;
  }
  return cost;
}

/** "Between 1990 and 2010" is a pair of amounts after "with a weight", and before a unit. */
function periodCost(token: Token<"period">, { before, next, previous, earlier }: Around, text: string): number {
  if (!/^((between|from) )?\d+( (and|to) \d+)?$/i.test(text.slice(token.start, token.end))) return 0;
  if (tagged(previous, "than") && earlier.some((each) => is(each, "period"))) return -1;
  if (
    is(next, "unit") ||
    is(previous, "compare", "extreme") ||
    tagged(previous, "than") ||
    tagged(next, "orMore", "orLess")
  )
    return 5;
  if (is(previous, "table") && !previous.plural && !token.period.ends) return 0.5;
  const opener = before && earlier[earlier.indexOf(before) - 1];
  const tested = tagged(opener, "with", "have", "that") || tagged(previous, "is") || is(opener, "table");
  return is(before, "column") && isAmount(before.column) && tested ? 5 : 0;
}

/** In "the load of the depot" and "the depot's load", the word is the depot's own amount, and no table of loads. */
function namesakeCost(token: Token<"column">, { previous, next, earlier, later }: Around, text: string): number {
  const owns = (other?: Token) => is(other, "table", "value") && other.table === token.table;
  const definite = /^\W*(?:(?:what|show|me|is|s|the|total|average)\W+)*$/i.test(text.slice(0, token.start));
  const held =
    owns(ofKind(earlier, "table").at(-1)) &&
    /\b(with|has|have) (an?|the (highest|lowest)) $/i.test(text.slice(0, token.start));
  const owned =
    (previous && owns(previous) && isPossessive(previous, text)) ||
    (definite && tagged(next, "of", "in", "by", "per") && owns(later[1])) ||
    (held && /^(\W*$| (above|over|below|under|between|of (more|less|at|over|under))\b)/i.test(text.slice(token.end)));
  if (token.plural) return IMPOSSIBLE;
  // The owner may be among the words that are not yet read.
  return owned ? -1 : definite && later.length < 2 ? 4 : IMPOSSIBLE;
}

/** "Units" are the units spoiled where the question's verb is "spoil". */
function isNamedByVerb({ column, start, end }: Token<"column">, text: string): boolean {
  const verb = isAmount(column) && wordsOf(column.label).find((word, index) => index > 0 && isPast(word));
  const [own, others] = [text.slice(start, end), `${text.slice(0, start)} ${text.slice(end)}`];
  const says = (words: string) => verb && wordsOf(words).some((word) => rootOfVerb(word) === rootOfVerb(verb));
  return Boolean(!says(own) && says(others));
}

/** A column may be named like a word of the grammar: `total`, `count`, `month`. */
function columnCost(token: Token<"column">, around: Around, schema: Schema, text: string): number {
  const { previous, next, after, later } = around;
  if (token.namesake) return namesakeCost(token, around, text);
  if (isNamedByVerb(token, text)) return -0.3;
  // "Only oil" picks the kind, where an amount has that name too.
  if (isAmount(token.column) && tagged(previous, "for", "only", "except")) return OFF_MAIN;
  // In "the active ones", the word is a condition.
  if (tagged(next, "ones") && isAmount(token.column) && !token.implied) return IMPOSSIBLE;
  const typed = text.slice(token.start, token.end).toLowerCase();
  if (
    token.column.calendar &&
    token.table.dateColumn &&
    !is(next, "number", "value", "compare") &&
    !tagged(next, "is", "value")
  )
    return 0.6;
  if (/^dates?$/.test(typed) && !isDate(token.column)) return 0.6;
  // A list says what holds in general, so "did refuse glass" and "refuse glass parcels" speak of events.
  const past = /\bdid(n.t)?\b/i.test(text.slice(0, token.start)) && !tagged(previous, "that", "which");
  if (token.column.list && !typed.includes(" ") && is(next, "value") && (past || is(later[1], "table"))) return 3;
  // The quantity that was sold is not the quantity in stock.
  if (/\bstock\b/.test(token.column.label) && !/stock/i.test(text) && /\b(sold|ordered|bought|purchased)\b/i.test(text))
    return 1.5;
  // After an outcome, "rate" is the share of rows that have it, whatever else is called a rate.
  const isOutcome =
    is(previous, "filter") ||
    (is(previous, "column") && isFlag(previous.column)) ||
    (is(previous, "value") && (previous.note || /status|state|outcome|result/.test(previous.column.label)));
  if (/^rates?$/.test(typed) && isOutcome) return IMPOSSIBLE;
  if (typed === "times" && (tagged(previous, "count") || is(previous, "number"))) return 1;
  const measure = is(next, "column") ? next : later.find((_, index) => tagged(later[index - 1], "by"));
  if (token.implied && is(measure, "column") && measure.column === token.column) return -0.3;
  // "Closed" is a date before a period, and a status elsewhere.
  if (isDate(token.column) && (is(next, "value") || tagged(next, "in", "from")) && is(after, "value")) return 2;
  if (
    isDate(token.column) &&
    (isPast(typed) || !token.column.label.includes(typed.slice(0, 3))) &&
    !token.implied &&
    !/date|time|day/.test(typed)
  )
    return is(after, "period", "hours", "cycle", "time") || tagged(after, "per", "by") ? -1 : 0.3;
  const high = is(previous, "extreme")
    ? previous.direction === "desc"
    : is(previous, "fn") && /m(in|ax)/.test(previous.fn)
      ? previous.fn === "max"
      : undefined;
  if (high !== undefined && wordsOf(token.column.label).includes(high ? "maximum" : "minimum")) return -0.2;
  // "Active contracts" are more likely rows of contracts than a column that counts them elsewhere.
  if (
    token.column.counts &&
    schema.catalogue.tables.some(
      ({ name, label }) => name !== token.table.name && [name, label].some((noun) => typed.endsWith(` ${noun}`)),
    )
  )
    return 1.2;
  const owned = is(previous, "table") && previous.table === token.table;
  const operand = is(after, "column", "measure", "fn") || tagged(next, "count");
  return /^(total|count|number|sum|average|mean|min|max)$/.test(typed) && !owned && operand ? 2 : 0;
}

function tokenCost(token: Token, around: Around, schema: Schema, text: string): number {
  const { previous, next, before } = around;
  if (is(token, "value")) return valueCost(token, around, schema, text);
  // "Lead" is a verb only after those who may lead.
  if (is(token, "extreme") && /^lead/i.test(text.slice(token.start, token.end)))
    return tagged(previous, "who") || (is(previous, "table", "column") && tagged(around.earlier.at(-2), "which"))
      ? -1
      : IMPOSSIBLE;
  if (is(token, "period")) return periodCost(token, around, text);
  if (is(token, "column")) return columnCost(token, around, schema, text);
  if (is(token, "filter", "measure")) return (schema.mainOf(token.table) ?? token.table) === token.table ? 0 : OFF_MAIN;
  // "Sales" are money, unless they are counted or listed.
  if (is(token, "table") && token.plural && /^sales$/i.test(text.slice(token.start, token.end))) {
    const counted = around.earlier.some(
      (each) => tagged(each, "count") || (is(each, "fn", "column", "number") && !is(previous, "fn")),
    );
    if (
      !counted &&
      !(tagged(previous, "show", "all", "which") && !tagged(next, "by", "per")) &&
      !tagged(next, "with", "that", "count") &&
      !is(next, "compare", "column")
    )
      return 1;
  }
  // A measurement is often named for its one field, which is then what is meant.
  if (is(token, "table") && !is(next, "column")) {
    const typed = text.slice(token.start, token.end).toLowerCase();
    const fields = placesOf(token.table).filter(isLevel);
    const names = (place: Place) => [
      place.column.label,
      ...place.column.synonyms,
      holdsMeasurement(place) && place.table.name,
    ];
    if (fields.some((place) => names(place).includes(typed))) return 3;
  }
  // In "how many chairs did Ann order", the last word is a verb.
  if (is(token, "table") && /^(order|purchase)$/i.test(text.slice(token.start, token.end))) {
    const lead = text.slice(0, token.start);
    if (/\b(did|do|does)\b/i.test(lead) && (is(previous, "value") || /\b(we|i|they) $/i.test(lead))) return 2;
  }
  if (is(token, "table") && is(previous, "fn") && !is(next, "column")) return 0.8;
  // Where each row has its own currency, "in USD" picks rows, since there is no rate to convert by.
  if (is(token, "unit") && token.unit.dimension === "money" && !is(previous, "number")) {
    if (around.anchors.some(({ columns }) => columns.some(({ unitFrom }) => unitFrom))) return 2;
  }
  if (is(token, "unit"))
    return is(previous, "number") || (tagged(previous, "in", "to") && !is(next, "table")) ? -1.2 : 0;
  if (is(token, "time"))
    return token.part === "weekday" && !tagged(previous, "by", "per", "each", "which", "and") ? 1 : 0;
  if (is(token, "cycle")) return tagged(previous, "by", "per", "each", "which") ? 1 : 0;
  // "Fees in 97412" are not fees of that size.
  if (is(token, "number") && !token.unit && /\bin $/i.test(text.slice(0, token.start)) && is(before, "column"))
    return isAmount(before.column) && !is(next, "unit", "time", "table", "column") ? IMPOSSIBLE : 0;
  if (is(token, "number")) return is(previous, "compare", "extreme") || tagged(before, "than") ? -0.8 : 0;
  return 0;
}

/** How unlikely the meanings are together. `topic` is the table of the question before. */
export function misfitOf(tokens: Token[], schema: Schema, text: string, topic: TableInfo | undefined): number {
  const nouns = ofKind(tokens, "table", "column", "measure", "filter").map((token) =>
    is(token, "table") && token.via ? token.via.table : token.table,
  );
  const named = ofKind(tokens, "table").map(({ table }) => table);
  const anchors = [...new Set([...nouns, ...named, ...(topic ? [topic] : [])])];
  const [first] = ofKind(tokens, "table", "column", "measure", "filter", "value");
  const main = first && !topic && !is(first, "table") ? schema.mainOf(first.table) : undefined;
  let cost = main && main !== first?.table ? OFF_MAIN : 0;
  const met = topic ? [topic] : [];
  let last = topic;
  for (const table of nouns) {
    // Each noun lies near one before it, and most likely near the last.
    if (last && last === topic && last !== table && isSampled(last) && isSampled(table)) cost += HOP / 2;
    else if (last)
      cost += HOP * Math.min(schema.distance(last, table), ...met.map((each) => schema.distance(each, table) + 0.5));
    if (!met.includes(table)) met.push(table);
    last = table;
  }
  const amounts = ofKind(tokens, "column").some(({ column }) => isAmount(column));
  const solid = (token: Token) => !tagged(token, ...GLUE);
  for (const [index, token] of tokens.entries()) {
    if (tagged(token, "orMore", "orLess") && (tagged(tokens[index + 1], "than") || is(tokens[index + 1], "number")))
      cost += IMPOSSIBLE;
    if (tagged(token, "second", "third") && is(tokens[index + 1], "extreme")) cost -= 1.5;
    // With no amount named, the "value" of an order is one.
    if (tagged(token, "value") && !amounts && /^value$/i.test(text.slice(token.start, token.end))) cost += 1.5;
    // "The amount of the fines" is their column of that name, if they have one, and only otherwise their number.
    if (tagged(token, "value") && !amounts && /^amount\s/i.test(text.slice(token.start, token.end))) {
      const noun = ofKind(tokens.slice(index), "table", "column", "unit")[0];
      if (is(noun, "table") && columnsFor(noun.table, "amount =total").length > 0) cost += 5;
    }
    if (is(token, "word", "fn", "unknown")) continue;
    const [earlier, later] = [tokens.slice(0, index), tokens.slice(index + 1)];
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const around = {
      previous,
      next,
      earlier,
      later,
      anchors,
      before: earlier.findLast(solid),
      after: later.find(solid),
    };
    cost += tokenCost(token, around, schema, text);
    const owner = is(previous, "table") && !previous.plural ? previous : tagged(next, "of") ? around.after : undefined;
    if (is(token, "column") && is(owner, "table") && owner.table === token.table) cost -= 0.4;
  }
  return cost;
}
