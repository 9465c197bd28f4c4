import { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Service } from "../../state/web.js";
import { conversion } from "../units/convert.js";
import { type Quantity, VARIABLES } from "./variables.js";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Values in the order of the quantities asked for. `times` are instants for hours, and dates read as UTC for days. */
export interface Readings {
  step: "hour" | "day";
  times: number[];
  values: (number | null)[][];
}

/** A reply that holds nothing but nulls. */
export class NoValues extends LastingOutage {}

const Block = z
  .object({ time: z.array(z.string().regex(/^\d{4}-\d\d-\d\d(T\d\d:\d\d)?$/)) })
  .catchall(z.array(z.number().nullable()));
const Units = z.record(z.string(), z.string()).optional();

export const SeriesReply = z
  .object({
    utc_offset_seconds: z.number(),
    hourly: Block.optional(),
    hourly_units: Units,
    daily: Block.optional(),
    daily_units: Units,
  })
  .refine(({ hourly, daily }) => hourly ?? daily);

export function fieldOf({ variable, statistic }: Quantity, step: Readings["step"]): string {
  const { field } = VARIABLES[variable];
  return step === "hour" || variable === "conditions" ? field : `${field}_${statistic}`;
}

/** Reads the block that was `asked` for, or else the one there is. A field that the reply lacks is all null. */
export function readSeries(
  reply: z.infer<typeof SeriesReply>,
  quantities: Quantity[],
  asked: Readings["step"],
  service: Service,
): Readings {
  const step = reply.hourly && (asked === "hour" || !reply.daily) ? "hour" : "day";
  const [block, units] = step === "hour" ? [reply.hourly, reply.hourly_units] : [reply.daily, reply.daily_units];
  const broken = (what: string) => new AssayError("unavailable", `${service.name} sent ${what}. Try again.`);
  // A label carries the one offset that the reply states, whatever the zone's own was on that day.
  const times = (block?.time ?? []).map((label) =>
    step === "hour" ? Date.parse(`${label}Z`) - reply.utc_offset_seconds * 1000 : Date.parse(label),
  );
  if (times.some(Number.isNaN)) throw broken("times that are not in the calendar");
  const values = quantities.map((quantity) => {
    const field = fieldOf(quantity, step);
    const key = [field, `${field}_best_match`].find((name) => block?.[name]) ?? field;
    const cells = block?.[key] ?? times.map(() => null);
    if (cells.length !== times.length) throw broken("more or fewer values than times");
    const { unit, label } = VARIABLES[quantity.variable];
    const scale = unit ? conversion(units?.[key] ?? unit, unit) : { factor: 1, offset: 0 };
    if (!scale) throw broken(`the ${label} in an unknown unit`);
    return cells.map((cell) => (cell === null ? null : cell * scale.factor + scale.offset));
  });
  if (values.every((cells) => cells.every((cell) => cell === null)))
    throw new NoValues(`${service.name} has no values for this place and period: all that it sent are empty.`);
  return { step, times, values };
}
