import type { SeriesFacts, SeriesRequest } from "../../../state/source.js";
import { GAP_STEPS, JUMP_DEVIATIONS, NEIGHBOURS } from "../sensors/flaws.js";
import { FieldReader, tagsOf } from "./field-reader.js";
import type { Reader } from "./rows.js";
import { gapsIn, intervalOf, type Reading, spikesIn } from "./runs.js";
import { type Column, equals, joined, numeral, type Range, referTo, select, timeTerms } from "./syntax.js";

/** Readings taken from each end of the period, which give the usual step. */
const SAMPLE = 30;
/** With more leaps than this, fetching a series' readings costs less than visiting each. */
const MOST_VISITS = 40;

/** One field of one series. `runs` are lists of readings with none left out between them. */
interface Track {
  id: string;
  runs: Reading[][];
  /** False when the runs leave out the middle of the period. */
  whole: boolean;
  intervalMs?: number;
  leastJump: number;
  gaps: SeriesFacts["gaps"];
}

/** Gaps and spikes are looked for in the server, which sends only the readings around them. */
export async function readFacts(reader: Reader, request: SeriesRequest): Promise<SeriesFacts[]> {
  if (Object.values(request.tags).some(({ length }) => length === 0)) return [];
  const found = request.fields.flatMap(({ name, leastJump }) => {
    const field = reader.layout.fields.find((each) => each.name === name);
    return field ? new Inspection(reader, request, field).facts(leastJump) : [];
  });
  return (await Promise.all(found)).flat();
}

class Inspection {
  private readonly name: string;
  private readonly source: FieldReader;
  private readonly from: number;
  private readonly to: number;
  private readonly chosen: string[];

  constructor(
    private readonly reader: Reader,
    { from = -Infinity, to = Infinity, tags }: SeriesRequest,
    private readonly field: Column,
  ) {
    const { layout } = reader;
    [this.name, this.from, this.to] = [referTo(layout, field), from, to];
    this.source = new FieldReader(reader, this.name);
    this.chosen = layout.tags.flatMap((tag) => {
      const tests = tags[tag.name]?.map((value) => equals(referTo(layout, tag), value));
      return tests ? joined(tests, "OR") : [];
    });
  }

  async facts(leastJump?: number): Promise<SeriesFacts[]> {
    const tracks = await this.sample(this.field.type === "number" ? leastJump : Infinity);
    // Series of much the same rate and scale are searched together.
    const alike = new Map<string, Track[]>();
    for (const track of tracks.filter(({ whole }) => !whole)) {
      const key = String([track.intervalMs ?? 0, track.leastJump].map((size) => Math.floor(Math.log2(size) * 3)));
      if (!alike.get(key)?.push(track)) alike.set(key, [track]);
    }
    await Promise.all([...alike.values()].map((group) => this.search(group, alike.size === 1)));
    const inPeriod = ({ time }: Reading) => time >= this.from && time < this.to;
    return tracks.map(({ id, runs, intervalMs, leastJump, gaps }) => {
      const silences = [...gaps, ...runs.flatMap((run) => gapsIn(run, intervalMs))];
      const overlapping = silences.filter(({ after, before }) => before > this.from && after < this.to);
      const ends = endsOf(runs);
      const spikes = runs.flatMap((run) => spikesIn(run, leastJump, ends)).filter(inPeriod);
      return {
        tags: tagsOf(id),
        field: this.field.name,
        ...ends,
        intervalMs,
        gaps: onceEach(overlapping, ({ before }) => before),
        spikes: onceEach(spikes, ({ time }) => time),
      };
    });
  }

  /** Each series' readings at both ends of the period, and just beyond them. */
  private async sample(leastJump?: number): Promise<Track[]> {
    const { from, to, chosen } = this;
    const where = [...timeTerms({ from, to }), ...chosen];
    const beyond = (from: number, to: number, newestFirst: boolean) =>
      from < to
        ? this.source.readings({ where: [...timeTerms({ from, to }), ...chosen], newestFirst, limit: NEIGHBOURS })
        : undefined;
    const [before, heads, tails, after, deviations] = await Promise.all([
      beyond(-Infinity, from, true),
      this.source.readings({ where, limit: SAMPLE }),
      this.source.readings({ where, limit: SAMPLE, newestFirst: true }),
      beyond(to, Infinity, false),
      leastJump === undefined ? this.source.bySeries([`stddev(${this.name})`], { where }) : undefined,
    ]);
    const ids = new Set([before, heads, after].flatMap((found) => [...(found?.keys() ?? [])]));
    return [...ids].sort().map((id) => {
      const [head = [], tail = []] = [heads.get(id), tails.get(id)];
      const reached = head.at(-1)?.time ?? Infinity;
      const unseen = tail.filter(({ time }) => time > reached);
      const whole = unseen.length < SAMPLE;
      const ends = [
        [...(before?.get(id) ?? []), ...head],
        [...unseen, ...(after?.get(id) ?? [])],
      ];
      const runs = whole ? [ends.flat()] : ends;
      const jump = leastJump ?? (JUMP_DEVIATIONS * Number(deviations?.get(id)?.[0]?.[1]) || Infinity);
      return { id, runs, whole, intervalMs: intervalOf(runs), leastJump: jump, gaps: [] };
    });
  }

  /**
   * Adds the gaps of the period's middle to each track, and the readings around each leap there and back. The server
   * compares each reading with the last. Counts by the hour cost a tenth of that, but a late burst would hide a gap.
   */
  private async search(tracks: Track[], isAll: boolean): Promise<void> {
    const step = GAP_STEPS * Math.min(...tracks.map(({ intervalMs = Infinity }) => intervalMs));
    const jump = Math.min(...tracks.map(({ leastJump }) => leastJump));
    const tests = [
      ...(step < Infinity ? [`step > ${Math.floor(step)}`] : []),
      ...(jump < Infinity ? [`jump > ${numeral(jump)}`, `jump < ${numeral(-jump)}`] : []),
    ];
    if (tests.length === 0) return;
    const { layout } = this.reader;
    const cells = [
      `elapsed(${this.name}, 1ms) AS step`,
      ...(jump < Infinity ? [`difference(${this.name}) AS jump`] : []),
    ];
    const series = isAll
      ? this.chosen
      : [
          joined(
            tracks.map(({ id }) => joined(this.source.only(id), "AND")),
            "OR",
          ),
        ];
    const names = jump < Infinity ? ["step", "jump"] : ["step"];
    const found = await this.inHalves(tracks, series, (range) => {
      const period = timeTerms(range);
      const inner = select(layout, cells, { where: [...period, ...series], by: layout.tags });
      return this.source.bySeries(names, { inner, where: [...period, joined(tests, "OR")] });
    });
    await Promise.all(
      tracks.map(async (track) => {
        const { id, intervalMs = Infinity, leastJump } = track;
        const steps = (found.get(id) ?? []).map(([time = 0, step = 0, jump = 0]) => ({ time, step, jump }));
        track.gaps = steps.flatMap(({ time, step }) =>
          step > GAP_STEPS * intervalMs ? { after: time - step, before: time } : [],
        );
        const leaps = steps.filter(({ time, jump }, index) => {
          const next = steps[index + 1];
          // Times and steps are both cut to milliseconds.
          if (!next || Math.abs(next.time - next.step - time) > 1 || jump * next.jump > 0) return false;
          return Math.min(Math.abs(jump), Math.abs(next.jump)) > leastJump;
        });
        const [first, last] = [leaps[0], leaps.at(-1)];
        const visits =
          first && last && leaps.length > MOST_VISITS ? [[first, last]] : leaps.map((leap) => [leap, leap]);
        track.runs.push(
          ...(await Promise.all(visits.map(([a, b]) => this.source.around(id, a?.time ?? 0, b?.time ?? 0)))),
        );
      }),
    );
  }

  /**
   * The server compares a series' readings on one core, so the period's halves are searched at once. The second half
   * begins at the last readings of the first, which its own first readings are compared with.
   */
  private async inHalves(
    tracks: Track[],
    series: string[],
    search: (range: Range) => Promise<Map<string, number[][]>>,
  ): Promise<Map<string, number[][]>> {
    const { from, to } = this;
    const ends = tracks.map(({ runs }) => endsOf(runs));
    const first = ends.reduce((least, each) => Math.min(least, each.first), to);
    const last = ends.reduce((most, each) => Math.max(most, each.last), from);
    const middle = Math.round((Math.max(from, first) + Math.min(to, last)) / 2);
    const where = [...timeTerms({ from, to: middle }), ...series];
    const latest = await this.source.readings({ where, newestFirst: true, limit: 1 });
    const start = tracks
      .filter(({ runs }) => endsOf(runs).last >= middle)
      .reduce((least, { id }) => Math.min(least, latest.get(id)?.[0]?.time ?? middle), middle);
    const [early, late] = await Promise.all([search({ from, to: middle }), search({ from: start, to })]);
    const rowsOf = (id: string) => [
      ...(early.get(id) ?? []),
      ...(late.get(id) ?? []).filter(([time = 0]) => time >= middle),
    ];
    return new Map(tracks.map(({ id }) => [id, rowsOf(id)]));
  }
}

function endsOf(runs: Reading[][]): { first: number; last: number } {
  const times = runs.flat().map(({ time }) => time);
  return { first: times.reduce((a, b) => Math.min(a, b)), last: times.reduce((a, b) => Math.max(a, b)) };
}

const onceEach = <T>(items: T[], timeOf: (item: T) => number): T[] =>
  [...new Map(items.map((item) => [timeOf(item), item])).values()].sort((a, b) => timeOf(a) - timeOf(b));
