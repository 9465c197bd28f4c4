import { z } from "zod";
import { isMeasure } from "../../../services/text/prose.js";
import { snakeCase } from "../../../services/text/words.js";
import { readAmountUnit } from "../../../services/units/spellings.js";
import { AssayError } from "../../../state/errors.js";
import type { Assumption } from "../../../state/evidence.js";
import { defineTool, type ToolContext } from "../../../state/specialist.js";
import type { Column, Rows } from "../../../state/table.js";
import { type Amount, converted, decimal, declined, each, isTemperature } from "./amount.js";
import { decimalAlgebra, evaluate } from "./evaluate.js";
import { FUNCTIONS, round } from "./functions.js";
import { type Lifted, liftOperands } from "./operands.js";
import { betterKnown } from "./unit-scale.js";
import { powersOf, writeUnit } from "./unit-text.js";

export const RESULT = "result";
export const DIFFERENCE = "difference";

const LONGEST_EXPRESSION = 2000;
const MOST_BRACKETS = 100;
const TIMES_HUNDRED = /\*\s*100(?:\.0+)?\s*(?:$|[-+*/),])|(?:^|\()\s*100(?:\.0+)?\s*\*/;

/** Units whose size is a convention. It is stated when one of them is converted to a unit outside its group. */
const CONVENTIONS: [units: string[], Omit<Assumption, "from">][] = [
  [["months", "years"], { name: "length of a year", value: 365.25, unit: "days" }],
  [["gal", "qt", "pt", "cup", "fl oz"], { name: "liquid measures", value: "US" }],
];

const Input = z.object({
  expression: z.string().describe("such as 1500 W * 8 h, or sum(${step[0].data.*.weight}) / ${step[1].value}"),
  unit: z.string().optional().describe("to convert the result to, such as kWh, or % for a fraction"),
  decimals: z.number().optional().describe("to round the result to, only if the user asks"),
  name: z.string().optional().describe("of the result's column"),
});

export function checkText(expression: string): void {
  if (expression.length > LONGEST_EXPRESSION || expression.split("(").length - 1 > MOST_BRACKETS) {
    throw declined(
      `A calculation may have ${LONGEST_EXPRESSION} characters and ${MOST_BRACKETS} brackets. Split it up.`,
    );
  }
  if (/\d,\d{3}(?!\d)/.test(expression)) {
    throw new AssayError("bad_query", "Write numbers without thousands marks, and a space after each comma.");
  }
}

export const calculate = defineTool({
  name: "calculate",
  description: `Arithmetic with units. Write each number with its unit; references bring their own. Never write a \
conversion factor: set unit. Has + - * / ^, pi, ${[...FUNCTIONS.keys()].join(", ")}. delta(9 °F) is a temperature \
difference. A column is worked row by row unless aggregated.`,
  input: Input,
  effect: "read",
  keepsReferences: true,
  run(input, { resolve }) {
    checkText(input.expression);
    const warnings = new Set<string>();
    const lifted = liftOperands(input.expression, resolve);
    const worked = evaluate(
      lifted,
      decimalAlgebra((sentence) => warnings.add(sentence)),
    );
    const unrounded = inUnit(worked, input);
    const amount =
      input.decimals === undefined ? unrounded : each(unrounded, (value) => round(value, decimal(input.decimals ?? 0)));
    if (amount.values.some((value) => value?.abs().gt(Number.MAX_SAFE_INTEGER))) {
      warnings.add("Only the leading digits of so large a number are exact.");
    }
    const named = snakeCase(input.name ?? "");
    const isDifference = isTemperature(amount) && amount.difference && !named.endsWith(DIFFERENCE);
    const name = [named, isDifference && DIFFERENCE].filter(Boolean).join("_") || RESULT;
    const unit = writeUnit(amount.unit) || undefined;
    return {
      table: tableOf(amount, { name, unit, role: "measure" }, resolve),
      query: lifted.shown,
      interpretation: `Calculate ${lifted.shown}${input.unit ? `, in ${unit}` : ""}${input.decimals === undefined ? "" : ", rounded"}`,
      constants: lifted.constants,
      assumptions: conventionsUsed(lifted, amount),
      warnings: [...warnings],
    };
  },
});

export function inUnit(amount: Amount, { expression, unit }: z.infer<typeof Input>): Amount {
  if (!unit?.trim()) return converted(amount, betterKnown(amount.unit));
  const wanted = powersOf(unit.trim());
  if (amount.unit.size > 0) return converted(amount, wanted);
  // A fraction that the expression has multiplied by 100 is a percentage already.
  if (writeUnit(wanted) === "%")
    return TIMES_HUNDRED.test(expression) ? { ...amount, unit: wanted } : converted(amount, wanted);
  const message = `The result has no unit, so it cannot be converted to ${writeUnit(wanted)}. Give each number its unit.`;
  throw new AssayError(amount.earlier ? "declined" : "bad_query", message);
}

function conventionsUsed({ operands }: Lifted, result: Amount): Assumption[] {
  const symbols = [...operands.values(), result].flatMap(({ unit }) => [...unit.keys()]);
  const dimension = (symbol: string) => readAmountUnit(symbol)?.dimension.replace("length", "volume");
  return CONVENTIONS.filter(([units]) => {
    const others = symbols.filter((symbol) => !units.includes(symbol));
    return symbols.some(
      (symbol) => units.includes(symbol) && others.some((other) => dimension(other) === dimension(symbol)),
    );
  }).map(([, assumption]) => ({ ...assumption, from: "default" }));
}

/** A column's results stand beside the labels of the rows that they were worked from. */
function tableOf({ values, rows }: Amount, column: Column, resolve: ToolContext["resolve"]): Rows {
  // Adding 0 turns -0 into 0.
  const numbers = values.map((value) => value && value.toNumber() + 0);
  const table = rows ? resolve(rows).table : undefined;
  const labels =
    table?.columns.flatMap(({ name }, index) =>
      name === column.name || isMeasure(table, index) ? [] : { name, index },
    ) ?? [];
  return {
    columns: [...labels.map(({ name }): Column => ({ name, role: "label" })), column],
    rows: numbers.map((value, row) => [...labels.map(({ index }) => table?.rows[row]?.[index]), value]),
  };
}
