import { EventEmitter } from "node:events";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import type { ClaimStore, Due } from "../../services/stores/claims.js";
import type { Presence } from "../../services/stores/presence.js";
import type { Queue } from "../../services/stores/queue.js";
import { AssayError } from "../../state/errors.js";
import type { Core } from "../core.js";
import { Execution } from "./execution.js";
import { repeat } from "./repeat.js";

const PULL_MS = 200;
const SWEEP_MS = 1000;
/** Runs that were cut off this often take turns, so that one which kills its process does not use up the others' attempts. */
const SUSPECT_ATTEMPTS = 2;

/**
 * Every run that has not ended names a process that answers for it. That process's sweep sets it going again whatever
 * was lost on the way (a job, a claim, a report), and when the process dies another inherits it.
 */
export class Worker {
  readonly live = new Map<string, Execution>();
  /** Emits a run's id when it has a new event here, or stops here. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  /** While `draining` it still starts the runs that its own callers wait for. Once `stopped` it starts none. */
  phase: "open" | "draining" | "stopped" = "open";
  /** Why the disk would not take the start or end of a run. The sweep tries each again. */
  readonly unstored = new LRUCache<string, AssayError>({ max: 10_000 });
  /** Lets `maxRuns` pieces of work go at once. */
  readonly limit: LimitFunction;
  /** The runs that wait for room here or are under way. */
  private readonly held = new Map<Promise<unknown>, string>();
  private readonly suspects = pLimit(1);
  private readonly puller = pLimit(1);
  private readonly loops: (() => Promise<unknown>)[];
  private lost = false;

  private constructor(
    private readonly core: Core,
    private readonly store: ClaimStore,
    private presence: Presence,
    private readonly queue?: Queue,
  ) {
    const { settings, telemetry } = core.runtime;
    this.limit = pLimit(settings.maxRuns);
    this.loops = [repeat(SWEEP_MS, () => this.sweep(), telemetry)];
    if (queue) this.loops.push(repeat(PULL_MS, () => this.pull(), telemetry));
  }

  static async open(core: Core, store: ClaimStore): Promise<Worker> {
    const { storage } = core.runtime;
    const queue = await storage.openQueue?.();
    let worker: Worker | undefined;
    try {
      worker = new Worker(core, store, await storage.enter(() => worker?.lose()), queue);
      return worker;
    } finally {
      if (!worker) await queue?.close();
    }
  }

  get id(): string {
    return this.presence.id;
  }

  readonly holds = (id: string) => this.live.has(id) || [...this.held.values()].includes(id);

  /** Sets runs going, here or through the queue. It never fails, since the sweep makes up for it. */
  async dispatch(runs: Due[]): Promise<void> {
    const isShared = (run: Due) => this.queue && run.background && run.attempt < SUSPECT_ATTEMPTS;
    for (const run of runs) if (!isShared(run)) this.take(run);
    const shared = runs.filter(isShared).map(({ id }) => id);
    if (shared.length > 0) await this.queue?.offer(shared).catch(this.complain);
  }

  async next(owner: string, thread: string): Promise<void> {
    await this.store.due({ owner, thread }).then((due) => this.dispatch(due), this.complain);
  }

  /** Lets runs under way end. Those that outlast `drainMs`, and background runs that wait, are left for another process. */
  async drain(): Promise<void> {
    this.phase = "draining";
    const overdue = setTimeout(() => {
      this.phase = "stopped";
      this.leaveAll();
    }, this.core.runtime.settings.drainMs);
    await Promise.all(this.loops.map((stop) => stop()));
    while (this.held.size > 0) await Promise.all(this.held.keys());
    clearTimeout(overdue);
    this.phase = "stopped";
    await this.queue?.close();
    await this.presence.leave();
  }

  /** Runs it when there is room, unless another process has, or its thread is busy. */
  private take({ id, attempt, background, worker }: Due): void {
    const work = async () => {
      const wanted = this.phase === "open" || (this.phase === "draining" && !background && worker === this.id);
      if (!wanted || this.lost) return;
      this.unstored.delete(id);
      await this.execute(id).catch((error: unknown) => {
        if (error instanceof AssayError && error.code === "storage") this.unstored.set(id, error);
        throw error;
      });
    };
    const task = (attempt < SUSPECT_ATTEMPTS ? this.limit(work) : this.suspects(() => this.limit(work)))
      .then(() => (background ? this.pull() : undefined))
      .catch(this.complain)
      .finally(() => this.held.delete(task) && this.changes.emit(id));
    this.held.set(task, id);
  }

  private async execute(id: string): Promise<void> {
    const claim = await this.store.claim(id, this.id);
    if (!claim) return;
    const execution = new Execution(this.core, this.store, claim);
    if (this.lost || this.phase === "stopped") execution.stop("left");
    this.live.set(id, execution);
    try {
      await execution.complete(() => this.changes.emit(id));
    } finally {
      if (this.live.get(id) === execution) this.live.delete(id);
      this.changes.emit(id);
    }
    await this.next(claim.user, claim.run.thread);
  }

  private async pull(): Promise<void> {
    const { queue, limit, puller } = this;
    if (!queue || puller.pendingCount > 0) return;
    await puller(async () => {
      const room = limit.concurrency - limit.activeCount - limit.pendingCount;
      if (room < 1 || this.phase !== "open" || this.lost) return;
      for (const id of await queue.pull(room)) this.take({ id, attempt: 0, background: true, worker: null });
    });
  }

  private async sweep(): Promise<void> {
    const { store } = this;
    if (this.lost) {
      if (this.held.size > 0) return;
      this.presence = await this.core.runtime.storage.enter(() => this.lose());
      this.lost = false;
    }
    for (const worker of await store.workers()) {
      if (worker !== this.id && !(await this.presence.isAlive(worker))) await store.inherit(worker, this.id);
    }
    await store.release(this.id, this.holds);
    await this.dispatch((await store.due({ worker: this.id })).filter(({ id }) => !this.holds(id)));
  }

  /** The others may be taking this process's runs, so it lets go of them, and enters again under a new name. */
  private lose(): void {
    this.lost = true;
    this.leaveAll();
    this.complain(new Error("The connection to the database was lost. Runs carry on when it is back."));
  }

  private leaveAll(): void {
    for (const execution of this.live.values()) execution.stop("left");
  }

  private readonly complain = (error: unknown) => this.core.runtime.telemetry.error("The run service failed", error);
}
