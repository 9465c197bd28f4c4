import { rowsOf } from "../../../../services/query/words/values.js";
import { type Days, lengthOf, type Pair } from "./periods.js";
import type { Quantity } from "./quantity.js";
import { changeOf, type Split, sumOf, type Tally } from "./split.js";

const FEW_ROWS = 30;
/** In standard errors. The bar is higher for a group, which was picked as the best of many. */
const BEYOND_CHANCE = { change: 2, group: 3 };

export function isSmall({ before, after }: Pair<Tally>, { counts, scale, sizedByRows }: Quantity): boolean {
  if (counts && before.amount + after.amount < 2 * FEW_ROWS) return true;
  return !(counts && scale === undefined) && sizedByRows && Math.min(before.size, after.size) < FEW_ROWS;
}

/** The standard error of the change in a count or a rate, were rows independent. Zero for other measures. */
function noiseOf({ before, after }: Pair<Tally>, { counts, scale, sizedByRows }: Quantity): number {
  const events = before.amount + after.amount;
  if (!counts || !sizedByRows) return 0;
  if (scale === undefined) return Math.sqrt(events);
  const rate = events / (before.size + after.size);
  return scale * Math.sqrt(Math.max(0, rate * (1 - rate)) * (1 / before.size + 1 / after.size));
}

/** Sentences on how far the change and its leading groups can be trusted. */
export function doubtsOf(
  whole: Pair<Tally>,
  best: Split | undefined,
  periods: Pair<Days>,
  quantity: Quantity,
): string[] {
  const change = changeOf(whole, quantity);
  if (change === 0) return [];
  const noise = noiseOf(whole, quantity);
  const leaders = best?.leaders ?? [];
  const size = Math.min(
    1,
    sumOf(leaders, ({ expected }) => expected),
  );
  const lead = (sumOf(leaders, ({ share }) => share) - size) * Math.abs(change);
  const [first, second] = [lengthOf(periods.before), lengthOf(periods.after)];
  const reverses = (whole.after.amount / second - whole.before.amount / first) * change <= 0;
  const sentences = [
    isSmall(whole, quantity) &&
      `The numbers are small, so a few ${rowsOf(quantity.bound.table)} more or less would move these figures a lot.`,
    Math.abs(change) < BEYOND_CHANCE.change * noise
      ? "A change of this size could be chance."
      : lead < BEYOND_CHANCE.group * noise * Math.sqrt(size * (1 - size)) && "Which groups lead could be chance.",
    quantity.scale === undefined &&
      first !== second &&
      `The periods have ${first} and ${second} days${reverses ? ", and per day the change vanishes or is reversed" : ""}.`,
  ];
  return sentences.filter((sentence) => sentence !== false);
}
