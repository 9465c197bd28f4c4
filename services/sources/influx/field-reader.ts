import { LastingOutage } from "../../../state/errors.js";
import { NEIGHBOURS } from "../sensors/flaws.js";
import type { Reader } from "./rows.js";
import type { Reading } from "./runs.js";
import { type Clauses, equals, referTo, select, timeTerms } from "./syntax.js";

/** A series' id is its value for each tag, as JSON. */
export const tagsOf = (id: string): (string | null)[] => JSON.parse(id);

/** Reads one field, series by series. A reply that was cut short is an error, since it would pass for a gap. */
export class FieldReader {
  constructor(
    private readonly reader: Reader,
    /** As a statement refers to it. */
    private readonly name: string,
  ) {}

  /** The readings from `first` to `last`, with their neighbours. */
  async around(id: string, first: number, last: number): Promise<Reading[]> {
    const part = async (from: number, to: number, clauses: Clauses) =>
      (await this.readings({ where: [...timeTerms({ from, to }), ...this.only(id)], ...clauses })).get(id) ?? [];
    const parts = await Promise.all([
      part(-Infinity, first, { newestFirst: true, limit: NEIGHBOURS }),
      part(first, last + 1, {}),
      part(last + 1, Infinity, { limit: NEIGHBOURS }),
    ]);
    return parts.flat();
  }

  /** The terms that pick one series. */
  only(id: string): string[] {
    const { layout } = this.reader;
    return layout.tags.map((tag, index) => equals(referTo(layout, tag), tagsOf(id)[index] ?? ""));
  }

  /** In time order. */
  async readings(clauses: Clauses): Promise<Map<string, Reading[]>> {
    const found = [...(await this.bySeries([this.name], clauses))].map(([id, rows]): [string, Reading[]] => {
      const readings = rows.map(([time = 0, value = 0]) => ({ time, value }));
      return [id, clauses.newestFirst ? readings.reverse() : readings];
    });
    return new Map(found);
  }

  async bySeries(cells: string[], clauses: Clauses): Promise<Map<string, number[][]>> {
    const { ask, layout, maxRows } = this.reader;
    const { series, complete } = await ask(select(layout, cells, { limit: maxRows + 1, ...clauses, by: layout.tags }));
    if (!complete || series.some(({ values }) => values.length > maxRows))
      throw new LastingOutage("InfluxDB has more readings than can be inspected. Ask about a shorter period.");
    return new Map(
      series.map(({ tags, values }) => [
        JSON.stringify(layout.tags.map(({ header }) => tags?.[header] || null)),
        values.map((row) => row.map(Number)),
      ]),
    );
  }
}
