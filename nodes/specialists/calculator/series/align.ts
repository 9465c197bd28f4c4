import { z } from "zod";
import { capitalize } from "../../../../services/text/words.js";
import { defineTool } from "../../../../state/specialist.js";
import { GRAIN_NAMES } from "./clock.js";
import { Name, pairSeries } from "./pairing.js";
import { COVERED, timeOutput } from "./timeline.js";
import { bearsOnSeries } from "./topic.js";

const MOST_SERIES = 12;

export const align = defineTool({
  name: "align",
  description: `Pairs time series of different steps. Gives time and a column per name, for the times that all have, \
at the coarsest rate. Each series is one room or place, such as a query grouped by hour.`,
  signature: '{ series: { NAME: "${step[0].data.*.column}", ... }, every?: "hour"|"day"|"week"|"month" }',
  input: z.object({
    series: z
      .record(Name, z.string())
      .refine((series) => Object.keys(series).length > 0, "Name a series")
      .refine((series) => Object.keys(series).length <= MOST_SERIES, `Name at most ${MOST_SERIES} series`),
    every: z.enum(GRAIN_NAMES).optional(),
  }),
  effect: "read",
  keepsReferences: true,
  suits: bearsOnSeries,
  async run({ series, every }, context) {
    const paired = await pairSeries(Object.entries(series), context, every);
    const { column, covered } = timeOutput(paired, "time");
    const values = covered ? [...paired.values, covered] : paired.values;
    return {
      table: {
        columns: [column, ...paired.columns, ...(covered ? [COVERED] : [])],
        rows: paired.stamps.map((stamp, row) => [stamp, ...values.map((cells) => cells[row])]),
      },
      query: paired.method,
      interpretation: capitalize(paired.method),
      warnings: paired.warnings,
    };
  },
});
