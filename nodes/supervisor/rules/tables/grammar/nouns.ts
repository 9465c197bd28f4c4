import { plural } from "../../../../../services/sources/catalogue/lexicon.js";
import { wordsOf } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import { fieldOf, isAmount, isDate, namesRow, ownId, placeIn, placesOf } from "../schema.js";
import { hasWord, is, ofKind, type Token, tagged, Unclear } from "../tokens.js";
import { eventsOf, INCURRED } from "../words/concepts.js";
import { GLUE } from "../words/english.js";
import { singular } from "../words/singular.js";
import { isPast, rootOfVerb } from "../words/verbs.js";
import { type Rule, typed } from "./cursor.js";
import { COUNTED_NOUNS } from "./occurrences.js";

/** "only the late ones" */
const ones: Rule = (at, { previous, home }) => {
  if (!at.word("ones")) return undefined;
  return previous
    ? [{ kind: "word", tag: "those", ...at.span }]
    : [{ kind: "table", table: home, plural: true, ...at.span }];
};

/** "customer records", "rows" */
const rows: Rule = (at, scope) => {
  const table = at.take("table");
  const word = at.next;
  if (!word || !at.word("rows")) return undefined;
  if (table) return [{ ...table, plural: true, ...at.span }];
  if (is(at.before, "column") && is(at.next, "column") && /^times$/i.test(typed(scope, word)))
    return [{ kind: "word", tag: "times", ...at.span }];
  if (is(at.before, "column") && isAmount(at.before.column))
    return hasWord(at.earlier.slice(-2), "count") ? undefined : [];
  const named = at.attempt(() => at.word("of", "in", "for", "from") && at.take("table"));
  if (named) return [{ ...named, plural: true }];
  const events =
    /^times$/i.test(typed(scope, word)) && is(at.before, "extreme") && eventsOf(scope.home, scope.schema.catalogue);
  if (events) return [{ kind: "table", table: events, plural: true, ...at.span }];
  const many = /s$|data|everything/i.test(typed(scope, word));
  return [{ kind: "table", table: scope.home, plural: many, ...at.span }];
};

/** "customer country". In "which parcel weighs most" the table stays a noun of its own. */
const ownedColumn: Rule = (at) => {
  const [table, column] = [at.take("table"), at.take("column")];
  if (!table || !column || table.plural || column.table !== table.table || column.implied) return undefined;
  const asked = tagged(at.before, "which", "each") || (is(at.before, "column") && at.before.implied);
  if (asked && (isAmount(column.column) || isDate(column.column))) return undefined;
  return [{ ...column, owned: true, via: table.via, ...at.span }];
};

/** "the email of the manager" */
const columnOfRole: Rule = (at) => {
  const column = at.take("column");
  const table = at.word("of") && at.take("table");
  return column && table?.via && table.table === column.table && [{ ...column, via: table.via, ...at.span }];
};

/** "the latest due date": the date that is named is the one meant. */
const namedOverImplied: Rule = (at) => {
  const [implied, column] = [at.take("column"), at.take("column")];
  if (!implied?.implied || !column) return undefined;
  if (isDate(implied.column)) return isDate(column.column) && [column];
  return implied.column === column.column && [{ ...implied, ...at.span }];
};

/** "expires first" goes by the date that is named. */
const eventFirst: Rule = (at, scope) => {
  const [date, extreme, implied] = [at.take("column"), at.take("extreme"), at.take("column")];
  if (!date || !extreme || !implied?.implied || !isDate(date.column) || !isDate(implied.column)) return undefined;
  const isVerb = !/date|time/i.test(typed(scope, date));
  return isVerb && date.table === implied.table && [extreme, { ...implied, column: date.column }];
};

/** In "fuel usage", the second word is no other column: it only says that the first is used up. */
const usage: Rule = (at, scope) => {
  const [named, loose] = [at.take("column"), at.take("column")];
  if (!named || !loose || !isAmount(named.column)) return undefined;
  return /^(usage|consumption)$/i.test(typed(scope, loose)) && [named];
};

/** In "spend on fuel", where the amount is the `fuel cost`, the last word is a part of its name. */
const spentOn: Rule = (at, scope) => {
  const [amount, on, thing] = [at.take("column"), at.word("in", "for"), at.take("column")];
  if (!amount?.total || !on || !thing || is(at.next, "value", "column")) return undefined;
  return amount.column.label.startsWith(`${singular(typed(scope, thing).toLowerCase())} `) && [amount];
};

/** In "how many units were spoiled", the verb has done its work once it has chosen the `units spoiled`. */
const verbOfAmount: Rule = (at, scope) => {
  const verb = at.take("column");
  if (!verb || !isAmount(verb.column) || verb.implied) return undefined;
  const done = wordsOf(verb.column.label).findLast((word, index) => index > 0 && isPast(word));
  const isVerb = (token: Token) => done && rootOfVerb(typed(scope, token).toLowerCase()) === rootOfVerb(done);
  const named = ofKind(at.tokens, "column").some((each) => each.column === verb.column && !isVerb(each));
  return isVerb(verb) && named && !hasWord(at.tokens, "not", "no")
    ? [{ kind: "word", tag: "verb", ...at.span }]
    : undefined;
};

/** "worst first" orders all the groups, and has nothing to do with dates. */
const inOrder: Rule = (at, scope) => {
  const [extreme, first] = [at.take("extreme"), at.take("extreme")];
  const ends = at.take("column")?.implied && !at.next;
  return extreme?.judged && first && /^first$/i.test(typed(scope, first)) && ends && [{ ...extreme, weak: true }];
};

/** In "stocks green tea", where the list is of tea types, the last word only says what kind of item it is. */
const itemThenKind: Rule = (at, scope) => {
  const [item, kind] = [at.take("value"), at.take("column")];
  if (!item?.column.list || !kind || kind.column === item.column) return undefined;
  return item.column.label.split(" ").includes(typed(scope, kind).toLowerCase()) && [item];
};

/** "order 1042" */
const numberedRow: Rule = (at) => {
  const table = at.take("table");
  at.word("count");
  const number = at.take("number");
  if (!table || table.plural || !number || number.unit || is(at.next, "unit")) return undefined;
  const own = placesOf(table.table).find(({ column }) => column.label === `${table.table.label} number`);
  const key = own ?? (table.table.key.length === 1 ? placeIn(table.table, table.table.key[0]) : ownId(table.table));
  return (
    key?.column.type === "number" && [{ kind: "value", ...key, via: table.via, values: [number.value], ...at.span }]
  );
};

/** "the supplier Acme", "manager Ann Lee" */
const tableThenName: Rule = (at) => {
  const table = at.take("table");
  if (!table || (table.plural && !table.via) || (tagged(at.before, "which", "count") && !table.via)) return undefined;
  const between = table.via ? at.words(...GLUE, "by", "not") : at.words("is", "not");
  const start = at.position;
  const fits = (token: Token<"value"> | undefined) =>
    token?.table === table.table && (table.via || namesRow(token)) && token;
  if (at.many(() => (at.position === start || at.words("and", "or", "comma")) && fits(at.take("value"))).length === 0)
    return undefined;
  const names = at.tokens
    .slice(start, at.position)
    .map((token) => (is(token, "value") ? { ...token, via: table.via } : token));
  return between.includes("not") ? [{ kind: "word", tag: "not", ...at.span }, ...names] : names;
};

/** "the Acme supplier" */
const nameThenTable: Rule = (at) => {
  const [value, table] = [at.take("value"), at.take("table")];
  if (!value || !table || table.plural || value.table !== table.table || !namesRow(value)) return undefined;
  return [{ ...value, via: table.via, ...at.span }];
};

const OPERATORS = { plus: "+", minus: "-", times: "*", divided: "/" } as const;

/** "price multiplied by quantity". Division is left to be a ratio of totals, unless a statistic is asked of it. */
const arithmetic: Rule = (at, scope) => {
  const left = at.take("column");
  const word = at.next;
  const tag = at.word("plus", "minus", "times", "divided");
  const right = at.take("column");
  if (!left || !right || !word || (tag !== "plus" && tag !== "minus" && tag !== "times" && tag !== "divided"))
    return undefined;
  if (left.operand || right.operand || !isAmount(left.column) || !isAmount(right.column)) return undefined;
  if (tag === "divided" && !(is(at.before, "fn") && at.before.fn !== "sum")) return undefined;
  const additive = tag === "times" ? left.column.additive || right.column.additive : left.column.additive;
  const column = {
    ...left.column,
    label: typed(scope, at.span),
    additive,
    unit: tag === "times" ? undefined : left.column.unit,
  };
  return [{ ...left, column, operand: { left: fieldOf(left), op: OPERATORS[tag], right: fieldOf(right) }, ...at.span }];
};

/** "weekday of the due date" */
const partOfDate: Rule = (at) => {
  const time = at.take("time");
  const date = at.word("of") && at.take("column");
  return time && date && isDate(date.column) && [{ ...time, names: date, ...at.span }];
};

/** "hire year" */
const dateThenPart: Rule = (at) => {
  const [date, time] = [at.take("column"), at.take("time")];
  return (
    time && date && isDate(date.column) && !date.implied && !time.grouping && [{ ...time, names: date, ...at.span }]
  );
};

/** "How many visitors" adds up a column that counts them; "the average number of visitors" only names it. */
const countedColumn: Rule = (at, scope) => {
  if (!at.word("count")) return undefined;
  const more = at.take("compare");
  const modifiers = at.modifiers();
  const column = at.take("column");
  if (!column || !isAmount(column.column) || tagged(at.next, "rows")) return undefined;
  if (!column.column.counts && !column.plural && !/quantity/.test(column.column.label)) return undefined;
  // "How many times" asks how often, whatever time a column holds.
  if (!column.column.counts && /^times$/i.test(typed(scope, column)))
    return [{ kind: "word", tag: "count", ...at.span }, ...modifiers];
  // A column named in the singular holds the size of one such thing.
  const { label, counts } = column.column;
  const sizesOne =
    plural(label) !== label &&
    plural(label).endsWith(typed(scope, column).toLowerCase()) &&
    !/quantity/.test(label) &&
    !readUnit(label);
  if (!counts && (sizesOne || INCURRED.test(label)))
    throw new Unclear(at.span, "Does {} ask for their total, or for the number of rows that have one?", [
      `total ${label}`,
      `number of ${plural(column.table.label)} with ${label} above 0`,
    ]);
  const alone =
    at.earlier.some((token) => is(token, "fn", "extreme")) || tagged(at.before, "with", "have", "that", "by");
  const sum: Token[] = alone || column.column.additive === false ? [] : [{ kind: "fn", fn: "sum", ...at.span }];
  return [...(more ? [more] : []), ...sum, column, ...modifiers];
};

export const NOUNS: Rule[] = [
  ones,
  rows,
  ownedColumn,
  ...COUNTED_NOUNS,
  columnOfRole,
  namedOverImplied,
  eventFirst,
  usage,
  spentOn,
  verbOfAmount,
  inOrder,
  itemThenKind,
  numberedRow,
  tableThenName,
  nameThenTable,
  arithmetic,
  partOfDate,
  dateThenPart,
  countedColumn,
];
