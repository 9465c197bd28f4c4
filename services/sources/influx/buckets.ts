import type { Cell } from "../../../state/table.js";
import { columnOf, STATISTICS } from "./merge.js";
import type { Part, Partials } from "./partials.js";
import type { Moved, Reader } from "./rows.js";
import { DAY_MS, HOUR_MS } from "./spans.js";
import { rangeOf, type Stretch, stretchesOf } from "./stretches.js";
import { type Range, referTo, select, timeTerms } from "./syntax.js";

/** A longer span is first cut to the times that have points, since it takes a statement for each clock change. */
const LONGEST_MS = 800 * DAY_MS;
/** A shorter stretch is not worth further statements. */
const WORTH_MS = 28 * DAY_MS;
const UNITS = { d: DAY_MS, h: HOUR_MS, m: 60_000, s: 1000, ms: 1 };

/** Where `unweighted`, the server gives means, which take it half as long as sums and counts. */
type Piece = Stretch & { unweighted?: boolean };

/** Parts from each long stretch the days near a clock change, where two buckets may make one group. */
function piecesOf(stretches: Stretch[]): Piece[] {
  return stretches.flatMap((stretch, index) => {
    const { offset } = stretch;
    const midnight = (time: number, days: number) => (Math.floor((time + offset) / DAY_MS) + days) * DAY_MS - offset;
    const from = index > 0 ? midnight(stretch.from, 2) : stretch.from;
    const to = index < stretches.length - 1 ? midnight(stretch.to, -1) : stretch.to;
    if (to - from < WORTH_MS) return stretch;
    const pieces = [
      { ...stretch, to: from },
      { offset, from, to, unweighted: true },
      { ...stretch, from: to },
    ];
    return pieces.filter((piece) => piece.from < piece.to);
  });
}

function duration(length: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => length % each === 0) ?? ["ms", 1];
  return `${length / size}${unit}`;
}

/**
 * One row for each part, bucket and set of tags. Each stretch between clock changes has statements of its own, whose
 * buckets start at local midnight: a day of 25 hours comes as two rows, and nothing rests on the server's zones.
 */
export async function readPartials(plan: Partials, span: Range, reader: Reader, zone: string): Promise<Moved> {
  const { ask, layout, maxRows } = reader;
  const range = rangeOf(span, zone);
  const isBucketed = Number.isFinite(plan.grain);
  const isParted = isBucketed || !range.exact;
  const within = isParted && span.to - span.from > LONGEST_MS ? await cutToPoints(span, range, plan, reader) : span;
  const stretches = !isParted ? [{ ...range, offset: 0 }] : within.from < within.to ? stretchesOf(within, zone) : [];
  const alike = new Map<string, Part[]>();
  for (const part of plan.parts) alike.set(String(part.where), [...(alike.get(String(part.where)) ?? []), part]);

  async function read({ offset, unweighted, ...stretch }: Piece, parts: Part[]) {
    // A mean stands for the sum of a bucket of one.
    const isMean = (part: Part) => unweighted && part.statistics.has("sum");
    const calls = parts
      .flatMap((part) => [...part.statistics].map((statistic) => ({ part, statistic })))
      .filter(({ part, statistic }) => statistic !== "count" || !isMean(part));
    const shift = ((-offset % plan.grain) + plan.grain) % plan.grain;
    const { series, complete } = await ask(
      select(
        layout,
        calls.map(
          ({ part, statistic }) =>
            `${unweighted && statistic === "sum" ? "mean" : statistic}(${referTo(layout, part.field)})`,
        ),
        {
          where: [...timeTerms(stretch), ...plan.where, ...(parts[0]?.where ?? [])],
          by: plan.by,
          buckets: isBucketed ? [plan.grain, ...(shift ? [shift] : [])].map(duration).join(", ") : undefined,
        },
      ),
    );
    const rows = parts.flatMap((part) => {
      const places = STATISTICS.map((name) => calls.findIndex((call) => call.part === part && call.statistic === name));
      return series.flatMap(({ tags, values }) =>
        values.flatMap(([start, ...cells]): Cell[][] => {
          const figures = places.map((place) => cells[place] ?? null);
          if (figures[0] === 0 || figures.every((figure) => figure === null)) return [];
          if (isMean(part)) figures[0] = 1;
          const time = isBucketed ? new Date(Number(start) + offset).toISOString().slice(0, -1) : null;
          return [[time, ...plan.by.map(({ header }) => tags?.[header] ?? null), part.id, ...figures]];
        }),
      );
    });
    return { rows, complete };
  }
  const pieces = plan.isFinal ? piecesOf(stretches) : stretches;
  const replies = await Promise.all(pieces.flatMap((each) => [...alike.values()].map((parts) => read(each, parts))));
  const rows = replies.flatMap((reply) => reply.rows);
  const figures = (["id", ...STATISTICS] as const).map((name) => ({ name: columnOf(name), type: "number" as const }));
  return {
    columns: [layout.time, ...plan.by, ...figures],
    rows: rows.slice(0, maxRows),
    complete: rows.length <= maxRows && replies.every(({ complete }) => complete),
  };
}

/** Asked afresh each time, so that no new point lies beyond the end. */
async function cutToPoints(span: Range, range: Range, { parts }: Partials, { ask, layout }: Reader): Promise<Range> {
  const cells = [...new Set(parts.map(({ field }) => referTo(layout, field)))];
  const end = async (newestFirst: boolean) => {
    const { series } = await ask(select(layout, cells, { where: timeTerms(range), newestFirst, limit: 1 }));
    return Number(series[0]?.values[0]?.[0] ?? (newestFirst ? -Infinity : Infinity));
  };
  const [first, last] = await Promise.all([end(false), end(true)]);
  const day = (time: number) => Math.floor(time / DAY_MS) * DAY_MS;
  return { from: Math.max(span.from, day(first) - DAY_MS), to: Math.min(span.to, day(last) + 2 * DAY_MS) };
}
