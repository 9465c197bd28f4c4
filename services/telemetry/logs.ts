import pino, { stdTimeFunctions } from "pino";
import { AssayError, type ErrorCode, faultOf } from "../../state/errors.js";
import { redact } from "../../state/redact.js";
import type { Settings } from "../../state/settings.js";
import type { Listener } from "./index.js";
import { type Ended, statusOfRun, type Whereabouts } from "./operation.js";

const MOST_UNREAD_BYTES = 16 * 1024 ** 2;

/** A reader that stalls or leaves costs lines, and never stops the server. */
const stderr = {
  write: (line: string) => process.stderr.writableLength < MOST_UNREAD_BYTES && process.stderr.write(line),
};
process.stderr.on("error", () => {});

/** Their messages speak of the set-up. Any other may quote a question or a row. */
const OF_THE_SET_UP: ErrorCode[] = ["bad_setting", "bad_key", "storage"];

const idsOf = ({ requestId, runId, traceId }: Whereabouts) => ({
  request_id: requestId,
  run_id: runId,
  trace_id: traceId,
});

/** JSON lines on stderr: one for each request and run, and at `debug` one for each of their parts. */
export function logs({ logLevel }: Pick<Settings, "logLevel">): Listener {
  const log = pino(
    { level: logLevel, timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    stderr,
  );
  const describe = (error: unknown) => described(error, logLevel === "debug");
  return {
    ended(ended) {
      const level = levelOf(ended);
      if (!log.isLevelEnabled(level)) return;
      const { outcome, code, seconds } = ended;
      const error = ended.error === undefined ? undefined : describe(ended.error);
      const duration_ms = Math.round(seconds * 10_000) / 10;
      log[level]({ ...idsOf(ended), ...fieldsOf(ended), outcome, code, duration_ms, error }, ended.kind);
    },
    problem: (what, error, where) => log.error({ ...idsOf(where), error: describe(error) }, what),
  };
}

function levelOf({ kind, outcome, code }: Ended) {
  const failed = outcome === "error";
  if (kind === "request") return failed ? "error" : "info";
  if (kind === "run") return failed && code !== "bad_input" ? "error" : "info";
  return failed && kind !== "node" ? "warn" : "debug";
}

function fieldsOf(ended: Ended) {
  const { user, node, retries, tokens, score } = ended;
  switch (ended.kind) {
    case "request":
      return { user, method: ended.method, route: ended.route, status: ended.httpStatus };
    case "run": {
      const { answerId: answer_id, attempt, planner, modelCalls: model_calls } = ended;
      const [thread, status] = [ended.thread && redact(ended.thread), statusOfRun(ended)];
      return { answer_id, user, thread, attempt, status, planner, model_calls, tokens, retries, score };
    }
    case "node":
      return { node, score };
    case "tool":
      return { specialist: ended.specialist, tool: ended.tool, fallback: ended.fallback, retries, rows: ended.rows };
    case "model":
      return { node, model: ended.model, role: ended.role, fallback: ended.fallback, retries, tokens };
  }
}

/** What kind of error, and from where. `cause` is the code of a system call or a driver, as ECONNREFUSED. */
function described(error: unknown, inFull: boolean) {
  const { code, message } = faultOf(error);
  const told = { code, message: inFull || OF_THE_SET_UP.includes(code) ? message : undefined };
  if (!(error instanceof Error)) return told;
  const root = error.cause instanceof Error ? error.cause : error;
  const cause = "code" in root && !(root instanceof AssayError) ? redact(String(root.code)) : undefined;
  const frames = root.stack?.replace(root.message, "").match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm);
  return { ...told, type: root.name, cause, stack: frames ? redact(frames.join("\n")) : undefined };
}
