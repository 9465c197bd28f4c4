import { z } from "zod";
import { Filter, Measure } from "../../../../state/query.js";

const Days = z.strictObject({ from: z.iso.date(), to: z.iso.date().optional() });

export const Change = z.strictObject({
  table: z.string(),
  measure: Measure,
  filters: z.array(Filter).optional(),
  date: z.string().optional(),
  period: Days.optional(),
  baseline: Days.optional(),
  claim: z.enum(["up", "down"]).optional(),
});
export type Change = z.infer<typeof Change>;

export const CHANGE_SIGNATURE = `{table, measure:Measure, filters?:Filter[], date?:Field, period?:{from,to}, baseline?:{from,to}, claim?:"up"|"down"}
Types as in query, with no period in filters. Give only periods that the user named, whole even if not yet over.`;
