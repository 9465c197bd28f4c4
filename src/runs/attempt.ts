import { BaseMessage } from "@langchain/core/messages";
import type { Claim } from "../../services/stores/claims.js";
import type { Answer } from "../../state/answer.js";
import type { RunEvent, RunRecord } from "../../state/run.js";
import type { Core } from "../core.js";
import { cancelledAnswer, decisionInput, drive, type GraphInput, type Identity, identity, isOfTurn } from "../turns.js";

type Happening = RunEvent extends infer Each ? (Each extends RunEvent ? Omit<Each, "id" | "at"> : never) : never;

/** Takes a claimed run through the graph: from its start, or from wherever an earlier attempt left it. */
export async function attempt(core: Core, claim: Claim, signal: AbortSignal, tell: (event: Happening) => void) {
  const { run, user, role, channels } = claim;
  const { context, modes, background, durability = background ? "async" : "exit" } = run.request;
  const where = identity(run.thread, user);
  const input = await inputOf(core, where, run);
  if (input && "finished" in input) return input.finished;
  signal.throwIfAborted();
  return drive(core.graph, input, {
    configurable: { ...where, role, assay_channels: channels, assay_run_id: run.id },
    ...{ signal, context, durability, modes },
    onProgress: (data) => tell({ mode: "custom", data }),
    onChunk: (mode, chunk) => mode !== "custom" && tell({ mode, data: plain(chunk) }),
  });
}

async function inputOf(core: Core, where: Identity, run: RunRecord): Promise<GraphInput | { finished: Answer }> {
  const { task } = run.request;
  if (run.attempt > 1) {
    const { values, tasks } = await core.graph.getState({ configurable: where });
    const waits = values.pending && !values.pending.approved;
    const begun =
      "question" in task
        ? values.turn?.id === run.id
        : isOfTurn(task.decision, values.turn?.id) && (!waits || values.pending.id !== task.decision.id);
    const rests = tasks.every(({ interrupts }) => waits && interrupts.length > 0);
    if (begun) return values.answer && rests ? { finished: values.answer } : null;
  }
  if ("decision" in task) return decisionInput(core, where, task.decision);
  // A run that was cut off before its first step has left its `query` in the state, where it would outrank `messages`.
  return { ...task.question, query: task.question.query ?? "" };
}

export function cancelled(core: Core, run: RunRecord): RunRecord {
  const turn = { ...run, timestamp: core.runtime.now().toISOString(), startedAt: run.createdAt };
  const answer = cancelledAnswer(turn, { deciding: "decision" in run.request.task && run.attempt > 0 });
  return { ...run, status: "cancelled", answer, updatedAt: Date.now() };
}

/** Messages take the form that LangGraph's clients read. */
export function plain(value: unknown): unknown {
  const text = JSON.stringify(value, function (key, written) {
    const own: unknown = this[key];
    return BaseMessage.isInstance(own) ? { ...own.toDict().data, type: own.type } : written;
  });
  return JSON.parse(text);
}
