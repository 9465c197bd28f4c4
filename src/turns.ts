import { setMaxListeners } from "node:events";
import { Command, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { MAYBE_MADE } from "../nodes/approval/index.js";
import { bareAnswer } from "../nodes/respond/answer.js";
import type { Answer } from "../state/answer.js";
import { AssayError, faultOf } from "../state/errors.js";
import type { CheckedStep } from "../state/plan.js";
import type { Progress } from "../state/progress.js";
import type { Decision, Durability, StreamMode } from "../state/run.js";
import { DEFAULT_USER } from "../state/user.js";
import type { Core } from "./core.js";
import type { AssayGraph } from "./graph.js";

export type GraphInput = Parameters<AssayGraph["invoke"]>[0];

export const isQuestion = (input: GraphInput) => input !== null && !(input instanceof Command);

/** Each user has their own threads. The default user's keep their plain names, which `assay.graph` can then use. */
export function identity(thread: string, user = DEFAULT_USER) {
  const thread_id = user === DEFAULT_USER && !thread.startsWith("[") ? thread : JSON.stringify([user, thread]);
  return { thread_id, thread, user_id: user };
}
export type Identity = ReturnType<typeof identity>;

export async function waitingChange({ graph }: Core, configurable: Identity): Promise<string | undefined> {
  return (await graph.getState({ configurable })).values.pending?.id;
}

/** A change's id starts with that of the turn which asked for it. */
export const isOfTurn = ({ id }: Pick<Decision, "id">, turn?: string) => id === undefined || id.startsWith(`${turn}-`);

/** Throws unless the thread waits with the change that is meant, or was cut off after its approval. */
export async function decisionInput(
  core: Core,
  configurable: Identity,
  { approve, id }: Decision,
): Promise<GraphInput> {
  const { thread } = configurable;
  const { tasks, values } = await core.graph.getState({ configurable });
  const waits = values.pending && !values.pending.approved;
  if (waits && values.pending.id === id) {
    if (approve === true) await core.runtime.registry.find(values.pending.tool).catch(absentTool);
    return new Command({ resume: { approve: approve === true } });
  }
  if (waits) {
    const message = `Thread "${thread}" now waits with another change: ${values.pending.preview} Decide on that one.`;
    throw new AssayError("bad_input", message);
  }
  // A process died after the approval. The run carries on, and its write is not repeated.
  const approved =
    values.pending ||
    values.course?.plan.steps.some(({ effect, id }: CheckedStep) => effect === "write" && values.outcomes[id]);
  const isMeant = values.pending && id !== undefined ? values.pending.id === id : isOfTurn({ id }, values.turn?.id);
  if (approve === true && approved && isMeant && tasks.length > 0) return null;
  throw new AssayError("bad_input", `Thread "${thread}" has no change waiting. Ask for the change again.`);
}

function absentTool(error: unknown): never {
  const advice = "The change still waits: approve it with the same specialists as it was asked with.";
  throw new AssayError("bad_setting", `${faultOf(error).message} ${advice}`, { cause: error });
}

interface Drive extends Pick<LangGraphRunnableConfig, "configurable" | "signal" | "context"> {
  durability?: Durability;
  onProgress?(event: Progress): void;
  /** `onChunk` gets what the graph streams in these modes. */
  modes?: StreamMode[];
  onChunk?(mode: StreamMode, chunk: unknown): void;
}

/**
 * The nodes get the signal, and LangGraph does not: it would end the stream before the last checkpoint is written, and
 * it never removes its listener. So a cancelled run has done with its thread when this returns.
 */
export async function drive(graph: AssayGraph, input: GraphInput, { signal, ...options }: Drive): Promise<Answer> {
  signal?.throwIfAborted();
  // Adds no listener to the caller's signal, which any number of runs may share.
  const assay_signal = signal && AbortSignal.any([signal]);
  if (assay_signal) setMaxListeners(0, assay_signal);
  try {
    return await follow(graph, input, { ...options, configurable: { ...options.configurable, assay_signal } });
  } catch (cause) {
    // The thread may have failed to be stored after its change was made.
    const { code, message } = faultOf(cause);
    throw code === "storage" && !isQuestion(input)
      ? new AssayError(code, `${message} ${MAYBE_MADE}`, { cause })
      : cause;
  }
}

async function follow(graph: AssayGraph, input: GraphInput, options: Drive): Promise<Answer> {
  // A question changes nothing until it is resumed, so one checkpoint at its end is enough.
  const { onProgress, modes = [], onChunk, durability = "exit", ...config } = options;
  const streamMode = [...new Set<StreamMode>(["custom", "values", ...modes])];
  let answer: Answer | null | undefined;
  const stream = await graph.stream(input, {
    ...config,
    durability: isQuestion(input) ? durability : "sync",
    streamMode,
  });
  for await (const [mode, chunk] of stream) {
    if (mode === "custom") onProgress?.(chunk);
    else if (mode === "values" && "answer" in chunk) answer = chunk.answer;
    if (modes.includes(mode)) onChunk?.(mode, chunk);
  }
  if (!answer) throw new AssayError("internal", "The run ended without an answer. Please report this.");
  return answer;
}

export function cancelledAnswer(turn: Parameters<typeof bareAnswer>[0], { deciding }: { deciding: boolean }): Answer {
  const message = `The question was cancelled.${deciding ? ` ${MAYBE_MADE}` : ""}`;
  return bareAnswer(turn, { status: "failed", code: "cancelled", message });
}
