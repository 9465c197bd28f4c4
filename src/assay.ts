import { Command, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { MAYBE_MADE } from "../nodes/approval/index.js";
import { bareAnswer } from "../nodes/respond/answer.js";
import { checkedContext } from "../services/settings.js";
import type { ImportSummary } from "../services/waste/contract.js";
import type { Answer } from "../state/answer.js";
import { AssayError, faultOf } from "../state/errors.js";
import type { Progress } from "../state/progress.js";
import type { RunContext } from "../state/settings.js";
import type { Table } from "../state/table.js";
import { DEFAULT_USER } from "../state/user.js";
import { type AssayGraph, buildGraph } from "./graph.js";
import { type AssayOptions, openRuntime } from "./open-runtime.js";

export interface RunOptions {
  /** Whose threads and results these are. Two users' threads of one name are separate. */
  user?: string;
  signal?: AbortSignal;
  context?: RunContext;
  onProgress?: (event: Progress) => void;
}

export interface Assay {
  /** The configured graph, whose threads persist. It needs a `thread_id`. */
  graph: AssayGraph;
  /** Without a `thread` it starts one, named in the answer's `metadata.thread_id`. */
  ask(question: string, options?: RunOptions & { thread?: string }): Promise<Answer>;
  /** Approves or refuses the change that the thread waits with. With an `id`, only if that is `pending.id`. */
  resume(thread: string, options: RunOptions & { approve: boolean; id?: string }): Promise<Answer>;
  /** Every row of a table of an answer. */
  table(id: string | null, options?: { user?: string }): Promise<Table>;
  /** Imports waste records from a folder of CSV files or a workbook. Nothing is written unless every row is good. */
  importWaste(path: string, options?: Pick<RunOptions, "user" | "onProgress">): Promise<ImportSummary>;
  /** Waits for runs under way. */
  close(): Promise<void>;
}

type GraphInput = Parameters<AssayGraph["invoke"]>[0];

const isQuestion = (input: GraphInput) => input !== null && !(input instanceof Command);

export async function createAssay(options: AssayOptions = {}): Promise<Assay> {
  const runtime = await openRuntime(options);
  const specialists = runtime.registry.specialists.map(({ name }) => name);
  const graph = buildGraph({
    specialists,
    runtime: async () => runtime,
    checkpointer: new SqliteSaver(runtime.sqlite),
  });
  const busy = new Map<string, Promise<unknown>>();
  let closed: Promise<void> | undefined;

  const stateOf = (thread: string, { user }: RunOptions) => graph.getState({ configurable: identity(thread, user) });

  /** Runs on one thread take turns. */
  async function run(thread: string, options: RunOptions, inputFor: () => Promise<GraphInput>): Promise<Answer> {
    if (closed) throw new AssayError("bad_input", "This Assay is closed. Call createAssay again.");
    const { user, signal, context, onProgress } = options;
    const config = { configurable: identity(thread, user), signal, context: checkedContext(context) };
    const { thread_id } = config.configurable;
    const work = async (): Promise<Answer> => {
      const turn = { id: runtime.newId(), thread, timestamp: runtime.now().toISOString(), startedAt: Date.now() };
      const input = await inputFor();
      try {
        return await drive(graph, input, config, onProgress);
      } catch (error) {
        if (!signal?.aborted) throw error;
        const message = `The question was cancelled.${isQuestion(input) ? "" : ` ${MAYBE_MADE}`}`;
        return bareAnswer(turn, { status: "failed", code: "cancelled", message });
      }
    };
    const answer = Promise.resolve(busy.get(thread_id)).then(work);
    const over: Promise<unknown> = Promise.allSettled([answer]).then(
      () => busy.get(thread_id) === over && busy.delete(thread_id),
    );
    busy.set(thread_id, over);
    return answer;
  }

  return {
    graph,
    ask: (query, { thread = runtime.newId(), ...options } = {}) => run(thread, options, async () => ({ query })),
    async resume(thread, { approve, id, ...options }) {
      // The reply is to the change that waits now, and not to one that a run ahead of it may come to.
      const meant = id ?? (closed ? undefined : (await stateOf(thread, options)).values.pending?.id);
      return run(thread, options, async () => {
        const { tasks, values } = await stateOf(thread, options);
        const waits = values.pending && !values.pending.approved;
        if (waits && values.pending.id === meant) {
          if (approve === true) await runtime.registry.find(values.pending.tool).catch(absentTool);
          return new Command({ resume: { approve: approve === true } });
        }
        if (waits) {
          const message = `Thread "${thread}" now waits with another change: ${values.pending.preview} Decide on that one.`;
          throw new AssayError("bad_input", message);
        }
        // A process died after the approval. The run carries on, and its write is not repeated.
        if (approve === true && tasks.length > 0) return null;
        throw new AssayError("bad_input", `Thread "${thread}" has no change waiting. Ask for the change again.`);
      });
    },
    async table(id, { user = DEFAULT_USER } = {}) {
      const { table } = id === null ? { table: undefined } : await runtime.evidence.get({ user }, id);
      if (!table) throw new AssayError("bad_input", "That answer has no table. Check its status and result first.");
      return { ...table, rows: table.rows.map((row) => [...row]) };
    },
    async importWaste(path, { user = DEFAULT_USER, onProgress } = {}) {
      return (await runtime.waste.own()).import(path, { user, route: "import" }, onProgress);
    },
    close() {
      closed ??= Promise.all(busy.values()).then(runtime.close);
      return closed;
    },
  };
}

function absentTool(error: unknown): never {
  const advice = "The change still waits: approve it with the same specialists as it was asked with.";
  throw new AssayError("bad_setting", `${faultOf(error).message} ${advice}`, { cause: error });
}

/** Each user has their own threads. The default user's keep their plain names, which `assay.graph` can then use. */
function identity(thread: string, user = DEFAULT_USER) {
  const thread_id = user === DEFAULT_USER && !thread.startsWith("[") ? thread : JSON.stringify([user, thread]);
  return { thread_id, thread, user_id: user };
}

async function drive(
  graph: AssayGraph,
  input: GraphInput,
  config: Pick<LangGraphRunnableConfig, "configurable" | "signal" | "context">,
  onProgress?: (event: Progress) => void,
): Promise<Answer> {
  let answer: Answer | null | undefined;
  // A question changes nothing until it is resumed, so one checkpoint at its end is enough.
  const durability = isQuestion(input) ? "exit" : "sync";
  const stream = await graph.stream(input, { ...config, durability, streamMode: ["custom", "values"] });
  for await (const [mode, chunk] of stream) {
    if (mode === "custom") onProgress?.(chunk);
    else if ("answer" in chunk) answer = chunk.answer;
  }
  if (!answer) throw new AssayError("internal", "The run ended without an answer. Please report this.");
  return answer;
}
