import { z } from "zod";

export const Citation = z.object({
  id: z.string(),
  title: z.string(),
  url: z.string().optional(),
  quote: z.string().optional(),
});
export type Citation = z.infer<typeof Citation>;

/** Retrieved text. Prose cites it as `[id]`. */
export const Passage = z.object({
  id: z.string(),
  title: z.string(),
  text: z.string(),
  url: z.string().optional(),
  /** It goes with the passage before it, which must not be shown without it. */
  continues: z.boolean().optional(),
});
export type Passage = z.infer<typeof Passage>;

export const Assumption = z.object({
  name: z.string(),
  value: z.union([z.number(), z.string()]),
  unit: z.string().optional(),
  from: z.enum(["default", "settings", "model"]),
});
export type Assumption = z.infer<typeof Assumption>;

/** `row` counts from 0 over the whole table. */
export const CellAddress = z.object({ table: z.string(), row: z.number(), column: z.string() });
export type CellAddress = z.infer<typeof CellAddress>;

/** Passed by a row whose cell is one of `oneOf`, or else a number `above` the one given. */
export const RowTest = z.object({
  column: z.string(),
  oneOf: z.array(z.unknown()).optional(),
  above: z.number().optional(),
});
export type RowTest = z.infer<typeof RowTest>;

export const FigureSource = z.object({
  /**
   * `aggregate` is over a whole column, and `derived` is worked from `cells`. `query` is a constant of the query
   * that ran, and `note` a count that a step reported beside its table, such as the cells left out.
   */
  kind: z.enum(["cell", "row_count", "aggregate", "derived", "question", "passage", "assumption", "query", "note"]),
  /** For a reader: `total_weight of row "Glass"`. */
  description: z.string(),
  table: z.string().optional(),
  column: z.string().optional(),
  cells: z.array(CellAddress).optional(),
  /** For `aggregate`: the rows that it is over, and for a share those that it is a share of. */
  where: z.array(RowTest).optional(),
  among: z.array(RowTest).optional(),
  /** For `aggregate`: sum, mean, median, min, max, count or share. For `derived`: difference, ratio, share, change or sum. */
  operation: z.string().optional(),
  /** The unrounded value. */
  value: z.number().optional(),
  /** True when the value rests on a constant that a model supplied. */
  assumed: z.boolean().optional(),
});
export type FigureSource = z.infer<typeof FigureSource>;

export const Figure = z.object({
  text: z.string(),
  start: z.number(),
  end: z.number(),
  supported: z.boolean(),
  source: FigureSource.optional(),
  /** Why an unsupported figure failed, worded so that a writer can correct it. */
  reason: z.string().optional(),
});
export type Figure = z.infer<typeof Figure>;

/**
 * A piece of template prose. With a `source` it claims where its figure came from, and the verifier checks the
 * claim. Without one it is a name or date copied from the data, and its digits are not figures.
 */
export interface Fragment {
  text: string;
  source?: FigureSource;
}

/** Figures in the plain strings are bound by `checkFigures`, as a model's are. */
export type Prose = string | Fragment | readonly Prose[];
