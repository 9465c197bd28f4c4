import { z } from "zod";
import { wallOf } from "../../../services/weather/clock.js";
import { DAY } from "../../../services/weather/series-reply.js";
import { type Quantity, Statistic, VARIABLES, Variable } from "../../../services/weather/variables.js";

const localTime = z.union([z.iso.date(), z.iso.datetime({ local: true }).regex(/T[\d:]+$/)], {
  error: "Use YYYY-MM-DD or YYYY-MM-DDTHH:MM",
});
const timeOfDay = z.string().regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, "Use HH:MM");

/** Wall-clock times, of which `to` is excluded. */
export const windowOf = ({ from, to }: { from: string; to: string }) => ({
  from: wallOf(from),
  to: wallOf(to) + (to.length > 10 ? 0 : DAY),
});

export const WeatherInput = z
  .strictObject({
    place: z.string().trim().min(1).max(200).optional(),
    from: localTime,
    to: localTime,
    every: z.enum(["hour", "day", "month", "period"]),
    variables: z.array(Variable).min(1).default(["temperature"]),
    /** Keeps only this one of a day's figures. A single extreme of a `period` comes with its time. */
    statistic: Statistic.optional(),
    hours: z.strictObject({ from: timeOfDay, to: timeOfDay }).optional(),
    days: z.enum(["weekdays", "weekends"]).optional(),
    fahrenheit: z.boolean().optional(),
    /** One of several places set side by side, for which the user's one outdoor series cannot stand in. */
    compared: z.boolean().optional(),
    /** Whose clock the times are on. Unless given: the configured zone's for hours, and the place's for days. */
    clock: z.enum(["configured", "place"]).optional(),
  })
  .refine((input) => !(windowOf(input).from >= windowOf(input).to), { path: ["to"], error: "It lies before `from`" });
export type WeatherInput = z.infer<typeof WeatherInput>;

export interface Output extends Quantity {
  name: string;
  unit?: string;
}

/** A variable's first statistic bears its plain name, so `temperature` is there whatever `every` is. */
export function outputsOf({ variables, every, statistic: only, fahrenheit }: WeatherInput): Output[] {
  return [...new Set(variables)].flatMap((variable) => {
    const { statistics, unit } = VARIABLES[variable];
    const [plain] = statistics;
    const picked = only && plain === "mean" && only !== "sum" ? [only] : statistics;
    return (every === "hour" ? [plain] : picked).map((statistic) => ({
      variable,
      statistic,
      name: statistic === plain ? variable : `${variable}_${statistic}`,
      unit: fahrenheit && variable === "temperature" ? "°F" : unit,
    }));
  });
}
