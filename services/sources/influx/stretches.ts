import { offsetAt } from "../../time/offsets.js";
import { DAY_MS } from "./spans.js";
import type { Range } from "./syntax.js";

/** Instants throughout which the clocks are `offset` milliseconds ahead of UTC. */
export type Stretch = Range & { offset: number };

/** No zone has changed its clocks and changed them back within this time. */
const STRIDE_MS = 6 * DAY_MS;

/** The instants at which the clocks show a time within a finite span, in order, parted at each clock change. */
export function stretchesOf(span: Range, zone: string): Stretch[] {
  const start = Math.floor((span.from - DAY_MS) / STRIDE_MS) * STRIDE_MS;
  let last: Stretch = { from: start, to: Infinity, offset: offsetAt(start, zone) };
  const stretches = [last];
  for (let time = start; time < span.to + DAY_MS; time += STRIDE_MS) {
    let [before, after] = [time, time + STRIDE_MS];
    if (offsetAt(after, zone) === last.offset) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle, zone) === last.offset) before = middle;
      else after = middle;
    }
    last.to = after;
    last = { from: after, to: Infinity, offset: offsetAt(after, zone) };
    stretches.push(last);
  }
  return stretches
    .map(({ from, to, offset }) => ({
      from: Math.max(from, span.from - offset),
      to: Math.min(to, span.to - offset),
      offset,
    }))
    .filter(({ from, to }) => from < to);
}

/** The one range of instants that holds the span. It is not `exact` when an end lies in an hour that repeats. */
export function rangeOf({ from, to }: Range, zone: string): Range & { exact: boolean } {
  if (from >= to) return { from: 0, to: 0, exact: true };
  const near = (edge: number, span: Range) => (Number.isFinite(edge) ? stretchesOf(span, zone) : []);
  const opening = near(from, { from, to: Math.min(to, from + 2 * DAY_MS) });
  const closing = near(to, { from: Math.max(from, to - 2 * DAY_MS), to });
  const isUnbroken = (list: Stretch[]) => list.slice(1).every((stretch, index) => stretch.from === list[index]?.to);
  // A span that lies wholly in a skipped hour has no instants.
  if (opening.length === 0 && Number.isFinite(from)) return { from: 0, to: 0, exact: true };
  return { from: opening[0]?.from ?? from, to: closing.at(-1)?.to ?? to, exact: [opening, closing].every(isUnbroken) };
}
