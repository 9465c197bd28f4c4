import { formatNumber } from "../../../services/text/prose.js";
import { wordsOf } from "../../../services/text/words.js";
import { AssayError } from "../../../state/errors.js";
import type { ToolContext } from "../../../state/specialist.js";
import type { Column } from "../../../state/table.js";
import type { Quantity } from "../../../state/workflow.js";
import { type Amount, decimal, declined } from "./amount.js";
import { at, NO_UNIT, type Powers, powersOf, reciprocalAt, unitAt, writeUnit } from "./unit-text.js";

const OPERAND = /\$\{[^{}]*\}|(?<![\p{L}\d_.])(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?/giu;
const MOST_ROWS = 500_000;
const SPACE = /\s*/y;
const DIFFERENCE_WORDS = new Set("difference diff change delta range spread rise drop std stddev deviation".split(" "));

export interface Lifted {
  /** The expression with a symbol in place of each number or reference and its unit. */
  skeleton: string;
  operands: Map<string, Amount>;
  /** The expression with each reference's value or name, for a reader. */
  shown: string;
  constants: Quantity[];
}

/** Takes the operands out, so that mathjs never reads a unit: its ton is 907 kg, and it has no money. */
export function liftOperands(expression: string, resolve: ToolContext["resolve"]): Lifted {
  const lifted: Lifted = { skeleton: "", operands: new Map(), shown: "", constants: [] };
  let done = 0;
  for (const { 0: text, index: start } of expression.matchAll(OPERAND)) {
    if (start < done) continue;
    const end = start + text.length;
    const next = end + (at(SPACE, expression, end)?.[0].length ?? 0);
    const unit = unitAt(expression, next) ?? (text.startsWith("$") ? undefined : reciprocalAt(expression, next));
    const { amount, shown } = text.startsWith("$")
      ? referred(text, resolve, unit?.powers)
      : literal(text, unit?.powers);
    if (!amount.earlier) lifted.constants.push({ value: Number(text), unit: writeUnit(amount.unit) || undefined });
    const symbol = `$${lifted.operands.size}`;
    const between = expression.slice(done, start);
    lifted.operands.set(symbol, amount);
    lifted.skeleton += `${between} ${symbol} `;
    lifted.shown += between + shown;
    done = unit?.end ?? end;
  }
  const rest = expression.slice(done);
  return { ...lifted, skeleton: lifted.skeleton + rest, shown: (lifted.shown + rest).replaceAll(" * ", " × ").trim() };
}

export const isDifference = ({ name, difference }: Column): boolean =>
  difference ?? wordsOf(name).some((word) => DIFFERENCE_WORDS.has(word));

export function withUnit(number: string, unit: Powers): string {
  const symbol = writeUnit(unit).replace(/^1\//, "/");
  return symbol === "%" || !symbol
    ? number + symbol
    : `${number} ${number === "1" ? symbol.replace(/^(day|week|month|year)s$/, "$1") : symbol}`;
}

function literal(text: string, unit = NO_UNIT): { amount: Amount; shown: string } {
  return { amount: { values: [decimal(text)], unit }, shown: withUnit(text, unit) };
}

function referred(text: string, resolve: ToolContext["resolve"], stated?: Powers): { amount: Amount; shown: string } {
  const { value, unit: own, column = "value", table } = resolve(text);
  const unit = own ? powersOf(own) : (stated ?? NO_UNIT);
  if (stated && writeUnit(stated) !== writeUnit(unit)) {
    throw new AssayError("bad_query", `${column} is in ${own}, not ${writeUnit(stated)}. Leave the unit out.`);
  }
  if (value === null) throw declined(`The earlier step found no ${column}, so there is nothing to calculate with.`);
  const cells: unknown[] = Array.isArray(value) ? value : [value];
  if (cells.length > MOST_ROWS) {
    throw new AssayError("bad_query", `A column may have ${formatNumber(MOST_ROWS)} rows. Aggregate it in the query.`);
  }
  const values = cells.map((cell) => {
    if (cell === null || typeof cell === "number") return cell === null ? null : decimal(cell);
    throw new AssayError("bad_query", `${text} holds something other than numbers. Name a column of numbers.`);
  });
  const difference = isDifference(table?.columns.find(({ name }) => name === column) ?? { name: column });
  const amount = { values, unit, difference, earlier: true };
  if (typeof value !== "number")
    return { amount: { ...amount, rows: text.replace(/\].*/s, "].data}") }, shown: column };
  const shown = withUnit(formatNumber(value, { exact: true }), unit);
  return { amount, shown: value < 0 ? `(${shown})` : shown };
}
