import type { TableInfo } from "../../../../../state/catalogue.js";
import { countOf } from "../grammar/measures.js";
import { is, spanOf, type Token, tableOf, tagged } from "../tokens.js";
import { columnsFor, isPeople, recordsSales } from "../words/concepts.js";
import type { Draft } from "./draft.js";
import { isBareAmount } from "./subject.js";

const quantityIn = (table: TableInfo) => columnsFor(table, "quantity qty units")[0];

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
