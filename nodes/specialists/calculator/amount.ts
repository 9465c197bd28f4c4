import type { BigNumber } from "mathjs";
import { conversion, mathjs } from "../../../services/units/convert.js";
import { AssayError } from "../../../state/errors.js";
import { cancelled, factorBetween, factorBetweenShares } from "./unit-scale.js";
import { NO_UNIT, type Powers, product, writeUnit } from "./unit-text.js";

/** One number or a whole column, in decimal arithmetic, so that 0.1 + 0.2 - 0.3 is 0. */
export interface Amount {
  values: (BigNumber | null)[];
  unit: Powers;
  /** For a column, the reference to the rows that its values follow. */
  rows?: string;
  /** A temperature difference, which converts without the offset between the scales. */
  difference?: boolean;
  /** It comes from an earlier step, at least in part. */
  earlier?: boolean;
}

/** Of the 64 that are kept. The rest are noise, which would leave 1 / 3 * 3 short of 1. */
export const SURE_DIGITS = 56;

export const decimal = (value: number | string): BigNumber => mathjs().bignumber(value);
export const declined = (message: string) => new AssayError("declined", message);
export const isTemperature = ({ unit }: Pick<Amount, "unit">): boolean => /^(°C|°F|K)$/.test(writeUnit(unit));
const isPercent = ({ unit }: Amount): boolean => writeUnit(unit) === "%";
const isBare = ({ unit, earlier }: Amount): boolean => unit.size === 0 && !earlier;
const describe = (unit: Powers): string => writeUnit(unit) || "a number with no unit";

export function each(amount: Amount, change: (value: BigNumber) => BigNumber): Amount {
  return { ...amount, values: amount.values.map((value) => value && change(value)) };
}

/** Row by row. An empty cell stays empty. */
export function paired(a: Amount, b: Amount, combine: (a: BigNumber, b: BigNumber) => BigNumber): Amount {
  if (a.rows && b.rows && a.rows !== b.rows) {
    throw new AssayError("bad_query", "Columns of two steps cannot be paired by row. Get both from one query.");
  }
  const values = (a.rows ? a : b).values.map((_, row) => {
    const [left, right] = [a.values[a.rows ? row : 0], b.values[b.rows ? row : 0]];
    return left && right ? combine(left, right) : null;
  });
  return { ...a, values, rows: a.rows ?? b.rows, earlier: a.earlier || b.earlier };
}

/** A size such as the 5/9 K of a °F is known to 15 digits, so the digits that it spoils are dropped. */
export function converted(amount: Amount, unit: Powers): Amount {
  const { factor, exact } = factorBetween(amount.unit, unit) ?? factorBetweenShares(amount.unit, unit) ?? {};
  if (!factor) {
    throw declined(`The units do not match: ${describe(amount.unit)} cannot be converted to ${describe(unit)}.`);
  }
  const scale = isTemperature(amount) && !amount.difference && conversion(writeUnit(amount.unit), writeUnit(unit));
  if (scale && scale.offset !== 0) {
    return { ...each(amount, (value) => value.times(factor).plus(scale.offset).toDecimalPlaces(9)), unit };
  }
  if (factor.eq(1)) return { ...amount, unit };
  return {
    ...each(amount, (value) => (exact ? value.times(factor) : value.times(factor).toSignificantDigits(13))),
    unit,
  };
}

/** `b` in the unit of `a`, for adding or comparing them. */
export function alike(a: Amount, b: Amount): Amount {
  if (factorBetween(b.unit, a.unit) !== undefined && isPercent(a) === isPercent(b)) return converted(b, a.unit);
  throw declined(`The units do not match: ${describe(a.unit)} and ${describe(b.unit)} measure different things.`);
}

/** A percentage added to an amount is a share of that amount, as on a till: 200 + 10% is 220. */
export function add(a: Amount, b: Amount, sign: 1 | -1): Amount {
  const combine = (left: BigNumber, right: BigNumber) => {
    const sum = left.plus(right.times(sign));
    return left.e - sum.e > SURE_DIGITS ? decimal(0) : sum;
  };
  // A bare number next to a cell is in the cell's unit: "add 5 to that", or 100 less a rate.
  if (isBare(b) && a.earlier) return paired(a, b, combine);
  if (isBare(a) && b.earlier && (!isPercent(b) || a.values[0]?.eq(100)))
    return paired({ ...a, unit: b.unit, difference: b.difference }, b, combine);
  if (isPercent(b) && !isPercent(a)) return paired(a, b, (left, right) => combine(left, left.times(right).div(100)));
  if (!isTemperature(a) || !isTemperature(b)) return paired(a, alike(a, b), combine);
  const [first, second] = [writeUnit(a.unit), writeUnit(b.unit)];
  const rise = b.difference || (sign === 1 && second === "K" && !a.difference);
  const open = !rise && !a.difference && first !== second && (sign === 1 || second === "K");
  if (open) throw declined(`The amount in ${second} may be a temperature or a difference. Give both in ${first}.`);
  const difference = rise ? a.difference : sign === -1 && !a.difference;
  return { ...paired(a, converted({ ...b, difference: rise }, a.unit), combine), difference };
}

export function nonZero(divisor: BigNumber): BigNumber {
  if (divisor.isZero()) throw declined("Division by zero has no answer.");
  return divisor;
}

/** A percentage is a fraction here, except that a cell's percentage times or over a plain number is still one. */
export function multiply(a: Amount, b: Amount, exponent: 1 | -1): Amount {
  const raw = paired(a, b, (left, right) => (exponent === 1 ? left.times(right) : left.div(nonZero(right))));
  if (isPercent(a) && isBare(b) && exponent === -1)
    return a.earlier && b.values[0]?.eq(100) ? { ...raw, unit: NO_UNIT } : raw;
  const unit = product(a.unit, b.unit, exponent);
  const scaled = (share: Amount, other: Amount) => isPercent(share) && share.earlier && isBare(other);
  if (exponent === 1 && (scaled(a, b) || scaled(b, a))) return { ...raw, unit };
  const whole = new Map([...unit].filter(([symbol]) => symbol !== "%"));
  const result = converted({ ...raw, unit, difference: true }, cancelled(whole));
  // Degrees that come out of other units, as from watts over W/K, are a difference.
  const reading = [a, b].some((amount) => isTemperature(amount) && !amount.difference);
  return { ...result, difference: isTemperature(result) && !reading };
}

export function plainNumber(amount: Amount, role: string): Amount {
  if (factorBetween(amount.unit, NO_UNIT) !== undefined) return converted(amount, NO_UNIT);
  throw declined(`${role} must be a plain number, not an amount in ${writeUnit(amount.unit)}.`);
}

/** Roots of a whole column are worked in floating point, which is far quicker. */
export function power(base: Amount, exponent: Amount): Amount {
  const by = plainNumber(exponent, "An exponent");
  const from = isPercent(base) || by.rows ? plainNumber(base, "The base of a column of exponents") : base;
  const unit = product(NO_UNIT, from.unit, by.values[0]?.toNumber());
  if ([...unit.values()].some((value) => !Number.isInteger(value))) {
    throw declined(`That power of an amount in ${writeUnit(from.unit)} has no unit.`);
  }
  const raised = paired(from, by, (left, right) => {
    if (right.isNegative()) nonZero(left);
    return right.isInteger() || !(from.rows ?? by.rows)
      ? left.pow(right)
      : decimal(left.toNumber() ** right.toNumber());
  });
  return { ...raised, unit };
}
