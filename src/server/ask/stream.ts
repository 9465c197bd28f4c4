import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { faultOf } from "../../../state/errors.js";
import type { RunRecord } from "../../../state/run.js";
import type { Runs } from "../../runs/index.js";
import type { Env } from "../served.js";
import { answerOf } from "./turn.js";

/** Well under the minute after which proxies drop a silent connection. */
const KEEP_ALIVE_MS = 15_000;

export const wantsStream = ({ req }: Context<Env>) => req.header("accept")?.includes("text/event-stream") ?? false;

/** Every event of the run, from the first. Hanging up leaves it running, so that it can be joined again. */
export function streamRun(context: Context<Env>, runs: Runs, { id, thread }: RunRecord): Response {
  context.header("x-accel-buffering", "no");
  return streamSSE(context, async (stream) => {
    const send = (event: string, data: unknown) => stream.writeSSE({ event, data: JSON.stringify(data) });
    const keepAlive = setInterval(() => stream.write(": keep-alive\n\n"), KEEP_ALIVE_MS);
    try {
      await send("run", { run: id, thread });
      const ended = await runs.follow(context.get("caller"), id, {
        signal: context.req.raw.signal,
        onEvent: ({ mode, data }) => mode === "custom" && send("progress", data),
      });
      await send("answer", answerOf(ended));
    } catch (error) {
      await send("error", { message: faultOf(error).message });
    } finally {
      clearInterval(keepAlive);
    }
  });
}
