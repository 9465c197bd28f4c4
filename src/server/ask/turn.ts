import type { Answer } from "../../../state/answer.js";
import { AssayError } from "../../../state/errors.js";
import { questionOf, type RunEvent, type RunRecord } from "../../../state/run.js";
import type { Caller } from "../../../state/user.js";
import type { Runs } from "../../runs/index.js";

/** A run as the HTTP API shows it. */
export function turnOf(run: RunRecord) {
  const { id, thread, status, request, answer, fault, createdAt } = run;
  const task = "decision" in request.task ? request.task : { question: questionOf(run) };
  return { run: id, thread, status, ...task, answer, error: fault?.message, createdAt };
}

/** The answer of a run that has ended. Throws the fault of one that failed. */
export function answerOf({ answer, fault }: RunRecord): Answer {
  if (answer) return answer;
  throw new AssayError(fault?.code ?? "internal", fault?.message ?? "The run ended without an answer. Ask again.");
}

/** Waits for a run. If the client hangs up, its question is cancelled, but its decision is carried out. */
export async function awaitRun(
  runs: Runs,
  caller: Caller,
  run: RunRecord,
  options: { signal: AbortSignal; onEvent?(event: RunEvent): unknown },
): Promise<RunRecord> {
  try {
    return await runs.follow(caller, run.id, options);
  } catch (error) {
    if (options.signal.aborted && "question" in run.request.task) await runs.cancel(caller, run.id);
    throw error;
  }
}
