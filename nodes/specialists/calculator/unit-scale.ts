import type { BigNumber } from "mathjs";
import { mathjs } from "../../../services/units/convert.js";
import { readAmountUnit, UNIT_SYMBOLS } from "../../../services/units/spellings.js";
import { NO_UNIT, type Powers, powersOf, product, writeUnit } from "./unit-text.js";

interface Scale {
  /** In SI units. A degree counts as a difference. */
  size: number;
  dimensions: Powers;
}

function scaleOfSymbol(symbol: string): Scale {
  if (symbol === "%") return { size: 0.01, dimensions: NO_UNIT };
  const name = readAmountUnit(symbol)?.math;
  if (!name) return { size: 1, dimensions: new Map([[symbol, 1]]) };
  const { value, dimensions } = mathjs().unit(/^\d/.test(name) ? name : `1 ${name}`);
  return { size: value, dimensions: new Map(dimensions.map((power, index) => [`#${index}`, power])) };
}

/** What to multiply by to go from one unit to the other. Undefined when they measure different things. */
export function factorBetween(from: Powers, to: Powers): { factor: BigNumber; exact: boolean } | undefined {
  let factor = mathjs().bignumber(1);
  let exact = true;
  let dimensions = NO_UNIT;
  for (const [symbol, power] of product(from, to, -1)) {
    const scale = scaleOfSymbol(symbol);
    const size = mathjs().bignumber(scale.size.toPrecision(15));
    factor = factor.times(size.pow(power));
    exact &&= size.precision() < 14;
    dimensions = product(dimensions, scale.dimensions, power);
  }
  return dimensions.size === 0 ? { factor, exact } : undefined;
}

const PARTS_PER_WHOLE = new Map([
  ["%", 100],
  ["ppm", 1_000_000],
]);

/** Only for a conversion that is asked for. In arithmetic ppm stays a unit, so that twice 5 ppm is 10 ppm. */
export function factorBetweenShares(from: Powers, to: Powers): ReturnType<typeof factorBetween> {
  const [given, wanted] = [from, to].map((unit) => PARTS_PER_WHOLE.get(writeUnit(unit)));
  return given && wanted ? { factor: mathjs().bignumber(wanted).div(given), exact: true } : undefined;
}

/** Units of one kind become the first of them, so that tonnes times dollars per kilogram gives dollars. */
export function cancelled(powers: Powers): Powers {
  let result = NO_UNIT;
  const alone = (symbol: string): Powers => new Map([[symbol, 1]]);
  for (const [symbol, power] of powers) {
    const kin = [...result.keys()].find((other) => factorBetween(alone(symbol), alone(other)) !== undefined);
    result = product(result, alone(kin ?? symbol), power);
  }
  return factorBetween(result, NO_UNIT) === undefined ? result : NO_UNIT;
}

/** The single unit that a product is better known by, as kWh for kW·h, if one differs by a power of ten at most. */
export function betterKnown(powers: Powers): Powers {
  if (powers.size < 2) return powers;
  const named = UNIT_SYMBOLS.map((symbol) => powersOf(symbol)).flatMap((candidate) => {
    const tens = Math.abs(Math.log10(factorBetween(powers, candidate)?.factor.toNumber() ?? Number.NaN));
    return candidate.size === 1 && Math.abs(tens - Math.round(tens)) < 1e-9 ? [{ candidate, tens }] : [];
  });
  return named.sort((a, b) => a.tens - b.tens)[0]?.candidate ?? powers;
}
