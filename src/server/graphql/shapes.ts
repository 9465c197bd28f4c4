import { questionOf, type RunRecord } from "../../../state/run.js";
import type { Caller } from "../../../state/user.js";
import { answerOf } from "../ask/turn.js";

export function responseOf(run: RunRecord) {
  const answer = answerOf(run);
  const { total_duration_ms: totalDurationMs, timestamp, error } = answer.metadata;
  const metadata = { requestId: run.id, totalDurationMs, timestamp, error };
  return { ...answer, requestId: run.id, thread: run.thread, toolsUsed: answer.tools_used, metadata };
}

export function requestOf(run: RunRecord, { user }: Caller) {
  return {
    requestId: run.id,
    thread: run.thread,
    userId: user,
    query: questionOf(run),
    status: run.status,
    timestamp: new Date(run.createdAt).toISOString(),
    response: run.answer && responseOf(run),
    error: run.fault?.message,
  };
}
