import { v7 as uuid } from "@langchain/core/utils/uuid";
import { checkedContext } from "../../services/settings.js";
import { ClaimStore } from "../../services/stores/claims.js";
import { removeThread } from "../../services/stores/prune.js";
import { type RunFilter, RunStore } from "../../services/stores/runs.js";
import { ThreadStore } from "../../services/stores/threads.js";
import { AssayError } from "../../state/errors.js";
import { hasEnded, questionOf, type RunEvent, type RunRecord, type RunRequest, ThreadName } from "../../state/run.js";
import { type Caller, READ_ONLY } from "../../state/user.js";
import type { Core } from "../core.js";
import { decisionInput, identity, waitingChange } from "../turns.js";
import { cancelled } from "./attempt.js";
import type { Execution } from "./execution.js";
import { Stopping, TooManyRuns } from "./refusals.js";
import { Worker } from "./worker.js";

/** How often a run that is not in this process is looked at. */
const POLL_MS = 100;
/** One that waits for room here tells of its start, unless another process cancels it. */
const HELD_POLL_MS = 1000;
/** How long someone who waits for a run is kept waiting while the storage does not answer. */
const OUTAGE_MS = 30_000;
/** How often the removal of a thread starts again because a run began meanwhile. */
const REMOVAL_ROUNDS = 5;
/** For each user, in all processes together. */
export const MOST_UNFINISHED = 500;

/** The one way in to the graph for every route. Another user's run or thread is as one that does not exist. */
export class Runs {
  readonly threads: ThreadStore;

  private constructor(
    private readonly core: Core,
    private readonly store: RunStore,
    private readonly worker: Worker,
  ) {
    this.threads = new ThreadStore(core.runtime.storage.db);
  }

  static async open(core: Core): Promise<Runs> {
    const { db } = core.runtime.storage;
    return new Runs(core, new RunStore(db), await Worker.open(core, new ClaimStore(db)));
  }

  /** False once it has begun to close. */
  get accepting(): boolean {
    return this.worker.phase === "open";
  }

  /** Gives the run once it is stored: from then on some process will end it. */
  async start(caller: Caller, request: RunRequest): Promise<RunRecord> {
    const { user, role, channels } = caller;
    const origin = this.core.runtime.telemetry.origin();
    const { thread = uuid(), whenBusy, background } = request;
    if (!this.accepting) throw new Stopping("Send the request again.");
    const [issue] = ThreadName.safeParse(thread).error?.issues ?? [];
    if (issue) throw new AssayError("bad_input", `${issue.message}.`);
    checkedContext(request.context);
    const task = await this.checkedTask(caller, thread, request.task);
    const ahead = whenBusy === "cancel" ? await this.store.open(user, thread) : [];
    for (const { id } of ahead.toReversed()) await this.cancel(caller, id);
    const times = { createdAt: Date.now(), updatedAt: Date.now() };
    const run: RunRecord = {
      id: uuid(),
      thread,
      status: "pending",
      request: { ...request, task },
      attempt: 0,
      ...times,
    };
    while (!(await this.store.add({ run, user, role, channels, origin }, this.worker.id, MOST_UNFINISHED)))
      await this.admit(user, thread, whenBusy);
    await this.threads.save(user, thread, { title: questionOf(run) });
    await this.worker.dispatch([{ id: run.id, attempt: 0, background, worker: this.worker.id }]);
    return run;
  }

  /** For a plan or a step that is not stored. It waits for room as a run does. */
  async whenRoom<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (!this.accepting) throw new Stopping("Send the request again.");
    return this.worker.limit(() => {
      signal.throwIfAborted();
      return work();
    });
  }

  async get({ user }: Caller, id: string): Promise<RunRecord> {
    return (await this.store.get(user, id)).run;
  }

  /** The newest first. */
  list({ user }: Caller, filter: RunFilter): Promise<RunRecord[]> {
    return this.store.list(user, filter);
  }

  tally({ user }: Caller) {
    return this.store.tally(user);
  }

  /** Gives the run once it has ended, after telling of each of its events, from the first. Aborting does not cancel it. */
  async follow(
    { user }: Caller,
    id: string,
    { signal, onEvent }: { signal?: AbortSignal; onEvent?(event: RunEvent): unknown } = {},
  ): Promise<RunRecord> {
    let live: Execution | undefined;
    for (let told = 0; ; ) {
      signal?.throwIfAborted();
      if (!live || !hasEnded(live.run)) live = this.worker.live.get(id);
      const { run, events } = live?.user === user ? live : await this.look(user, id, { signal, withEvents: !!onEvent });
      const fresh = events.slice(told);
      told += fresh.length;
      for (const event of onEvent ? fresh : []) await onEvent?.(event);
      if (hasEnded(run)) return run;
      const unstored = this.worker.unstored.get(id);
      if (unstored) throw new AssayError("storage", `${unstored.message} Run ${id} is kept, and will be carried on.`);
      if (!live && this.worker.phase === "stopped") {
        throw new Stopping(`Run ${id} is kept, and will be carried on: ask for it again shortly.`);
      }
      if (fresh.length === 0) await this.change(id, !live && this.worker.holds(id) ? HELD_POLL_MS : POLL_MS);
    }
  }

  /** Asks the run to stop, wherever it is. `follow` tells when it has. */
  async cancel(caller: Caller, id: string): Promise<void> {
    const run = await this.get(caller, id);
    if (hasEnded(run)) return;
    await this.store.askToCancel(id);
    this.worker.live.get(id)?.stop("cancelled");
    if (!(await this.store.cancelPending(cancelled(this.core, run)))) return;
    this.worker.changes.emit(id);
    await this.worker.next(caller.user, run.thread);
  }

  /** Cancels the thread's runs, and removes it with its results. */
  async removeThread(caller: Caller, thread: string): Promise<void> {
    const { user } = caller;
    await this.threads.get(user, thread);
    for (let round = 0; round < REMOVAL_ROUNDS; round++) {
      const open = await this.store.open(user, thread);
      for (const { id } of open.toReversed()) await this.cancel(caller, id);
      for (const { id } of open) await this.follow(caller, id);
      if (await removeThread(this.core.runtime.storage, user, thread, identity(thread, user).thread_id)) return;
    }
    throw new AssayError("conflict", "New runs keep starting on the thread. Stop sending them, and delete it again.");
  }

  close(): Promise<void> {
    return this.worker.drain();
  }

  /** Throws the reason why the store would not add a run. */
  private async admit(user: string, thread: string, whenBusy: RunRequest["whenBusy"]): Promise<void> {
    if (whenBusy === "reject" && (await this.store.open(user, thread)).length > 0) {
      throw new AssayError("conflict", "The thread has a run under way. Wait, or cancel it.");
    }
    if ((await this.store.unfinished(user)) >= MOST_UNFINISHED) throw new TooManyRuns(MOST_UNFINISHED);
  }

  /** A run outlives a short outage of the storage, and so does the wait for it. */
  private async look(user: string, id: string, options: { signal?: AbortSignal; withEvents: boolean }) {
    for (const until = Date.now() + OUTAGE_MS; ; await this.change(id)) {
      options.signal?.throwIfAborted();
      try {
        return await this.store.get(user, id, options);
      } catch (error) {
        if (error instanceof AssayError || !this.accepting || Date.now() > until) throw error;
      }
    }
  }

  /** A decision is on the change that waits now, and not on one that a run ahead of it may come to. */
  private async checkedTask({ user, role }: Caller, thread: string, task: RunRequest["task"]) {
    if ("question" in task) return task;
    if (task.decision.approve && role === "read") throw new AssayError("refused", READ_ONLY);
    await this.threads.get(user, thread);
    const where = identity(thread, user);
    const decision = { ...task.decision, id: task.decision.id ?? (await waitingChange(this.core, where)) };
    await decisionInput(this.core, where, decision);
    return { decision };
  }

  private change(id: string, ms = POLL_MS): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.worker.changes.off(id, wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.worker.changes.on(id, wake);
    });
  }
}
