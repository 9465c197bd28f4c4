import { isOwnDate } from "../../../../../services/sources/catalogue/tables.js";
import { fieldOf, isAmount, isDate, placeIn } from "../schema.js";
import { is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { elapsed } from "../words/durations.js";
import { GLUE } from "../words/english.js";
import { equals, link, not, test } from "./conditions.js";
import { type Rule, typed } from "./cursor.js";
import { numberTest } from "./filters.js";

/** "weight over 5 and under 9", "rating 4 or 5" */
const columnThenNumber: Rule = (at, scope) => {
  const column = at.take("column");
  if (!column || isDate(column.column)) return undefined;
  const negated = link(at);
  const first = at.take("bound", "number");
  if (!first || (column.column.type !== "number" && (is(first, "number") || column.plural))) {
    if (is(first, "number") && !tagged(at.before, "which", "by", "per", "each"))
      throw new Unclear(at.span, "There is no {} in the data.", column.column.values);
    return undefined;
  }
  // In "which depots have over 5 vans", the number belongs to what follows.
  if (
    is(first, "bound") &&
    !first.bound.unit &&
    !isAmount(column.column) &&
    (is(at.next, "table", "column", "filter", "measure") || tagged(at.next, "distinct"))
  )
    return undefined;
  if (column.column.type !== "number") return undefined;
  if (is(first, "number") && !first.unit) {
    const others = at.many(() => at.words("or", "and", "comma", "versus").length > 0 && at.take("number"));
    const joiner = at.tokens.slice(at.tokens.indexOf(first), at.position);
    const listed = joiner.map((token) => (is(token, "number") ? equals(column, [token.value], token) : token));
    return [...(negated ? [not(at)] : []), ...(others.length > 0 ? listed : [equals(column, [first.value], at.span)])];
  }
  const bound = is(first, "bound")
    ? first.bound
    : ({ op: "=", values: [first.value], unit: first.unit } satisfies Token<"bound">["bound"]);
  const own = test(column, numberTest(column, bound, at.span), at.span, negated);
  const more = at.many(() => {
    const joiner = tagged(at.next, "and", "or") && at.take("word");
    const next = at.take("bound");
    const free =
      !is(at.next, "column", "table", "measure") &&
      (!next?.bound.unit || next.bound.unit.dimension === bound.unit?.dimension);
    return joiner && next && free && [joiner, test(column, numberTest(column, next.bound, next), next)];
  });
  const lead = at.earlier.findLast((token) => !tagged(token, ...GLUE));
  const denial = negated ? column : tagged(lead, "not", "no", "except") && lead;
  if (denial && more.length > 0 && !/\bneither\b/i.test(typed(scope, own)))
    throw new Unclear(
      spanOf(denial, at.span),
      'I cannot tell how much {} denies. Try "between", or "neither ... nor".',
    );
  const loose = column.owned || negated || more.length > 0 ? undefined : { place: column, bound };
  return [{ ...own, loose }, ...more.flat()];
};

/** "more than 100 seats", "over 5 kg in weight" */
const numberThenColumn: Rule = (at) => {
  const bound = at.take("bound")?.bound;
  if (!at.word("of", "in") && bound?.unit?.dimension === "time") at.word("for");
  const column = at.take("column");
  if (!bound || !column || !(isAmount(column.column) || (column.column.type === "number" && bound.op === "=")))
    return undefined;
  return [{ ...test(column, numberTest(column, bound, at.span), at.span), loose: { place: column, bound } }];
};

/** "cost is higher than price", "shipped after the due date" */
const twoColumns: Rule = (at) => {
  const left = at.take("column");
  const negated = link(at);
  const order = left && isDate(left.column) ? at.word("after", "before") : undefined;
  const op =
    (order && (order === "after" ? ">" : "<")) ??
    at.take("compare")?.op ??
    (tagged(at.tokens[at.position - 1], "is") && !tagged(at.before, "which") ? "=" : undefined);
  at.word("than");
  at.word("their");
  const right = at.take("column");
  if (!left || !op || left.operand) return undefined;
  if (left.column.calendar === "year" && right && isDate(right.column) && (op === "=" || op === "!=")) {
    return [test(left, { column: fieldOf(right), part: "year", op, other: fieldOf(left) }, at.span, negated)];
  }
  if (!right || right.operand || right.column === left.column) return undefined;
  const alike = isDate(left.column) ? isDate(right.column) : left.column.type === right.column.type;
  return alike && [test(left, { column: fieldOf(left), op, other: fieldOf(right) }, at.span, negated)];
};

/** Verbs that say only that a row came about. */
const HAPPENS = /^(made|placed|done|r[au]n|performed|held|happened|occurred|took place)$/i;

/** "Payments made after their due date" go by the payment date. */
const ownDateAgainst: Rule = (at, scope) => {
  const verb = at.take("word");
  const order = at.word("after", "before");
  at.word("their");
  const right = at.take("column");
  if (!verb || !order || !right || !isDate(right.column) || !HAPPENS.test(typed(scope, verb))) return undefined;
  const rows = ofKind(at.earlier, "table").at(-1)?.table;
  const left = rows && placeIn(rows, rows.dateColumn);
  if (!left || !isOwnDate(left.column, left.table) || left.column === right.column) return undefined;
  return [test(left, { column: fieldOf(left), op: order === "after" ? ">" : "<", other: fieldOf(right) }, at.span)];
};

/** "delivered more than 3 days after the order date" */
const datesApart: Rule = (at, { notes }) => {
  const left = at.take("column");
  const negated = link(at);
  const [bound, order, right] = [at.take("bound")?.bound, at.word("after", "before"), at.take("column")];
  if (!left || !right || !order || bound?.unit?.dimension !== "time") return undefined;
  if (!isDate(left.column) || !isDate(right.column)) return undefined;
  const gap = { ...(order === "after" ? elapsed(right, left) : elapsed(left, right)), ...at.span };
  if (gap.note) notes.push(gap.note);
  return [test(gap, numberTest(gap, bound, at.span), at.span, negated)];
};

/** "earns more than Ann" */
const thanNamedRow: Rule = (at) => {
  const left = at.take("column");
  const negated = link(at);
  const [op, than, row] = [at.take("compare")?.op, at.word("than"), at.take("filter")];
  if (!left || !isAmount(left.column) || left.operand || !than || (op !== ">" && op !== "<")) return undefined;
  const rival = at.earlier.some((token) => is(token, "filter") && token.identifies);
  if (!row?.identifies || row.table !== left.table || left.table.key.length === 0 || rival) return undefined;
  const names = [row, ...at.many(() => is(at.next, "filter") && at.next.identifies && at.take("filter"))];
  const column = fieldOf(left);
  const measures = [{ fn: op === ">" ? "max" : "min", column } as const];
  const query = { table: left.table.name, measures, filters: names.map(({ filter }) => filter) };
  return [test(left, { column, op, query }, at.span, negated)];
};

export const COMPARISONS: Rule[] = [
  datesApart,
  thanNamedRow,
  columnThenNumber,
  numberThenColumn,
  twoColumns,
  ownDateAgainst,
];
