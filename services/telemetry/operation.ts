import { isGraphBubbleUp } from "@langchain/langgraph";
import type { Answer } from "../../state/answer.js";
import { AssayError, type ErrorCode } from "../../state/errors.js";
import type { ModelRole } from "../../state/model.js";

/** The request that started a run. Plain JSON, kept with the run, since another process may take it. */
export interface Origin {
  requestId: string;
  traceparent?: string;
}

export interface RunInfo {
  /** Unset in the library, where the turn's id is the only one. */
  id?: string;
  user: string;
  thread: string | null;
  attempt: number;
  origin?: Origin;
  /** Tells a run that was stopped from one that failed. */
  signal?: AbortSignal;
}

/** What is observed. It holds names and ids, and never a question, a parameter, a row or a prompt. */
export type Operation =
  | { kind: "request"; method: string; route: string; origin: Origin }
  | ({ kind: "run" } & RunInfo)
  | { kind: "node"; node: string; signal?: AbortSignal }
  | { kind: "tool"; specialist: string; tool: string; fallback: boolean }
  | { kind: "model"; model: string; role: ModelRole; fallback: boolean; maxTokens: number; temperature?: number };

/** Only `error` is a failure. `declined` is a sound "I can't", and `interrupted` waits for approval. */
export type Outcome = "ok" | "error" | "declined" | "cancelled" | "interrupted" | "cached";

/** What is known of an operation once it is over. */
export interface Facts {
  outcome?: Outcome;
  code?: ErrorCode;
  /** What was thrown. Its message may quote the user's data. */
  error?: unknown;
  user?: string;
  httpStatus?: number;
  status?: Answer["status"] | "cancelled";
  /** The answer's `metadata.request_id`. */
  answerId?: string;
  planner?: Answer["metadata"]["planner"];
  modelCalls?: number;
  tokens?: { input: number; output: number };
  finishReason?: string;
  rows?: number;
  retries?: number;
  score?: number;
}

/** What an operation knows of those around it. */
export interface Whereabouts {
  requestId?: string;
  runId?: string;
  traceId?: string;
  node?: string;
}

export type Ended = Operation & Facts & Whereabouts & { outcome: Outcome; seconds: number };

const OUTCOMES: Partial<Record<ErrorCode, Outcome>> = {
  unclear: "declined",
  declined: "declined",
  not_found: "declined",
  conflict: "declined",
  cancelled: "cancelled",
};

export const factsOfCode = (code?: ErrorCode): Facts => (code ? { outcome: OUTCOMES[code] ?? "error", code } : {});

export function factsOfError(error: unknown, operation: Operation): Facts {
  if (isGraphBubbleUp(error)) return { outcome: "interrupted" };
  if ("signal" in operation && operation.signal?.aborted) return factsOfCode("cancelled");
  return { ...factsOfCode(error instanceof AssayError ? error.code : "internal"), error };
}

export function factsOfAnswer({ status, quality, metadata }: Answer): Facts {
  return {
    ...(status === "failed" && factsOfCode(metadata.error_code ?? "internal")),
    ...(status === "needs_approval" && { outcome: "interrupted" }),
    ...((status === "clarify" || status === "declined") && { outcome: "declined" }),
    // Other answers have no prose to score.
    ...((status === "answered" || status === "partial") && { score: quality.score }),
    status: metadata.error_code === "cancelled" ? "cancelled" : status,
    answerId: metadata.request_id,
    planner: metadata.planner,
    modelCalls: metadata.model_calls,
    tokens: metadata.tokens,
    retries: quality.retries,
  };
}

/** A run that was thrown out of the graph has no answer to give its status. */
export function statusOfRun({ status, outcome }: Ended): NonNullable<Facts["status"]> {
  return status ?? (outcome === "interrupted" ? "needs_approval" : outcome === "cancelled" ? outcome : "failed");
}
