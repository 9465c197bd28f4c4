/** A step between readings is a gap when it is longer than this many usual steps. */
export const GAP_STEPS = 1.5;
/** A series has a regular rate when this share of its steps lies within half a step of the median. */
export const REGULAR_SHARE = 0.6;
/** Fewer steps show no rate. */
export const FEWEST_STEPS = 3;
/** How many readings on each side a spike is judged against, and the usual step is taken from beyond the period. */
export const NEIGHBOURS = 6;
/** Where a quantity has no `leastJump`, it is this many standard deviations of the period's readings. */
export const JUMP_DEVIATIONS = 4;
/** How far a spike lies from its nearer neighbour, in units of the largest other step near it. */
const SPIKE_STEPS = 4;

/**
 * True for a reading that leaps from both neighbours, the same way, while those around it move little. A series' first
 * and last readings have one neighbour.
 * `before` and `after` hold up to `NEIGHBOURS` readings each, in time order.
 */
export function isSpike(before: number[], value: number, after: number[], leastJump: number): boolean {
  const neighbours = [...before.slice(-1), ...after.slice(0, 1)];
  const others = [...before, ...after];
  if (neighbours.length < 2 && others.length < NEIGHBOURS) return false;
  const jump = Math.max(value - Math.max(...neighbours), Math.min(...neighbours) - value);
  const steps = others.slice(1).map((other, index) => Math.abs(other - (others[index] ?? other)));
  return jump > leastJump && jump > SPIKE_STEPS * Math.max(...steps);
}
