import type { Answer } from "../../state/answer.js";
import { faultOf } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";

export interface RunInfo {
  id: string;
  user: string;
  thread: string;
  attempt: number;
}

/** Spans, logs and metrics. */
export class Telemetry {
  constructor(private readonly settings: Pick<Settings, "logLevel">) {}

  /** Surrounds one attempt at a run. */
  run(_info: RunInfo, work: () => Promise<Answer>): Promise<Answer> {
    return work();
  }

  /** A failure that is not the caller's fault. */
  error(what: string, error: unknown): void {
    if (this.settings.logLevel !== "silent") console.error(`${what}: ${faultOf(error).message}`);
  }

  async close(): Promise<void> {}
}
