import type { Runtime } from "../../services/runtime.js";
import { AssayError } from "../../state/errors.js";
import { callersByKey } from "./access.js";
import { wikiFor } from "./chat.js";
import { daily } from "./daily.js";

const HOUR_IN_UTC = 2;

/** Does what an ingest or a deletion still owes the index and the graph. */
async function catchUp(runtime: Runtime, signal: AbortSignal): Promise<void> {
  if (!(await runtime.chat.version())) return;
  const { fanOut } = await import("../../services/chat/fan-out.js");
  const behind = await fanOut(runtime, ["index", "graph"], { signal });
  if (behind.length > 0) throw new AssayError("unavailable", behind.join(" "));
}

/** Daily: catches up, and rebuilds the whole wiki and that of each set of channels that a key names. Gives what stops it. */
export function keepChatFresh(runtime: Runtime): () => Promise<unknown> {
  const limits = [undefined, ...[...callersByKey(runtime.settings).values()].map(({ channels }) => channels)];
  const distinct = new Map(limits.map((channels) => [JSON.stringify(channels), channels]));
  return daily(HOUR_IN_UTC, async (stopped) => {
    const failed = (error: unknown) =>
      stopped.aborted || runtime.telemetry.error("The daily chat refresh failed", error);
    await catchUp(runtime, stopped).catch(failed);
    for (const channels of distinct.values()) {
      if (!stopped.aborted) await wikiFor(runtime, channels, { refresh: true }).catch(failed);
    }
  });
}
