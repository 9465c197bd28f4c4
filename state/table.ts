import { z } from "zod";

/** Plain JSON. Numbers are unrounded, and dates are local ISO text: `2024-03-05`, `2024-03-05T14:30:00`. */
export const Cell = z.unknown();
export type Cell = z.infer<typeof Cell>;

export const Column = z.object({
  name: z.string(),
  unit: z.string().optional(),
  synonyms: z.array(z.string()).optional(),
  /** A `label` names its row even when it is a number, such as a year or an id. `time` is a label in time order. */
  role: z.enum(["label", "time", "measure"]).optional(),
  /** A key beside the names that it stands for. Prose uses those. */
  spare: z.boolean().optional(),
  /** Whether the column's cells add up to a meaningful total. */
  additive: z.boolean().optional(),
  /** Its degrees are a difference, which converts without the offset between the scales. */
  difference: z.boolean().optional(),
  /** For a `time` column: the length by the clock of the interval that each stamp starts. */
  seconds: z.number().optional(),
});
export type Column = z.infer<typeof Column>;

export const Rows = z.object({ columns: z.array(Column), rows: z.array(z.array(Cell)) });
export type Rows = z.infer<typeof Rows>;

/** A step's result. `rows` may be only the first of `row_count`. */
export const Table = Rows.extend({
  id: z.string(),
  row_count: z.number(),
  tool: z.string().optional(),
  /** The file, database or service that the rows came from. */
  source: z.string().optional(),
  /** The SQL or expression that produced the rows. */
  query: z.string().optional(),
  /** False when the source cut the result short. */
  complete: z.boolean().optional(),
  /** True when the rows rest on a constant that a model supplied. */
  assumed: z.boolean().optional(),
});
export type Table = z.infer<typeof Table>;
