import type { SeriesFacts } from "../../../state/source.js";
import { FEWEST_STEPS, GAP_STEPS, isSpike, NEIGHBOURS, REGULAR_SHARE } from "../sensors/flaws.js";

// A run is a list of one series' readings in time order, with none left out between them.

export interface Reading {
  time: number;
  value: number;
}

const stepsOf = (run: Reading[]) =>
  run.slice(1).map(({ time }, index) => ({ after: run[index]?.time ?? time, before: time }));

/** The median step, if the readings keep to it. */
export function intervalOf(runs: Reading[][]): number | undefined {
  const steps = runs.flatMap(stepsOf).flatMap(({ after, before }) => before - after || []);
  const usual = steps.sort((a, b) => a - b)[(steps.length - 1) >> 1] ?? 0;
  const near = steps.filter((step) => Math.abs(step - usual) <= usual / 2);
  return steps.length >= FEWEST_STEPS && near.length >= REGULAR_SHARE * steps.length ? usual : undefined;
}

export const gapsIn = (run: Reading[], intervalMs = Infinity): SeriesFacts["gaps"] =>
  stepsOf(run).filter(({ after, before }) => before - after > GAP_STEPS * intervalMs);

/** A reading near an end of the run is judged only if the series ends there too, or it would lack neighbours. */
export function spikesIn(run: Reading[], leastJump: number, ends: { first: number; last: number }): Reading[] {
  const values = run.map(({ value }) => value);
  const start = run[0]?.time === ends.first ? 0 : NEIGHBOURS;
  const end = run.length - (run.at(-1)?.time === ends.last ? 0 : NEIGHBOURS);
  return run.filter(({ value }, index) => {
    if (index < start || index >= end) return false;
    const before = values.slice(Math.max(0, index - NEIGHBOURS), index);
    return isSpike(before, value, values.slice(index + 1, index + 1 + NEIGHBOURS), leastJump);
  });
}
