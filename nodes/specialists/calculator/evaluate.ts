import type { MathNode } from "mathjs";
import { mathjs } from "../../../services/units/convert.js";
import { AssayError } from "../../../state/errors.js";
import { type Amount, add, decimal, declined, each, multiply, power } from "./amount.js";
import { call } from "./functions.js";
import type { Lifted } from "./operands.js";
import { NO_UNIT } from "./unit-text.js";

const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
]);

const SIGNS = new Map(Object.entries({ "**": "^", "×": "*", "÷": "/", "−": "-" }));

const BINARY = new Map<string, (a: Amount, b: Amount) => Amount>([
  ["+", (a, b) => add(a, b, 1)],
  ["-", (a, b) => add(a, b, -1)],
  ["*", (a, b) => multiply(a, b, 1)],
  ["/", (a, b) => multiply(a, b, -1)],
  ["^", power],
]);

const faulty = (what: string) =>
  new AssayError("bad_query", `${what} Write numbers with their units, references, + - * / ^, brackets and functions.`);

function parsed(skeleton: string): MathNode {
  // mathjs would pass over a comment, and so drop part of the expression.
  const stray = /[^\p{L}\d\s$_+\-*/^(),]/u.exec(skeleton)?.[0];
  if (stray) throw faulty(`An expression cannot hold "${stray}" there.`);
  try {
    return mathjs().parse(skeleton.replace(/\s+/g, " "));
  } catch {
    throw faulty("The expression is not well formed.");
  }
}

function real(amount: Amount): Amount {
  for (const value of amount.values) {
    if (value?.isNaN()) throw declined("A root of a negative number is not a real number.");
    if (value && !(Math.abs(value.e) < 308)) throw declined("That is beyond the range of 1e-307 to 1e308.");
  }
  return amount;
}

/** What the parts of an expression mean for one kind of value. */
export interface Algebra<Value> {
  operand(amount: Amount): Value;
  operate(sign: string, a: Value, b: Value): Value;
  negate(value: Value): Value;
  call(name: string, values: Value[]): Value;
}

/** mathjs only parses. The kinds of node named here are all that can run. */
export function evaluate<Value>({ skeleton, operands }: Lifted, algebra: Algebra<Value>, hint = ""): Value {
  const math = mathjs();
  function visit(node: MathNode): Value {
    if (math.isParenthesisNode(node)) return visit(node.content);
    if (math.isFunctionNode(node)) return algebra.call(node.fn.name, node.args.map(visit));
    if (math.isSymbolNode(node)) {
      const constant = CONSTANTS.get(node.name);
      const amount = constant ? { values: [decimal(constant)], unit: NO_UNIT } : operands.get(node.name);
      if (!amount) throw faulty(`"${node.name}" is not a known unit after a number${hint}.`);
      return algebra.operand(amount);
    }
    if (!math.isOperatorNode(node)) throw faulty("The expression is not arithmetic.");
    const [a, b] = node.args.map(visit);
    if (node.implicit) throw faulty("An operator is missing.");
    if (!a || !BINARY.has(node.op)) throw faulty(`"${node.op}" is not an operator.`);
    if (b) return algebra.operate(node.op, a, b);
    return node.op === "-" ? algebra.negate(a) : a;
  }
  return visit(parsed(skeleton.replace(/\*\*|[×÷−]/g, (sign) => SIGNS.get(sign) ?? sign)));
}

export const decimalAlgebra = (warn: (sentence: string) => void): Algebra<Amount> => ({
  operand: real,
  operate: (sign, a, b) => real((BINARY.get(sign) ?? power)(a, b)),
  negate: (amount) => each(amount, (value) => value.negated()),
  call: (name, amounts) => real(call(name, amounts, warn)),
});
