import type { BigNumber } from "mathjs";
import { AssayError } from "../../../state/errors.js";
import {
  type Amount,
  alike,
  decimal,
  declined,
  each,
  isTemperature,
  nonZero,
  paired,
  plainNumber,
  power,
  SURE_DIGITS,
} from "./amount.js";
import { NO_UNIT, product, writeUnit } from "./unit-text.js";

type Arguments = [Amount, ...Amount[]];
interface Definition {
  /** The fewest and the most arguments. */
  takes: [number, number];
  apply(amounts: Arguments, warn: (sentence: string) => void): Amount;
}

const LARGEST_FACTORIAL = 170;

const number = (value: number): Amount => ({ values: [decimal(value)], unit: NO_UNIT });
const sure = (value: BigNumber) => value.toSignificantDigits(SURE_DIGITS);
const sum = (values: BigNumber[]) => values.reduce((total, value) => total.plus(value), decimal(0));
const mean = (values: BigNumber[]) => sum(values).div(values.length);

/** Over all the cells and numbers given, in the unit of the first. */
function aggregate(reduce: (values: BigNumber[]) => BigNumber, override: Partial<Amount> = {}): Definition {
  return {
    takes: [1, Infinity],
    apply(amounts, warn) {
      const [first] = amounts;
      const cells = amounts.flatMap((amount) => alike(first, amount).values);
      const values = cells.filter((value) => value !== null);
      const empty = cells.length - values.length;
      if (values.length === 0 && !override.unit) throw declined("The earlier step has no figures to work on.");
      if (empty > 0) warn(empty === 1 ? "1 empty cell was left out." : `${empty} empty cells were left out.`);
      const earlier = amounts.some((amount) => amount.earlier);
      return { ...first, rows: undefined, earlier, values: [reduce(values)], ...override };
    },
  };
}

function median(values: BigNumber[]): BigNumber {
  const sorted = values.toSorted((a, b) => a.comparedTo(b));
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

function sampleDeviation(values: BigNumber[]): BigNumber {
  if (values.length < 2) throw declined("A standard deviation needs two values or more.");
  const centre = mean(values);
  const squares = values.map((value) => value.minus(centre).pow(2));
  return sum(squares)
    .div(values.length - 1)
    .sqrt();
}

/** A half rounds away from zero. */
export function round(value: BigNumber, decimals: BigNumber): BigNumber {
  if (!decimals.isInteger() || decimals.abs().gt(15)) throw declined("Round to a whole number of decimals, up to 15.");
  return sure(value).toNearest(decimal(10).pow(decimals.negated()));
}

function factorial(value: BigNumber): BigNumber {
  if (!value.isInteger() || value.isNegative() || value.gt(LARGEST_FACTORIAL)) {
    throw declined(`A factorial needs a whole number from 0 to ${LARGEST_FACTORIAL}.`);
  }
  return Array.from({ length: value.toNumber() }).reduce((total: BigNumber, _, at) => total.times(at + 1), decimal(1));
}

const unary = (apply: (amount: Amount) => Amount): Definition => ({
  takes: [1, 1],
  apply: ([amount]) => apply(amount),
});
const keepingUnit = (change: (value: BigNumber) => BigNumber) => unary((amount) => each(amount, change));

function logarithm(of: (value: number) => number): (value: BigNumber) => BigNumber {
  return (value) => {
    if (value.lte(0)) throw declined("Only a number above zero has a logarithm.");
    return decimal(of(value.toNumber()));
  };
}

const ofNumber = (change: (value: BigNumber) => BigNumber) =>
  unary((amount) => each(plainNumber(amount, "The function's argument"), change));

function cubeRoot(amount: Amount): Amount {
  const unit = product(NO_UNIT, amount.unit, 1 / 3);
  if (![...unit.values()].every(Number.isInteger)) throw declined(`${writeUnit(amount.unit)} has no cube root.`);
  return { ...each(amount, (value) => decimal(Math.cbrt(value.toNumber()))), unit };
}

/** All that an expression may call. */
export const FUNCTIONS = new Map<string, Definition>(
  Object.entries({
    sum: aggregate(sum),
    mean: aggregate(mean),
    median: aggregate(median),
    min: aggregate((values) => values.reduce((a, b) => (b.lt(a) ? b : a))),
    max: aggregate((values) => values.reduce((a, b) => (b.gt(a) ? b : a))),
    std: aggregate(sampleDeviation, { difference: true }),
    count: aggregate((values) => decimal(values.length), { unit: NO_UNIT }),
    abs: keepingUnit((value) => value.abs()),
    floor: keepingUnit((value) => sure(value).floor()),
    ceil: keepingUnit((value) => sure(value).ceil()),
    sqrt: unary((amount) => power(amount, number(0.5))),
    cbrt: unary(cubeRoot),
    exp: ofNumber((value) => decimal(Math.exp(value.toNumber()))),
    ln: ofNumber(logarithm(Math.log)),
    log10: ofNumber(logarithm(Math.log10)),
    log2: ofNumber(logarithm(Math.log2)),
    factorial: ofNumber(factorial),
    delta: unary((amount) => ({ ...amount, difference: isTemperature(amount) })),
    mod: {
      takes: [2, 2],
      apply: ([a, b = a]) => paired(a, alike(a, b), (left, right) => sure(left).mod(nonZero(right))),
    },
    round: {
      takes: [1, 2],
      apply: ([amount, places = number(0)]) => paired(amount, plainNumber(places, "The number of decimals"), round),
    },
  } satisfies Record<string, Definition>),
);

export function call(name: string, [first, ...rest]: Amount[], warn: (sentence: string) => void): Amount {
  const definition = FUNCTIONS.get(name);
  if (!definition) {
    throw new AssayError("bad_query", `There is no function "${name}". Use ${[...FUNCTIONS.keys()].join(", ")}.`);
  }
  const [fewest, most] = definition.takes;
  if (first && rest.length + 1 >= fewest && rest.length < most) return definition.apply([first, ...rest], warn);
  throw new AssayError("bad_query", `${name} cannot take ${first ? rest.length + 1 : 0} arguments.`);
}
