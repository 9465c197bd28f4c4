import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import type { Watch } from "../../services/chat/fan-out.js";
import type { Runtime } from "../../services/runtime.js";
import { formatNumber } from "../../services/text/prose.js";
import { AssayError } from "../../state/errors.js";
import type { IngestState } from "../../state/ingest-state.js";
import type { Model } from "../../state/model.js";
import type { Progress } from "../../state/progress.js";
import { DEFAULT_USER } from "../../state/user.js";

export interface IngestSetUp {
  runtime(): Promise<Runtime>;
  /** The paths to read. No input or config of a run can add one. */
  exports(runtime: Runtime): Promise<string[]>;
}

/** The runtime as one node of an ingest sees it. */
export interface IngestRun extends Runtime {
  signal?: AbortSignal | undefined;
  exports(): Promise<string[]>;
  model(role: "tool" | "vision"): Model | undefined;
  report(stage: string, done?: boolean): void;
  /** Reports a stage with how far it has come. */
  watch(stage: string): Watch;
}

export type IngestNode = (state: IngestState, run: IngestRun) => Promise<IngestState>;

export const bindIngestNodes =
  (setUp: IngestSetUp) =>
  (work: IngestNode) =>
  async (state: IngestState, { configurable = {}, signal, writer }: LangGraphRunnableConfig) => {
    if (configurable.role === "read" || configurable.assay_channels) {
      throw new AssayError("refused", "An ingest needs a key with the write role and all channels.");
    }
    const runtime = await setUp.runtime();
    const progress = (event: Progress) => writer?.(event);
    const report = (stage: string, done?: boolean) =>
      progress({ type: "load", source: "chat", stage, ...(done && { done }) });
    return work(state, {
      ...runtime,
      signal,
      exports: () => setUp.exports(runtime),
      // A cached reply would quote a message after its deletion.
      model: (role) =>
        runtime.models.for(role, {
          user: DEFAULT_USER,
          signal,
          telemetry: runtime.telemetry,
          uncached: true,
          onCall: progress,
        }),
      report,
      watch: (stage) => ({
        signal,
        onStep: (done, total) => report(total ? `${stage} (${formatNumber(done)} of ${formatNumber(total)})` : stage),
      }),
    });
  };
