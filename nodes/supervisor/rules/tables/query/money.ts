import { type Scope, typed } from "../grammar/cursor.js";
import { fieldOf } from "../schema.js";
import { is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { columnsFor } from "../words/concepts.js";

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
  if (/\b(supplier|vendor|payee|expense|purchase)\b/.test(names) && !/\b(customer|client|buyer)\b/.test(names))
    throw new Unclear(token, `No column holds {}, and the ${column.label} seems to be money paid out.`, [column.label]);
  scope.notes.push(`No column is named "${typed(scope, token)}", so I took the ${column.label}.`);
}

/** Checks that "spend" or "revenue", where no column has that name, can be read off the column that stands for it. */
export function readMoneyWords(words: Token[], scope: Scope): Token[] {
  const token = ofKind(words, "column").find(({ total }) => total);
  if (!token) return words;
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
