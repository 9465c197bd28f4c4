import { type Scope, typed } from "../grammar/cursor.js";
import { fieldOf, isAmount, unitOf } from "../schema.js";
import { is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { columnsFor, isPeople } from "../words/concepts.js";
import { singular } from "../words/singular.js";
import { Unanswerable } from "./draft.js";

const BUYERS = /\b(customer|client|buyer)\b/;
const ONE_WAY = /\b(expense|cost|spend|spending|purchase|order|sale|invoice|line|item)\b/;

/** In an account, money out is negative: the most spent is the lowest total of the negative amounts. */
function outgoings(words: Token[], token: Token<"column">, scope: Scope): Token[] {
  const { table, column } = token;
  const income = table.columns.some(({ values }) => values?.some((value) => /^(income|salary|wages)$/i.test(value)));
  const account = income || Number(column.max) <= 0;
  if (!account && ONE_WAY.test(table.label)) return words;
  const spends = /^spen/i.test(typed(scope, token));
  if (!account && !spends && columnsFor(table, "balance").length === 0) return words;
  const compares = words.some(
    (each) =>
      is(each, "compare") ||
      (is(each, "fn") && /^m(in|ax)/.test(each.fn)) ||
      tagged(each, "between", "rise", "fall", "change", "sort", "orMore", "orLess"),
  );
  if (!account || !spends || compares)
    throw new Unclear(
      token,
      `The ${column.label} has both signs, so I cannot tell which rows {} means. Ask for the ${column.label} below or above 0.`,
    );
  scope.notes.push(`I took spending to be the rows with a negative ${column.label}, so the most spent is the lowest.`);
  return [
    ...words.map((each): Token => {
      return is(each, "extreme") ? { ...each, direction: each.direction === "desc" ? "asc" : "desc" } : each;
    }),
    { kind: "filter", table, filter: { column: fieldOf(token), op: "<", value: 0 }, ...spanOf(token) },
  ];
}

/** An amount is not income merely because it is the only one: it may be what the team pays. */
function checkIncome(token: Token<"column">, scope: Scope): void {
  const { table, column } = token;
  const names = [table.label, ...table.columns.map(({ label }) => label)].join();
  if (/\b(revenue|sales?|turnover)\b/.test(`${table.label} ${column.label}`)) return;
  if (/\b(supplier|vendor|payee|expense|purchase)\b/.test(names) && !BUYERS.test(names))
    throw new Unclear(token, `No column holds {}, and the ${column.label} seems to be money paid out.`, [column.label]);
  scope.notes.push(`No column is named "${typed(scope, token)}", so I took the ${column.label}.`);
}

/** What "we earn" is not the staff's pay, and what "we spend" is not what our customers are billed. */
function checkOwnSide(words: Token[], scope: Scope): void {
  const { schema, text } = scope;
  const own = /\b(?:(?:how much|what) (?:money )?\w+ )?we (earn|spen)\w*/i.exec(text);
  if (!own) return;
  const span = { start: own.index, end: own.index + own[0].length };
  const verb = ofKind(words, "column").find(({ end }) => end === span.end);
  if (!verb) return;
  const { table, column } = verb;
  if (/\b(salary|wage|pay)\b/.test(column.label) && isPeople(table))
    throw new Unclear(span, `No column holds {}: the ${column.label} is what each ${table.label} is paid.`, [
      "Total revenue",
    ]);
  const billed = schema.catalogue.tables.some((each) => BUYERS.test(each.label) && schema.toOne(table, each));
  if (own[1]?.toLowerCase() === "spen" && billed && !/\b(cost|spend|spending)\b/.test(column.label))
    throw new Unanswerable(span, `No column holds {}, and the ${column.label} seems to be money taken in.`, [
      "Total revenue",
    ]);
}

/** "Spent on postage" asks for the postage, where that is an amount of its own. */
function spentOnAmount(words: Token[], token: Token<"column">, scope: Scope): Token[] | undefined {
  const [on, thing] = words.slice(words.indexOf(token) + 1);
  if (!/^spen/i.test(typed(scope, token)) || !tagged(on, "in", "for")) return undefined;
  // What a van cost was not spent on its rentals.
  if (is(thing, "table") && thing.table.dateColumn && !scope.schema.toOne(token.table, thing.table))
    throw new Unclear(thing, "No column holds what was spent on {}.");
  if (!is(thing, "column")) return undefined;
  const { column } = thing;
  if (!isAmount(column) || token.column.label.includes(singular(typed(scope, thing).toLowerCase()))) return undefined;
  if (!column.additive || (unitOf(column)?.dimension ?? "money") !== "money")
    throw new Unclear(thing, `No column holds what was spent on {}. The data has only the ${column.label}.`);
  return words.filter((each) => each !== token && each !== on);
}

/** Checks that "spend" or "revenue", where no column has that name, can be read off the column that stands for it. */
export function readMoneyWords(words: Token[], scope: Scope): Token[] {
  const token = ofKind(words, "column").find(({ total }) => total);
  const named = token && spentOnAmount(words, token, scope);
  if (named) return named;
  checkOwnSide(words, scope);
  if (!token) return words;
  if (token.operand && /\bstock\b/.test(token.column.label) && !/^(value|worth)/i.test(typed(scope, token)))
    throw new Unclear(token, "No column holds {}: what is in stock was not all bought or sold at its price.");
  const [discount] = token.operand ? columnsFor(token.table, "discount") : [];
  if (discount)
    throw new Unclear(
      token,
      `No column holds {}, and I cannot tell how the ${discount.column.label} applies. I can work out ${token.column.label}, before any discount.`,
      [token.column.label.replace("×", "times")],
    );
  if (/^(revenue|sales|turnover|takings)/i.test(typed(scope, token)) && !token.operand) checkIncome(token, scope);
  const signed = !token.operand && Number(token.column.min) < 0 && /^(amount|total)$/.test(token.column.label);
  return signed ? outgoings(words, token, scope) : words;
}
