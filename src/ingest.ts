import type { Runtime } from "../services/runtime.js";
import { AssayError } from "../state/errors.js";
import type { IngestSummary } from "../state/ingest.js";
import type { Progress } from "../state/progress.js";
import { buildIngestGraph } from "./ingest-graph.js";

export interface IngestOptions {
  /** Takes back messages that were deleted. */
  restore?: boolean;
  /** Extracts from unchanged messages too, as after setting a model. */
  redo?: boolean;
  signal?: AbortSignal;
  onProgress?: (event: Progress) => void;
}

/** With no path, it only finishes what is owed. */
export async function ingest(
  runtime: Runtime,
  path: string | undefined,
  options: IngestOptions,
): Promise<IngestSummary> {
  const { restore, redo, signal, onProgress } = options;
  if (path === undefined ? restore || redo : typeof path !== "string" || !path.trim()) {
    throw new AssayError("bad_input", "Give the path of a chat export: a file, a folder or a zip.");
  }
  const graph = buildIngestGraph({ runtime: async () => runtime, exports: async () => (path ? [path] : []) });
  let summary: IngestSummary | undefined;
  try {
    for await (const [mode, chunk] of await graph.stream(
      { restore, redo },
      { signal, streamMode: ["custom", "values"] },
    )) {
      if (mode === "custom") onProgress?.(chunk);
      else summary = chunk.summary;
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
    throw new AssayError("cancelled", "The ingest was cancelled. Run it again to carry on.", { cause: error });
  }
  if (!summary) throw new AssayError("internal", "The ingest ended with no summary. Run it again.");
  return summary;
}
