import { z } from "zod";

const size = z.number().positive();
const amount = z.number().min(0);

/** What a heat balance needs to know of a room, in metres, watts, kelvin and hours. */
export const Building = z
  .strictObject({
    /** In W/K. It stands for all of the sizes, U-values and air changes. */
    heatLossCoefficient: size,
    volume: size,
    floorArea: size,
    height: size,
    wallArea: amount,
    wallUValue: size,
    windowArea: amount,
    windowUValue: size,
    roofArea: amount,
    roofUValue: size,
    airChanges: amount,
    /** By how many percent the coefficient may be off. */
    uncertainty: amount.max(99),
    people: size,
    heatPerPerson: size,
  })
  .partial();
export type Building = z.infer<typeof Building>;
