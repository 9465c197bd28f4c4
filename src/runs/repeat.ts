import type { Telemetry } from "../../services/telemetry/index.js";

/** Does the work at intervals, never twice at once, and logs its failures. What it gives stops it, and waits for it. */
export function repeat(ms: number, work: () => Promise<unknown>, telemetry: Telemetry): () => Promise<unknown> {
  let busy: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    busy ??= work()
      .catch((error) => telemetry.error("The run service failed", error))
      .finally(() => (busy = undefined));
  }, ms);
  return async () => {
    clearInterval(timer);
    return busy;
  };
}
