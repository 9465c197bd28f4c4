import { v7 as uuid } from "@langchain/core/utils/uuid";
import { checkedContext } from "../../services/settings.js";
import { removeThread } from "../../services/stores/prune.js";
import { type RunFilter, RunStore } from "../../services/stores/runs.js";
import { ThreadStore } from "../../services/stores/threads.js";
import { AssayError } from "../../state/errors.js";
import { hasEnded, type RunEvent, type RunRecord, type RunRequest, ThreadName } from "../../state/run.js";
import { type Caller, READ_ONLY } from "../../state/user.js";
import type { Core } from "../core.js";
import { decisionInput, identity, waitingChange } from "../turns.js";
import { cancelled } from "./attempt.js";
import { type Live, Worker } from "./worker.js";

/** How often a run that is not in this process is looked at. */
const POLL_MS = 100;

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
    const { storage } = core.runtime;
    const store = new RunStore(storage.db);
    return new Runs(core, store, new Worker(core, store, await storage.enter(() => {})));
  }

  /** False once it has begun to close. */
  get accepting(): boolean {
    return !this.worker.draining;
  }

  /** Gives the run once it is stored: from then on some process will end it. */
  async start(caller: Caller, request: RunRequest): Promise<RunRecord> {
    const { user, role } = caller;
    const { thread = uuid(), whenBusy = "wait" } = request;
    const [issue] = ThreadName.safeParse(thread).error?.issues ?? [];
    if (issue) throw new AssayError("bad_input", `${issue.message}.`);
    checkedContext(request.context);
    const task = await this.checkedTask(caller, thread, request.task);
    for (const { id } of whenBusy === "wait" ? [] : await this.store.open(user, thread)) {
      if (whenBusy === "reject")
        throw new AssayError("conflict", "The thread has a run under way. Wait, or cancel it.");
      await this.cancel(caller, id);
    }
    const question = "question" in task ? task.question : undefined;
    await this.threads.save(user, thread, { title: question?.query || question?.messages?.at(-1)?.content });
    const times = { createdAt: Date.now(), updatedAt: Date.now() };
    const run: RunRecord = {
      id: uuid(),
      thread,
      status: "pending",
      request: { ...request, task },
      attempt: 0,
      ...times,
    };
    await this.store.add({ run, user, role }, this.worker.presence.id);
    this.worker.take(run.id);
    return run;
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
    let live: Live | undefined;
    for (let told = 0; ; ) {
      signal?.throwIfAborted();
      if (!live || !hasEnded(live.run)) live = this.worker.live.get(id);
      const { run, events } = live?.user === user ? live : await this.store.get(user, id);
      const fresh = events.slice(told);
      told += fresh.length;
      for (const event of onEvent ? fresh : []) await onEvent?.(event);
      if (hasEnded(run)) return run;
      if (fresh.length === 0) await this.change(id);
    }
  }

  /** Asks the run to stop, wherever it is. `follow` tells when it has. */
  async cancel(caller: Caller, id: string): Promise<void> {
    const run = await this.get(caller, id);
    if (hasEnded(run)) return;
    await this.store.askToCancel(id);
    this.worker.live.get(id)?.stop.abort("cancelled");
    if (await this.store.cancelPending(cancelled(this.core, run))) await this.worker.next(caller.user, run.thread);
  }

  /** Cancels the thread's runs, and removes it with its results. */
  async removeThread(caller: Caller, thread: string): Promise<void> {
    const { user } = caller;
    await this.threads.get(user, thread);
    const open = await this.store.open(user, thread);
    for (const { id } of open.toReversed()) await this.cancel(caller, id);
    for (const { id } of open) await this.follow(caller, id);
    await removeThread(this.core.runtime.storage, user, thread, identity(thread, user).thread_id);
  }

  close(): Promise<void> {
    return this.worker.drain();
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

  private change(id: string): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.worker.changes.off(id, wake);
        resolve();
      };
      const timer = setTimeout(wake, POLL_MS);
      this.worker.changes.on(id, wake);
    });
  }
}
