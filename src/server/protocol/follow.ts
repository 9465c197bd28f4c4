import type { Context } from "hono";
import { stream, streamSSE } from "hono/streaming";
import type { StreamingApi } from "hono/utils/stream";
import { type Fault, faultOf } from "../../../state/errors.js";
import type { RunEvent, RunRecord, RunStatus } from "../../../state/run.js";
import { identity } from "../../turns.js";
import { forgetThread } from "../memory.js";
import type { Env, Served } from "../served.js";
import { Metadata } from "./checked.js";
import { isOfModes, type Part, translator } from "./events.js";
import { JSON_TYPE, publicJson } from "./public-json.js";
import { keptOf, type Mode } from "./run-request.js";

/** How often a quiet reply says something, so that no proxy takes it for dead. */
const HEARTBEAT_MS = 5000;

/** A run that stops for an approval is a `success` too. */
export const STATUSES = {
  pending: "pending",
  running: "running",
  done: "success",
  cancelled: "interrupted",
  failed: "error",
} as const satisfies Record<RunStatus, string>;

export interface Following {
  run: RunRecord;
  cancelOnDisconnect: boolean;
  /** Its thread is removed once it has been followed to its end. */
  temporary?: boolean;
}

const errorOf = ({ code, message }: Fault) => ({ error: code, message });

/** Never throws, since the reply has begun: a failure is given as the fault, with the run if that has ended. */
async function followed(
  { runs, runtime }: Served,
  context: Context<Env>,
  { run, cancelOnDisconnect, temporary }: Following,
  { reply, heartbeat, onEvent }: { reply: StreamingApi; heartbeat: string; onEvent(event: RunEvent): unknown },
): Promise<{ ended?: RunRecord; fault?: Fault }> {
  const caller = context.get("caller");
  const { signal } = context.req.raw;
  const report = (error: unknown) => runtime.telemetry.error("A run could not be followed", error);
  const timer = setInterval(() => reply.write(heartbeat), HEARTBEAT_MS);
  try {
    const ended = await runs.follow(caller, run.id, { signal, onEvent });
    if (temporary) await runs.removeThread(caller, run.thread).catch(report);
    // The reply does not wait for memory.
    if (temporary) forgetThread({ runtime }, caller, run.thread).catch(report);
    return { ended, fault: ended.fault };
  } catch (error) {
    const fault = faultOf(error);
    // A server that is stopping cuts its connections, which is no wish of the client's.
    if (!runs.accepting) return { fault: { ...fault, code: "unavailable" } };
    if (signal.aborted && cancelOnDisconnect) await runs.cancel(caller, run.id).catch(report);
    if (!signal.aborted && fault.code !== "not_found") report(error);
    return { fault };
  } finally {
    clearInterval(timer);
  }
}

/** Events are numbered before they are filtered, so that an id means the same on every connection. */
export function streamRun(served: Served, context: Context<Env>, following: Following, { after = -1, only }: Resuming) {
  const { run } = following;
  const where = identity(run.thread, context.get("caller").user);
  const translate = translator(keptOf(run).stream_mode);
  return streamSSE(context, async (reply) => {
    let count = 0;
    const write = ({ event, data }: Part, id?: string) => reply.writeSSE({ event, data: publicJson(data, where), id });
    async function tell(parts: Part[]) {
      for (const part of parts) {
        const id = count++;
        if (id > after && isOfModes(part, only)) await write(part, String(id));
      }
    }
    await tell([{ event: "metadata", data: { run_id: run.id, attempt: Math.max(1, run.attempt) } }]);
    const onEvent = (event: RunEvent) => tell(translate(event));
    const { ended, fault } = await followed(served, context, following, { reply, heartbeat: ":\n\n", onEvent });
    if (fault) await write({ event: "error", data: errorOf(fault) });
    if (ended) await write({ event: "end", data: { run_id: run.id, status: STATUSES[ended.status] } });
  });
}

interface Resuming {
  /** The id of the last event that the client has. */
  after?: number;
  /** Empty for all of the run's modes. */
  only: Mode[];
}

/** Replies with the run's last values. The answer is always the run's own: a cancelled one may still hold the last turn's. */
export function awaitRun(served: Served, context: Context<Env>, following: Following) {
  context.header("content-type", JSON_TYPE["content-type"]);
  return stream(context, async (reply) => {
    let values = {};
    const onEvent = ({ mode, data }: RunEvent) => {
      if (mode === "values") values = { ...values, ...Metadata.parse(data) };
    };
    const { ended, fault } = await followed(served, context, following, { reply, heartbeat: "\n", onEvent });
    await reply.write(JSON.stringify(fault ? { __error__: errorOf(fault) } : { ...values, answer: ended?.answer }));
  });
}
