import { AssayError } from "../../../../state/errors.js";
import type { ToolContext } from "../../../../state/specialist.js";
import type { Column } from "../../../../state/table.js";
import { type Amount, alike, converted, decimal, isTemperature, plainNumber } from "../amount.js";
import { checkText } from "../calculate.js";
import { type Algebra, decimalAlgebra, evaluate } from "../evaluate.js";
import { isDifference, type Lifted, liftOperands } from "../operands.js";
import { powersOf } from "../unit-text.js";

/**
 * A constant, or a column in floating point with NaN for an empty cell. The calculator's own rules work out a column's
 * unit and conversion once, on a stand-in, so that both agree and no row pays for decimal arithmetic.
 */
export interface Vector {
  amount: Amount;
  cells?: Float64Array;
}

/** Large, so that a conversion's rounding leaves its factor exact to the last digits. */
const PROBE = 1e4;
const NAME = /\$\{[^{}]*\}|(?<![\p{L}\d_.°]|\d\s{1,9})[\p{L}_][\p{L}\d_]*(?![\p{L}\d_]|\s*\()/gu;
const NUMBER_AND_UNIT = /\d\s?[\p{L}°²³/·]*[/·]$/u;
const exact = decimalAlgebra(() => {});

const standIn = ({ amount, cells }: Vector, value: number): Amount =>
  cells ? { ...amount, values: [decimal(value)] } : amount;
const numberOf = ({ values }: Amount): number => values[0]?.toNumber() ?? Number.NaN;

/** Applies a change of unit, which is a factor and perhaps an offset. */
export function rescaled(vector: Vector, change: (amount: Amount) => Amount): Vector {
  if (!vector.cells) return { amount: change(vector.amount) };
  const [offset, amount] = [numberOf(change(standIn(vector, 0))), change(standIn(vector, PROBE))];
  const factor = (numberOf(amount) - offset) / PROBE;
  return { amount, cells: factor === 1 && offset === 0 ? vector.cells : vector.cells.map((x) => x * factor + offset) };
}

const inKelvin = (vector: Vector): Vector =>
  isTemperature(vector.amount) && vector.amount.difference
    ? rescaled(vector, (amount) => converted(amount, powersOf("K")))
    : vector;

function zipped(a: Vector, b: Vector, combine: (x: number, y: number) => number): Float64Array | undefined {
  const [x, y] = [numberOf(a.amount), numberOf(b.amount)];
  return (a.cells ?? b.cells)?.map((_, row) => combine(a.cells?.[row] ?? x, b.cells?.[row] ?? y));
}

function operate(sign: string, a: Vector, b: Vector): Vector {
  const at = (x: number, y: number) => exact.operate(sign, standIn(a, x), standIn(b, y));
  const amount = at(1, 1);
  if (!a.cells && !b.cells) return inKelvin({ amount });
  if (sign === "^") {
    if (b.cells) throw new AssayError("bad_query", "An exponent must be a constant, not a column.");
    const [factor, exponent] = [numberOf(amount), numberOf(plainNumber(b.amount, "An exponent"))];
    return { amount, cells: a.cells?.map((x) => factor * x ** exponent) };
  }
  if (sign === "*" || sign === "/") {
    const factor = numberOf(amount);
    const one = (side: Vector) => ({ ...side, amount: { ...side.amount, values: [decimal(1)] } });
    const cells = zipped(one(a), one(b), (x, y) =>
      sign === "*" ? factor * x * y : y === 0 ? Number.NaN : (factor * x) / y,
    );
    return inKelvin({ amount, cells });
  }
  // A sum is linear in each side. The product term is a percentage of the left one.
  const value = (x: number, y: number) => at(x, y).values[0] ?? decimal(0);
  const [base, left, right] = [value(0, 0), value(PROBE, 0), value(0, PROBE)];
  const cross = value(PROBE, PROBE).minus(left).minus(right).plus(base).toNumber() / PROBE ** 2;
  const [offset, perX, perY] = [
    base.toNumber(),
    left.minus(base).toNumber() / PROBE,
    right.minus(base).toNumber() / PROBE,
  ];
  const cells = zipped(a, b, (x, y) => {
    const sum = offset + perX * x + perY * y + cross * x * y;
    return Math.abs(sum) < 1e-11 * (Math.abs(perX * x) + Math.abs(perY * y)) ? 0 : sum;
  });
  const points = sign === "-" && [a, b].every((side) => side.amount.unit.has("%"));
  return inKelvin({ amount: points ? { ...amount, difference: true } : amount, cells });
}

const OF_CELL = new Map(
  Object.entries({ abs: Math.abs, floor: Math.floor, ceil: Math.ceil, sqrt: Math.sqrt, delta: (x: number) => x }),
);
const OF_PLAIN_CELL = new Map(Object.entries({ exp: Math.exp, ln: Math.log, log10: Math.log10 }));
const OF_CELLS = new Map(Object.entries({ min: Math.min, max: Math.max }));
export const ROW_FUNCTIONS = [...OF_CELLS.keys(), ...OF_CELL.keys(), ...OF_PLAIN_CELL.keys()];

function call(name: string, vectors: Vector[]): Vector {
  const column = vectors.find(({ cells }) => cells);
  if (!column)
    return inKelvin({
      amount: exact.call(
        name,
        vectors.map(({ amount }) => amount),
      ),
    });
  const [pick, plain] = [OF_CELLS.get(name), OF_PLAIN_CELL.get(name)];
  if (pick && vectors.length > 1) {
    // A bare number is in the column's unit, as the 0 of max(18 °C - outdoor, 0).
    const like = (amount: Amount) =>
      amount.unit.size === 0 && !amount.earlier ? amount : alike(column.amount, amount);
    const sides = vectors.map((vector) =>
      rescaled(vector, (amount) => like({ ...amount, difference: amount.difference || column.amount.difference })),
    );
    const constants = sides.map(({ amount }) => numberOf(amount));
    const picked = (row: number) => pick(...sides.map(({ cells }, side) => cells?.[row] ?? constants[side] ?? 0));
    return { amount: column.amount, cells: column.cells?.map((_, row) => picked(row)) };
  }
  const change = plain ?? OF_CELL.get(name);
  if (!change || vectors.length > 1) {
    const usage = `Row by row there are ${ROW_FUNCTIONS.join(", ")}; min and max take two values. To aggregate, set fn.`;
    throw new AssayError("bad_query", `${name} cannot be applied to a column like that. ${usage}`);
  }
  const isPlain = plain || (name === "sqrt" && column.amount.unit.has("%"));
  const argument = isPlain ? rescaled(column, (amount) => plainNumber(amount, "The function's argument")) : column;
  return inKelvin({ amount: exact.call(name, [standIn(argument, 1)]), cells: argument.cells?.map((x) => change(x)) });
}

/** Works out an expression that names `columns`, whose cells `read` gives. */
export function overColumns(
  expression: string,
  columns: Column[],
  read: (column: Column) => Float64Array,
  resolve: ToolContext["resolve"],
): Vector & Pick<Lifted, "shown" | "constants"> {
  checkText(expression);
  const marks = new Map(columns.map((column) => [`\${${column.name}}`, column]));
  const marked = expression.replace(NAME, (name, start: number) =>
    marks.has(`\${${name}}`) && !(/^(?:h|s|m|K|W|kg)$/.test(name) && NUMBER_AND_UNIT.test(expression.slice(0, start)))
      ? `\${${name}}`
      : name,
  );
  const lifted = liftOperands(marked, (reference) => {
    const column = marks.get(reference);
    return column ? { value: [1], unit: column.unit, column: column.name } : resolve(reference);
  });
  const algebra: Algebra<Vector> = {
    operand({ rows, ...amount }) {
      if (!rows) return { amount: exact.operand(amount) };
      const column = marks.get(rows);
      if (!column)
        throw new AssayError(
          "bad_query",
          "Name a column of rows by its name alone. Pair other columns with align first.",
        );
      return { amount: { ...amount, difference: isDifference(column) }, cells: read(column) };
    },
    operate,
    negate: ({ amount, cells }) => ({ amount: exact.negate(amount), cells: cells?.map((x) => -x) }),
    call,
  };
  const hint = `, nor one of the columns ${columns.map(({ name }) => name).join(", ")}`;
  return { ...evaluate(lifted, algebra, hint), shown: lifted.shown, constants: lifted.constants };
}
