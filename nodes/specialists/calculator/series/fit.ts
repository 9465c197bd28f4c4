import { z } from "zod";
import { mean } from "../../../../services/numbers.js";
import { counted } from "../../../../services/text/prose.js";
import { defineTool } from "../../../../state/specialist.js";
import type { Column } from "../../../../state/table.js";
import { declined, isTemperature } from "../amount.js";
import { powersOf, product, writeUnit } from "../unit-text.js";
import { GRAIN_NAMES } from "./clock.js";
import { Name, pairSeries } from "./pairing.js";
import { bearsOnSeries } from "./topic.js";

const FEWEST_PAIRS = 3;

/** A slope is per degree of difference, which for Celsius is the kelvin. */
function slopeUnit(x?: string, y?: string): string | undefined {
  const [over, under] = [y, x].map((unit) => powersOf(unit === "°C" ? "K" : unit));
  if (!over || !under) return undefined;
  if (isTemperature({ unit: over }) && isTemperature({ unit: under })) return `${writeUnit(over)}/${writeUnit(under)}`;
  return writeUnit(product(over, under, -1)) || undefined;
}

export const fit = defineTool({
  name: "fit",
  description: `Pairs two time series and fits y = slope * x + intercept. Gives one row: correlation, slope, \
intercept, r_squared, pairs.`,
  input: z.object({
    x: z.string().describe("such as ${step[0].data.*.temperature}"),
    y: z.string(),
    every: z.enum(GRAIN_NAMES).optional(),
    names: z.object({ x: Name, y: Name }).optional().describe("letters, digits and _ only"),
  }),
  effect: "read",
  keepsReferences: true,
  analyses: true,
  suits: bearsOnSeries,
  async run(input, context) {
    const own = (["x", "y"] as const).map((axis) => {
      const name = input.names?.[axis] ?? context.resolve(input[axis]).column ?? axis;
      return { axis, name };
    });
    const [xName = "x", yName = "y"] = own.map(({ axis, name }) => (own[0]?.name === own[1]?.name ? axis : name));
    const paired = await pairSeries(
      [
        [xName, input.x],
        [yName, input.y],
      ],
      context,
      input.every,
    );
    const [xs = [], ys = []] = paired.values;
    const [x, y] = paired.columns;
    const [xLabel, yLabel] = [xName, yName].map((name) => name.replaceAll("_", " "));
    if (xs.length < FEWEST_PAIRS) {
      throw declined(
        `The series share only ${counted(xs.length, "interval")}, and a fit needs ${FEWEST_PAIRS}. Ask for a longer period.`,
      );
    }
    const [xMean, yMean] = [mean(xs), mean(ys)];
    const [dx, dy] = [xs.map((value) => value - xMean), ys.map((value) => value - yMean)];
    const moment = (a: number[], b: number[]) => mean(a.map((value, at) => value * (b[at] ?? 0)));
    const [xx, yy, xy] = [moment(dx, dx), moment(dy, dy), moment(dx, dy)];
    // Averaging leaves a constant series with a trace of variance.
    const flat = Math.sqrt(xx) <= 1e-12 * Math.abs(xMean) ? xLabel : Math.sqrt(yy) <= 1e-12 * Math.abs(yMean) && yLabel;
    if (flat) throw declined(`There is no correlation to give, because ${flat} does not vary at those times.`);
    const correlation = Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy)));
    const figures: [Column, number][] = [
      [{ name: "correlation" }, correlation],
      [{ name: "slope", unit: slopeUnit(x?.unit, y?.unit) }, xy / xx],
      [{ name: "intercept", unit: y?.unit, difference: y?.difference }, yMean - (xy / xx) * xMean],
      [{ name: "r_squared" }, correlation ** 2],
      [{ name: "pairs" }, xs.length],
    ];
    const formula = `${yLabel} = slope × ${xLabel} + intercept`;
    return {
      table: {
        columns: figures.map(([column]) => ({ ...column, role: "measure" })),
        rows: [figures.map(([, value]) => value)],
      },
      query: formula,
      // Prose repeats the names unchecked.
      constants: [...`${xName} ${yName}`.matchAll(/(?<!\p{L}\d*)\d+/gu)].map(([digits]) => ({ value: Number(digits) })),
      interpretation: `Least-squares fit of ${formula}; ${paired.method}`,
      warnings: paired.warnings,
    };
  },
});
