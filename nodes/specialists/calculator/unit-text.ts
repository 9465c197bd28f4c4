import { readAmountUnit } from "../../../services/units/spellings.js";

/** Each unit's symbol with its power: km/h² is `{ km: 1, h: -2 }`. */
export type Powers = ReadonlyMap<string, number>;

export const NO_UNIT: Powers = new Map();

const SPELLING = /[\p{L}°℃℉%$€£¥₹]+(?:[23](?![\d.]))?(?:[ -](?:\p{L}+)){0,3}/uy;
const POWER = /[²³]|\^(-?\d)(?![\d.])/y;
const SLASH = /\/\s*|per\s+/y;
const JOINER = /\s*(?<over>\/)\s*|\s+(?<per>per|an?)\s+|\s*[·⋅]\s*|\*|(?<=[²³])/iy;

export function at(pattern: RegExp, text: string, index: number): RegExpExecArray | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text) ?? undefined;
}

export function product(first: Powers, second: Powers, exponent = 1): Powers {
  const powers = new Map(first);
  for (const [symbol, power] of second) powers.set(symbol, (powers.get(symbol) ?? 0) + power * exponent);
  return new Map([...powers].filter(([, power]) => power !== 0));
}

/** One unit by its longest spelling, with any power. Areas, volumes and speeds are split, so that their parts cancel. */
function factorAt(text: string, start: number): { powers: Powers; end: number } | undefined {
  const words = at(SPELLING, text, start)?.[0] ?? "";
  for (const { index } of [...words.matchAll(/[ -]|$/g)].reverse()) {
    const symbol = readAmountUnit(words.slice(0, index))?.symbol;
    if (!symbol || /^[({\d]/.test(text.slice(start + index, start + index + 1))) continue;
    const power = at(POWER, text, start + index);
    const exponent = power ? Number(power[1] ?? power[0].normalize("NFKC")) : 1;
    const [over = symbol, under] = symbol.split("/");
    const own = /[²³]$/.exec(over)?.[0].normalize("NFKC");
    const parts = new Map([[own ? over.slice(0, -1) : over, Number(own ?? 1)]]);
    if (under) parts.set(under, -1);
    return { powers: product(NO_UNIT, parts, exponent), end: start + index + (power?.[0].length ?? 0) };
  }
  return undefined;
}

/** The unit that begins at `start`, such as `W/(m²·K)` or `dollars per tonne`. All that follows a slash divides. */
export function unitAt(text: string, start: number, nested = false): { powers: Powers; end: number } | undefined {
  let unit = factorAt(text, start);
  let exponent = 1;
  while (unit) {
    const joiner = at(JOINER, text, unit.end);
    if (!joiner) break;
    const from = unit.end + joiner[0].length;
    const bracketed = !nested && text[from] === "(" ? unitAt(text, from + 1, true) : undefined;
    const next =
      bracketed && text[bracketed.end] === ")" ? { ...bracketed, end: bracketed.end + 1 } : factorAt(text, from);
    if (!next) break;
    if (joiner.groups?.over ?? joiner.groups?.per) exponent = -1;
    else if (joiner[0] === "*") exponent = 1;
    unit = { powers: product(unit.powers, next.powers, exponent), end: next.end };
  }
  return unit;
}

/** A unit with nothing above the slash, as in `0.5 /h`. */
export function reciprocalAt(text: string, start: number): { powers: Powers; end: number } | undefined {
  const slash = at(SLASH, text, start)?.[0];
  const under = slash && factorAt(text, start + slash.length);
  return under ? { powers: product(NO_UNIT, under.powers, -1), end: under.end } : undefined;
}

/** A column's unit. One that is not known, such as `bags`, stands for itself and converts to nothing. */
export function powersOf(unit = ""): Powers {
  const known = unitAt(unit, 0);
  if (known?.end === unit.length) return known.powers;
  const [over = "", under, ...more] = unit.split("/");
  if (under && more.length === 0) return product(powersOf(over.replace(/^1$/, "")), powersOf(under), -1);
  return unit ? new Map([[unit, 1]]) : NO_UNIT;
}

export function writeUnit(powers: Powers): string {
  const side = (sign: number) =>
    [...powers]
      .filter(([, power]) => power * sign > 0)
      .map(([symbol, power]) => symbol + (["", "", "²", "³"][power * sign] ?? `^${power * sign}`));
  const [over, under] = [side(1), side(-1).map((symbol) => symbol.replace(/^(day|week|month|year)s/, "$1"))];
  if (under.length === 0) return over.join("·");
  return `${over.join("·") || "1"}/${under.length > 1 ? `(${under.join("·")})` : under[0]}`;
}
