import { z } from "zod";

/** What follows from a message, and may be owed. */
export const Task = z.enum(["facts", "claims", "index", "graph", "wiki"]);
export type Task = z.infer<typeof Task>;

/** Of an export's messages. */
export const Counts = z.object({
  added: z.number(),
  updated: z.number(),
  unchanged: z.number(),
  /** Removed, since the export marks them as deleted. */
  deleted: z.number(),
  /** Left out, since they were deleted before. */
  withheld: z.number(),
  skipped: z.number(),
});
export type Counts = z.infer<typeof Counts>;

export const NO_COUNTS: Counts = { added: 0, updated: 0, unchanged: 0, deleted: 0, withheld: 0, skipped: 0 };

export const Problem = z.object({ file: z.string(), line: z.number().optional(), reason: z.string() });
export type Problem = z.infer<typeof Problem>;

export const IngestSummary = Counts.extend({
  /** The first of those skipped. */
  problems: z.array(Problem),
  /** Drawn in this run. */
  facts: z.number(),
  /** In the whole graph. */
  entities: z.number(),
  relationships: z.number(),
  /** What failed and is still owed. The next ingest does it. */
  pending: z.array(Task),
  warnings: z.array(z.string()),
});
export type IngestSummary = z.infer<typeof IngestSummary>;

export type Deletion = Pick<IngestSummary, "deleted" | "pending" | "warnings">;
