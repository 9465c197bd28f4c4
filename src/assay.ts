import type { FindOptions } from "../services/chat/find.js";
import { onFirstUse } from "../services/on-first-use.js";
import type { PeopleSummary } from "../services/people/import/index.js";
import { checkedContext } from "../services/settings.js";
import type { ImportSummary } from "../services/waste/contract.js";
import type { Answer } from "../state/answer.js";
import type { Message } from "../state/chat.js";
import { AssayError } from "../state/errors.js";
import type { Deletion, IngestSummary } from "../state/ingest.js";
import type { Progress } from "../state/progress.js";
import type { RunContext } from "../state/settings.js";
import type { Table } from "../state/table.js";
import { DEFAULT_USER } from "../state/user.js";
import { openCore } from "./core.js";
import type { AssayGraph } from "./graph.js";
import type { IngestOptions } from "./ingest.js";
import type { AssayOptions } from "./open-runtime.js";
import {
  cancelledAnswer,
  decisionInput,
  drive,
  type GraphInput,
  identity,
  isQuestion,
  waitingChange,
} from "./turns.js";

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
  /** Adds and updates people from a CSV file or a workbook, if every row is good. `replace` removes all others. */
  importPeople(path: string, options?: { replace?: boolean }): Promise<PeopleSummary>;
  /** Adds what is new in a chat export: a file, a folder or a zip. With no path, it finishes what an earlier one left. */
  ingest(path?: string, options?: IngestOptions): Promise<IngestSummary>;
  /** Chat messages, the best first. `onWarning` hears why some may be missing, as when the embedder is down. */
  search(
    query: string,
    options?: FindOptions & { onWarning?: (warning: string) => void },
  ): Promise<(Message & { score: number })[]>;
  /** Removes a chat message or a whole channel, with all that came from it. */
  deleteChat(what: { channel: string } | { channel: string; message_id: string }): Promise<Deletion>;
  /** Waits for runs, imports and ingests under way. */
  close(): Promise<void>;
}

const finding = onFirstUse(() => import("../services/chat/find.js"));

export async function createAssay(options: AssayOptions = {}): Promise<Assay> {
  const core = await openCore(options);
  const { runtime, graph } = core;
  const busy = new Map<string, Promise<unknown>>();
  let closed: Promise<void> | undefined;

  function demandOpen(): void {
    if (closed) throw new AssayError("bad_input", "This Assay is closed. Call createAssay again.");
  }

  /** Runs on one thread take turns. */
  async function run(thread: string, options: RunOptions, inputFor: () => Promise<GraphInput>): Promise<Answer> {
    demandOpen();
    const { user, signal, context, onProgress } = options;
    const config = { configurable: identity(thread, user), signal, context: checkedContext(context) };
    const { thread_id } = config.configurable;
    const work = async (): Promise<Answer> => {
      const turn = { id: runtime.newId(), thread, timestamp: runtime.now().toISOString(), startedAt: Date.now() };
      const input = await inputFor();
      try {
        return await drive(graph, input, { ...config, onProgress });
      } catch (error) {
        if (!signal?.aborted) throw error;
        return cancelledAnswer(turn, { deciding: !isQuestion(input) });
      }
    };
    const info = { user: config.configurable.user_id, thread, attempt: 1 };
    const answer = Promise.resolve(busy.get(thread_id)).then(() => runtime.telemetry.run(info, work));
    const over: Promise<unknown> = Promise.allSettled([answer]).then(
      () => busy.get(thread_id) === over && busy.delete(thread_id),
    );
    busy.set(thread_id, over);
    return answer;
  }

  /** Work that `close` waits for. */
  async function whileOpen<T>(work: () => Promise<T>): Promise<T> {
    demandOpen();
    const [id, result] = [runtime.newId(), work()];
    busy.set(id, Promise.allSettled([result]));
    return result.finally(() => busy.delete(id));
  }

  return {
    graph,
    ask: (query, { thread = runtime.newId(), ...options } = {}) => run(thread, options, async () => ({ query })),
    async resume(thread, { approve, id, ...options }) {
      const where = identity(thread, options.user);
      // The reply is to the change that waits now, and not to one that a run ahead of it may come to.
      const meant = id ?? (closed ? undefined : await waitingChange(core, where));
      return run(thread, options, () => decisionInput(core, where, { approve, id: meant }));
    },
    async table(id, { user = DEFAULT_USER } = {}) {
      const { table } = id === null ? { table: undefined } : await runtime.evidence.get({ user }, id);
      if (!table) throw new AssayError("bad_input", "That answer has no table. Check its status and result first.");
      return { ...table, rows: table.rows.map((row) => [...row]) };
    },
    importWaste: (path, { user = DEFAULT_USER, onProgress } = {}) =>
      whileOpen(async () => (await runtime.waste.own()).import(path, { user, route: "import" }, onProgress)),
    importPeople: (path, { replace } = {}) =>
      whileOpen(async () => {
        const { importPeople } = await import("../services/people/import/index.js");
        return importPeople(path, { store: runtime.relationships, settings: runtime.settings, replace });
      }),
    ingest: (path, options = {}) => whileOpen(async () => (await import("./ingest.js")).ingest(runtime, path, options)),
    search: (query, { onWarning, ...options } = {}) =>
      whileOpen(async () => {
        const { hits, warnings } = await (await finding.get()).findMessages(runtime, query, options);
        for (const warning of warnings) onWarning?.(warning);
        return hits;
      }),
    deleteChat: (what) => whileOpen(async () => (await import("../services/chat/delete.js")).deleteChat(runtime, what)),
    close() {
      closed ??= Promise.all(busy.values()).then(runtime.close);
      return closed;
    },
  };
}
