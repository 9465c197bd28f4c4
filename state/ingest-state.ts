import { z } from "zod";
import { IngestSummary } from "./ingest.js";

/** It names no path: whoever builds the graph says what it reads. */
export const IngestInput = z.object({
  restore: z.boolean().optional().describe("Take back messages that were deleted."),
  redo: z.boolean().optional().describe("Extract from unchanged messages too, as after setting a model."),
});

export const IngestOutput = z.object({ summary: IngestSummary.optional() });

/** Counts only. The messages are in the chat store, and the outbox says which of them wait. */
export const IngestState = z.object({
  ...IngestInput.shape,
  ...IngestOutput.shape,
  read: IngestSummary.omit({
    facts: true,
    entities: true,
    relationships: true,
    pending: true,
  }).optional(),
  drawn: IngestSummary.pick({ facts: true, warnings: true }).optional(),
  claimed: IngestSummary.pick({ warnings: true }).optional(),
  embedded: IngestSummary.pick({ warnings: true }).optional(),
  resolved: IngestSummary.pick({ entities: true, relationships: true }).optional(),
});
export type IngestState = z.infer<typeof IngestState>;
