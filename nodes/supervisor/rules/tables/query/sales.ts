import { listOf, wordsOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { aggregate, countOf } from "../grammar/measures.js";
import { fieldOf, namesRow } from "../schema.js";
import { is, spanOf, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { columnsFor, isPeople, recordsSales } from "../words/concepts.js";
import { isPast, rootOfVerb } from "../words/verbs.js";
import type { Draft } from "./draft.js";
import { isBareAmount } from "./subject.js";

const GOODS = /\b(product|item|article|sku|part|goods)\b/;

/** What is in stock was not sold. */
const quantityIn = (table: TableInfo) =>
  columnsFor(table, "quantity qty units").find(({ column }) => !/\b(stock|on hand|inventory)\b/.test(column.label));

/** "How many chairs" and "the most chairs" add up the rows' quantities, since one row may stand for many chairs. */
export function countGoods(draft: Draft): void {
  const count = draft.word("count") ?? draft.all("extreme").find(({ amount }) => amount);
  const goods = count && draft.beside(count, 1);
  if (!count || !is(goods, "filter") || draft.tokens.some((token) => isBareAmount(token) || is(token, "measure")))
    return;
  const { schema, text } = draft.scope;
  const place = schema.place(goods.picks?.column, goods.table);
  if (!place || !GOODS.test(namesRow(place) ? `${place.table.label} ${place.column.label}` : place.column.label))
    return;
  const quantities = schema.catalogue.tables
    .filter((table) => schema.toOne(table, place.table))
    .flatMap((table) => columnsFor(table, "quantity qty units pieces"));
  if (quantities.length === 0) return;
  const roots = wordsOf(text).map(rootOfVerb);
  const named = quantities.filter(({ column }) =>
    wordsOf(column.label).some((word) => isPast(word) && roots.includes(rootOfVerb(word))),
  );
  const plain = quantities.filter(({ column }) => /^(quantity|qty|units|pieces)$/.test(column.label));
  const only = named.length === 1 ? named[0] : quantities.length === 1 ? plain[0] : undefined;
  if (!only)
    throw new Unclear(
      count,
      `Does {} count rows, or add up the ${listOf(
        quantities.map(({ column }) => column.label),
        "disjunction",
      )}?`,
      quantities.map(({ column }) => `${draft.typed(count)} ${column.label} of`),
    );
  draft.note(`I added up ${only.column.label}.`);
  const total = aggregate({ fn: "sum" }, { kind: "column", ...only, ...spanOf(count) }, count);
  draft.replace(count, ...(is(count, "extreme") ? [count] : []), total);
}

/** "Sold" and "bought" bring in the table of sales, and "how many were sold" adds up its quantities. */
export function readSales(draft: Draft): void {
  const sold = draft.word("sold");
  if (!sold) return;
  const { schema, home } = draft.scope;
  const span = spanOf(sold);
  const tables = schema.catalogue.tables.filter(
    (table) => schema.toOne(table, home) && (table === home || recordsSales(table)),
  );
  const [sales] = tables.filter(recordsSales).sort((a, b) => schema.distance(a, home) - schema.distance(b, home));
  const [quantity] = tables.flatMap((table) => quantityIn(table) ?? []);
  const index = draft.tokens.indexOf(sold);
  const before = draft.tokens.slice(0, index).findLast((token) => !tagged(token, "is", "have"));
  // In "the weight of an order", the word is a noun.
  if (/\b(of an?|per) $/i.test(draft.scope.text.slice(0, sold.start))) throw new Unclear(sold);
  const bare = draft.tokens.slice(index).every((token) => is(token, "when", "word"));
  const negation = tagged(before, "not") && bare ? before : undefined;

  const hasFigure = draft.tokens.some((token) => is(token, "measure", "having") || isBareAmount(token));
  const ranks = !hasFigure && draft.all("extreme").length > 0;
  const goods = draft.all("measure").find((figure) => {
    const { counted } = figure;
    const things = is(counted, "table")
      ? !isPeople(counted.table) && !recordsSales(counted.table) && counted.table !== quantity?.table
      : is(counted, "column") && /product|item|article/.test(counted.column.label);
    return things && !negation && !/different|distinct|unique/i.test(draft.typed(figure));
  });
  if (quantity && (goods || ranks || (!hasFigure && draft.has("count")))) {
    draft.note(`I added up ${quantity.column.label}.`);
    draft.drop(goods, draft.word("count"));
    draft.replace(sold, { kind: "fn", fn: "sum", ...span }, { kind: "column", ...quantity, ...span });
    return;
  }
  if (!sales || draft.tokens.flatMap((token) => tableOf(token) ?? []).some(recordsSales)) return;
  const mention: Token<"table"> = { kind: "table", table: sales, negated: Boolean(negation), ...span };
  draft.drop(negation);
  draft.replace(sold, ranks ? countOf(mention, span, draft.scope) : mention);
}

/** Amounts that a list of goods gives for one unit. */
const PER_UNIT = /\b(weight|mass|volume|cost|price|calories)\b/;

/** "The weight of the chairs sold" counts a chair's weight once for each that was sold, and not once for each model. */
export function timesQuantity(draft: Draft): void {
  const { schema } = draft.scope;
  for (const token of draft.all("measure", "having")) {
    const { measure, table } = token;
    if (measure.fn !== "sum") continue;
    const place = schema.place(measure.column, table);
    const isGoods = !recordsSales(table) && !isPeople(table) && (GOODS.test(table.label) || !table.dateColumn);
    if (!place || !isGoods || !PER_UNIT.test(place.column.label)) continue;
    const [quantity, rival] = schema.referrers(table).flatMap((lines) => quantityIn(lines) ?? []);
    if (!quantity || rival) continue;
    const isOfSales = (other?: TableInfo) =>
      other && !schema.toOne(table, other) && schema.route(table, other)?.includes(quantity.table);
    const spoken = [draft.subject, ...draft.tokens].filter((each) => each !== token && isOfSales(tableOf(each)));
    const dated =
      !table.dateColumn && (draft.all("when").length > 0 || draft.all("group").some(({ by }) => is(by, "time")));
    if ((spoken.length === 0 && !dated) || spoken.some((each) => is(each, "table") && (each.negated || each.count)))
      continue;
    if (draft.has("not", "no"))
      throw new Unclear(token, `I cannot tell whether {} is for one ${table.label} each, or for every unit.`);
    draft.note(`I multiplied the ${place.column.label} of each ${table.label} by the ${quantity.column.label}.`);
    const column = { left: fieldOf(place), op: "*", right: fieldOf(quantity) } as const;
    draft.replace(token, { ...token, table: quantity.table, measure: { ...measure, column } });
  }
}
