import { z } from "zod";
import type { Answer, Status } from "./answer.js";
import type { Fault } from "./errors.js";
import type { Progress } from "./progress.js";
import type { RunContext } from "./settings.js";

/** A `done` run has an answer, whatever its status, and so has a `cancelled` one. A `failed` one has a fault. */
export type RunStatus = "pending" | "running" | "done" | "cancelled" | "failed";

export const OPEN: RunStatus[] = ["pending", "running"];

export const StreamMode = z.enum(["values", "updates", "messages", "custom", "tasks", "checkpoints", "debug"]);
export type StreamMode = z.infer<typeof StreamMode>;

export type Durability = "exit" | "async" | "sync";

export const ThreadName = z
  .string()
  .regex(/^\P{Cc}{1,200}$/u, "A thread's name has 1 to 200 characters, and no line break");

export interface Question {
  query?: string;
  /** In the JSON form of LangChain's messages. The last is the question. */
  messages?: { type: string; content: string; id?: string }[];
}

/** With an `id`, it holds only if that is `pending.id`. */
export interface Decision {
  approve: boolean;
  id?: string;
}

const Yes = z.union([z.literal(true), z.object({ approve: z.literal(true) }), z.string().regex(/^(yes|approve)$/i)]);
const Named = z.object({ id: z.string() });

/** Reads the reply to an interrupt. Whatever is not a yes refuses. It is on the change `meant`, unless it names one. */
export const decisionIn = (reply: unknown, meant?: string): Decision => ({
  approve: Yes.safeParse(reply).success,
  id: Named.safeParse(reply).data?.id ?? meant,
});

export interface RunRequest {
  /** Made if it does not exist. Left out, a new one. */
  thread?: string;
  task: { question: Question } | { decision: Decision };
  context?: RunContext;
  /** Goes through the queue, so that any process may take it. */
  background?: boolean;
  /** What to do if the thread has a run that has not ended. The default is to wait for it. */
  whenBusy?: "wait" | "reject" | "cancel";
  /** What the run's events hold besides its progress. */
  modes?: StreamMode[];
  /** When a question's checkpoints are written: by default at its end, and in the background after each step. */
  durability?: Durability;
  /** Kept for the caller, and never read. */
  metadata?: Record<string, unknown>;
}

export interface RunRecord {
  /** For a question, also its answer's `metadata.request_id`. */
  id: string;
  thread: string;
  status: RunStatus;
  request: RunRequest;
  /** Above 1 when it was taken over from a process that stopped. */
  attempt: number;
  answer?: Answer;
  fault?: Fault;
  /** Milliseconds since 1970. */
  createdAt: number;
  updatedAt: number;
}

/** `id` counts from 0 within its run. `data` is plain JSON. */
export type RunEvent = { id: number; at: number } & (
  | { mode: "custom"; data: Progress }
  | { mode: Exclude<StreamMode, "custom">; data: unknown }
);

export interface ThreadRecord {
  id: string;
  title: string | null;
  metadata: Record<string, unknown>;
  /** Whether it has a run that has not ended. */
  busy: boolean;
  /** The status of its latest answer. */
  outcome: Status | null;
  createdAt: number;
  updatedAt: number;
}

export const hasEnded = ({ status }: Pick<RunRecord, "status">) => !OPEN.includes(status);

/** Undefined for a decision. */
export const questionOf = ({ request: { task } }: RunRecord): string | undefined =>
  "question" in task ? task.question.query || task.question.messages?.at(-1)?.content : undefined;
