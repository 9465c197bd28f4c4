import { ReadableStream } from "node:stream/web";
import type { RunEvent, RunRecord } from "../../../state/run.js";
import type { Caller } from "../../../state/user.js";
import type { Runs } from "../../runs/index.js";
import { stageOf } from "../ask/stage.js";

function endOf({ status, answer, fault }: RunRecord) {
  const phase = status === "cancelled" ? status : !answer || answer.status === "failed" ? "failed" : "completed";
  return { phase, message: answer?.message ?? fault?.message };
}

/** The events of the `queryProgress` subscription. Hanging up leaves the run going. */
export function progressOf(runs: Runs, caller: Caller, requestId: string, signal: AbortSignal): AsyncIterable<unknown> {
  const planned = new Set<number>();
  const ended = new Set<number>();
  let progress = 0;
  return new ReadableStream({
    async start(stream) {
      const tell = (at: number, stage: object) =>
        stream.enqueue({ queryProgress: { requestId, progress, timestamp: new Date(at).toISOString(), ...stage } });
      function onEvent({ mode, data, at }: RunEvent) {
        if (mode !== "custom") return;
        if (data.type === "plan") for (const { id } of data.steps) planned.add(id);
        if (data.type === "step_end") {
          planned.add(data.id);
          ended.add(data.id);
        }
        progress = Math.max(progress, Math.floor((100 * ended.size) / (planned.size + 1)));
        tell(at, stageOf(data));
      }
      const run = await runs.follow(caller, requestId, { signal, onEvent });
      tell(run.updatedAt, { ...endOf(run), progress: 100 });
      stream.close();
    },
  });
}
