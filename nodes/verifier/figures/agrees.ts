import { conversion } from "../../../services/units/convert.js";
import type { Claim } from "./claims.js";
import type { Numeral } from "./numerals.js";
import type { Value } from "./values.js";

const conversions = new Map<string, ReturnType<typeof conversion>>();

/** The value in the figure's unit. Undefined when the two cannot be the same quantity. */
export function inUnitOf(
  { unit, form }: Numeral,
  value: Pick<Value, "amount" | "unit" | "isDifference">,
): number | undefined {
  if (form === "percent" || form === "fraction") return value.unit === "%" ? value.amount : undefined;
  if (!unit || !value.unit || unit.normalize("NFKC") === value.unit.normalize("NFKC")) return value.amount;
  const key = `${value.unit}\n${unit}`;
  if (conversions.size > 1000) conversions.clear();
  if (!conversions.has(key)) conversions.set(key, conversion(value.unit, unit));
  const found = conversions.get(key);
  return found && value.amount * found.factor + (value.isDifference ? 0 : found.offset);
}

/** "About 400" allows for the closing zeros, up to a tenth, and "about 650" for a step of fifty. */
function hedgedTolerance({ value, tolerance }: Numeral): number {
  const size = Math.abs(value);
  const steps = [1, 5, 10, 50, 100].map((step) => step * 10 ** (Math.floor(Math.log10(size)) - 2));
  const step =
    steps.findLast((step) => step >= 2 * tolerance && Math.abs(size / step - Math.round(size / step)) < 1e-9) ?? 0;
  return Math.max(tolerance, Math.min(step / 2, size / 10));
}

/** Whether a figure states `amount`, at the precision shown and within its bound. */
export function states(numeral: Numeral, amount: number, certain = false): boolean {
  const { value, tolerance, bound, form } = numeral;
  const slack = 1e-12 * Math.abs(amount);
  const excess = amount - value;
  // A loose bound is true of almost any number, so it must be close unless the text says which number it bounds.
  const reach = Math.max(
    2 * tolerance,
    Math.abs(value) * (bound?.startsWith("just") ? 0.1 : certain ? Infinity : form === "multiple" ? 0.5 : 0.25) || 0,
  );
  if (bound?.endsWith("over")) return excess >= -slack && (excess <= reach || (certain && bound === "over"));
  if (bound?.endsWith("under")) return excess <= slack && (-excess <= reach || (certain && bound === "under"));
  return Math.abs(excess) <= (bound ? hedgedTolerance(numeral) : tolerance) * (1 + 1e-9) + slack;
}

type Agreement = "yes" | "no" | "direction";

export function agrees({ numeral, gap }: Claim, value: Value): Agreement {
  const amount = inUnitOf(numeral, value);
  if (amount === undefined) return "no";
  if (!gap || numeral.form === "multiple" || (gap.tentative && !value.isComparison))
    return states(numeral, amount, value.certain) ? "yes" : "no";
  if (!states({ ...numeral, value: Math.abs(numeral.value) }, Math.abs(amount))) return "no";
  return value.directed && gap.sign * amount < 0 ? "direction" : "yes";
}
