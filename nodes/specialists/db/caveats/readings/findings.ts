import type { Condition } from "../../../../../services/query/bound.js";
import { GAP_STEPS } from "../../../../../services/sources/sensors/flaws.js";
import type { SeriesFacts } from "../../../../../state/source.js";
import { DAY_MS, type Span } from "../span.js";
import { holdsAt, type Known, partsWithin } from "./scope.js";

/** What is amiss in one field of one series, within what a question asks about. */
export interface Findings extends Pick<SeriesFacts, "tags" | "field" | "spikes"> {
  /** From the first reading that is missing to the next that is there. */
  gaps: (Span & { missing: number })[];
  /** Set when the period reaches beyond the series' first or last reading. */
  starts?: number;
  ends?: number;
  /** How many more readings its usual rate would give. */
  missing: number;
}

interface Asked {
  /** On time and place alone. */
  scope: Condition[];
  /** With those on the readings' values. */
  conditions: Condition[];
  period: Span;
  zone: string;
  now: number;
}

/** The newest readings may still be on their way. */
const DELAY_MS = 10 * 60_000;
/** So many equal silences in a row are a slower rate. */
const SLOWER_RUN = 4;

function realGaps(gaps: SeriesFacts["gaps"], intervalMs: number): SeriesFacts["gaps"] {
  const runs: SeriesFacts["gaps"][] = [];
  for (const gap of gaps) {
    const last = runs.at(-1)?.at(-1);
    const goesOn = last?.before === gap.after && Math.abs(gap.before - 2 * gap.after + last.after) < intervalMs / 2;
    if (goesOn) runs.at(-1)?.push(gap);
    else runs.push([gap]);
  }
  return runs.filter(({ length }) => length < SLOWER_RUN).flat();
}

export function findingsOf(facts: SeriesFacts, cells: Known["cells"], asked: Asked): Findings {
  const { tags, field, first, last, intervalMs } = facts;
  const { scope, period, zone, now } = asked;
  /** The readings due within `span` and the scope, one each interval from `anchor`. */
  const due = (anchor: number, { from, to }: Span, step: number) =>
    partsWithin(scope, cells, { from: Math.max(from, period.from), to: Math.min(to, period.to) }, zone).reduce(
      (sum, part) => sum + Math.max(0, Math.ceil((part.to - anchor) / step) - Math.ceil((part.from - anchor) / step)),
      0,
    );
  const spikes = facts.spikes.filter(
    ({ time, value }) =>
      holdsAt(scope, cells, time, zone) && holdsAt(asked.conditions, { ...cells, [field]: value }, time, zone),
  );
  const gaps = intervalMs
    ? realGaps(facts.gaps, intervalMs).flatMap(({ after, before }) => {
        const missing = due(after, { from: after + 1, to: before - intervalMs / 2 }, intervalMs);
        return missing > 0 ? { from: after + intervalMs, to: before, missing } : [];
      })
    : [];
  // Without a rate, only a whole day with no reading shows that the period reaches further.
  const step = intervalMs ?? DAY_MS;
  const slack = (GAP_STEPS - 1) * step;
  // No reading is due yet after now, though a period that runs on past today is still told where they end.
  const dueBy = last > now ? period.to : Math.min(period.to, now - (period.to > now ? Math.max(DELAY_MS, slack) : 0));
  const runsOn = period.to > Math.max(now, last) + DAY_MS;
  const isEarly = Number.isFinite(period.from) && first - period.from >= step;
  const early = isEarly ? due(first, { from: period.from, to: first }, step) : 0;
  const isLate = dueBy - last > step + slack;
  const late = isLate && Number.isFinite(period.to) ? due(last, { from: last + 1, to: dueBy }, step) : 0;
  return {
    tags,
    field,
    spikes,
    gaps,
    starts: early > 0 ? first : undefined,
    ends: late > 0 || (runsOn && Number.isFinite(period.to)) ? last : undefined,
    missing: intervalMs ? gaps.reduce((sum, gap) => sum + gap.missing, early + late) : 0,
  };
}
