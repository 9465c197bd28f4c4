import { plural } from "../../../../../services/sources/catalogue/lexicon.js";
import { wordsOf } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { Filter } from "../../../../../state/query.js";
import { fieldOf, isAmount } from "../schema.js";
import { hasWord, is, ofKind, type Place, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { namesPeople } from "../words/concepts.js";
import { GLUE } from "../words/english.js";
import { singular } from "../words/singular.js";
import { equals, test } from "./conditions.js";
import { type Cursor, type Rule, type Scope, typed } from "./cursor.js";

/** What befalls a row. A column of these says which one it was, or how long it lasted. */
const MISHAP =
  /\b(alarm|alert|warning|error|exception|fault|failure|defect|breakdown|outage|stoppage|incident|accident|injury|violation|complaint|delay|overrun)(?= (type|kind|code|message)$|$)/;
const NOTHING = /^(none|nil|ok|normal|n\/?a|-+|0|no\b.*)$/i;
/** What runs to a timetable, and has the same number each time. */
const TIMETABLED = /^(flight|train|sailing|departure|service|trip|run) (number|code)$/;

const lastWord = (scope: Scope, token: Token) => wordsOf(typed(scope, token)).at(-1) ?? "";

/** The rows that had the mishap, if the column records one. */
export function befell({ table, column }: Place): Filter | undefined {
  const field = fieldOf({ table, column });
  if (!MISHAP.test(column.label) || column.counts || column.list) return undefined;
  if (isAmount(column)) return column.unit ? { column: field, op: ">", value: 0 } : undefined;
  if (column.role !== "category") return undefined;
  const none = column.min === 0 ? [0] : (column.values ?? []).filter((value) => NOTHING.test(value));
  return none.length > 0 ? { column: field, op: "not_in", value: none } : { column: field, op: "present" };
}

/** The word that says what is asked of a noun, which its modifiers may stand after. */
const openerOf = (at: Cursor) => at.earlier.findLast((token) => !is(token, "value") && !tagged(token, "of", "all"));

/** True after "more than 3" and "3 or more", and not after "top 3". */
const followsBound = (at: Cursor) => {
  const opener = openerOf(at);
  const lead = at.earlier.slice(-3);
  const isBound = ofKind(lead, "compare").length > 0 || hasWord(lead, "between", "and");
  return tagged(opener, "orMore", "orLess") || (is(opener, "number") && !opener.unit && isBound);
};

/** True where the words ask how many there are of the noun that was just read. */
function isCounted(at: Cursor, noun: Token<"column">): boolean {
  const opener = openerOf(at);
  if (tagged(at.next, "count")) return !tagged(opener, "distinct", "by", "per", "each");
  if (!noun.plural || tagged(at.earlier.at(-2), "distinct")) return false;
  if (tagged(opener, "count", "share") || (is(opener, "extreme") && opener.amount)) return true;
  if (is(opener, "compare") || followsBound(at)) return true;
  // Anywhere else, an amount is meant as an amount.
  if (isAmount(noun.column)) return false;
  if (is(opener, "fn") || (is(opener, "time") && opener.grouping)) return true;
  if (tagged(opener, "by")) return ofKind(at.earlier, "extreme").length > 0;
  return (!opener || tagged(opener, "show")) && hasWord(at.later, "by", "per", "each", "trend");
}

/** "How many alarms" counts the rows that have one, and not the kinds of alarm. */
const mishaps: Rule = (at, scope) => {
  const modifiers = at.modifiers();
  const noun = at.take("column");
  const filter = noun && !noun.via && MISHAP.test(singular(lastWord(scope, noun))) && befell(noun);
  if (!noun || !filter || !isCounted(at, noun)) return undefined;
  const { table, column } = noun;
  const span = spanOf(noun);
  const lead = at.earlier.findLast((token) => !tagged(token, "of", "all", "count"));
  // In "delays over an hour", the test is of the column.
  const isTested =
    isAmount(column) &&
    (is(at.next, "compare", "column") || (tagged(at.next, "of") && is(at.later[1], "compare", "number")));
  // A condition on all rows would lose the groups that have none, and a share would take it for the part.
  const seesNone = (is(lead, "fn") && lead.fn !== "sum") || (is(lead, "extreme") && lead.direction === "asc");
  // It would also narrow any other figure that is asked for.
  const figures = at.tokens.filter(
    (token, index) =>
      (is(token, "column") && isAmount(token.column) && token !== noun && !is(at.tokens[index + 1], "compare")) ||
      tagged(token, "count"),
  );
  const isPaired = hasWord(at.tokens, "and", "comma", "per") && figures.length > Number(hasWord(at.tokens, "count"));
  if (seesNone || isPaired || followsBound(at) || tagged(lead, "share")) {
    const values = ofKind(modifiers, "value");
    if (isTested || values.length < modifiers.length) throw new Unclear(at.span, "I cannot tell what {} counts here.");
    const where = [filter, ...values.map((value) => equals(value, value.values, value).filter)];
    at.word("count");
    return [{ kind: "measure", table, measure: { fn: "count", table: table.name, where }, ...at.span }];
  }
  const named = modifiers.some((token) => is(token, "value") && token.column === column);
  const had = named ? [] : [test(noun, filter, span)];
  return [...modifiers, ...had, { kind: "table", table, plural: true, ...span }, ...(isTested ? [noun] : [])];
};

/** A column that is mostly empty, and has few values, may record something that happens now and then. */
const seldom: Rule = (at, scope) => {
  const noun = at.take("column");
  if (!noun || !isCounted(at, noun)) return undefined;
  const { table, column } = noun;
  const filled = (table.rowCount ?? 0) - (column.missing ?? 0);
  const recurs = filled < (column.missing ?? 0) && (column.values?.length ?? Infinity) < filled / 2;
  // A doer or a kind is not something that happens.
  const isEvent =
    column.label === singular(lastWord(scope, noun)) && !/([eo]r|reason|type|category|code)$/.test(column.label);
  if (!table.dateColumn || !recurs || !isEvent || namesPeople(column.label)) return undefined;
  throw new Unclear(noun, `Does {} mean the different ones, or the ${plural(table.label)} that have one?`, [
    `different ${typed(scope, noun)}`,
    `${plural(table.label)} with ${/^[aeiou]/.test(column.label) ? "an" : "a"} ${column.label}`,
  ]);
};

/** "Days with no alarms" have none in any of their rows. */
const noMishaps: Rule = (at, scope) => {
  const noun = at.word("no") && at.take("column");
  const filter = noun && MISHAP.test(singular(lastWord(scope, noun))) && befell(noun);
  const owner = at.earlier.findLast((token) => !tagged(token, ...GLUE));
  if (!noun || !filter || !is(owner, "time", "column", "table")) return undefined;
  const isRow = is(owner, "table")
    ? scope.schema.toOne(owner.table, noun.table)
    : is(owner, "column") && isAmount(owner.column);
  return !isRow && [{ ...test(noun, filter, at.span), negated: true }];
};

/** "Flights" may be the rows or their numbers, where a number comes back on many dates. */
const timetabled: Rule = (at, scope) => {
  const noun = at.take("column");
  const thing = noun && TIMETABLED.exec(noun.column.label)?.[1];
  if (!noun || singular(lastWord(scope, noun)) !== thing) return undefined;
  const { table, column } = noun;
  const dates = table.columns.find(({ name }) => name === table.dateColumn)?.distinct ?? 0;
  const each = tagged(at.before, "per") && ofKind(at.earlier, "fn").some(({ fn }) => fn !== "sum");
  if (dates <= (column.distinct ?? Infinity) || !(each || isCounted(at, noun))) return undefined;
  const [rows = "", numbers = ""] = [table.label, column.label].map((name) => (noun.plural ? plural(name) : name));
  throw new Unclear(noun, `A ${column.label} comes back on many dates. Does {} mean the ${rows}, or the ${numbers}?`, [
    rows,
    numbers,
  ]);
};

/** "How many volunteers" is not answered by the volunteer hours. */
const measuredThings: Rule = (at, scope) => {
  const noun = at.take("column");
  if (!noun?.plural || !isAmount(noun.column) || noun.column.counts || noun.total || !noun.column.unit)
    return undefined;
  const opener = openerOf(at);
  if (!tagged(opener, "count") && !(is(opener, "extreme") && opener.amount)) return undefined;
  const { label } = noun.column;
  const word = lastWord(scope, noun);
  const words = wordsOf(label);
  if (readUnit(word) || words.includes(word) || !words.slice(0, -1).includes(singular(word))) return undefined;
  throw new Unclear(noun, `No column counts {}. The data has the ${label}.`, [label]);
};

/** Nouns that name a column, where a number of occurrences is asked for. */
export const COUNTED_NOUNS: Rule[] = [noMishaps, mishaps, seldom, timetabled, measuredThings];
