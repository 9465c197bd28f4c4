import { fanOut } from "../../services/chat/fan-out.js";
import { embedMessages } from "../../services/chat/search/index.js";
import type { IngestNode } from "./run.js";

/** The index knows which entries lack a vector, so a failure of the embedder leaves the backfill queued. */
export const embed: IngestNode = async (_, run) => {
  // A failure here is met again in `persist`.
  await fanOut(run, ["index"], run.watch("indexing"));
  if (run.settings.embedder || run.settings.vectorStore) run.report("embedding");
  return { embedded: await embedMessages(run) };
};
