import { EventEmitter } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import type { Presence } from "../../services/stores/presence.js";
import type { Claim, RunStore } from "../../services/stores/runs.js";
import { faultOf } from "../../state/errors.js";
import type { RunEvent, RunRecord } from "../../state/run.js";
import type { Core } from "../core.js";
import { attempt, cancelled } from "./attempt.js";

/** How often a run under way stores its events, and learns that it was cancelled from another process. */
const REPORT_MS = 250;
const SWEEP_MS = 1000;

/** A run under way in this process. */
export interface Live {
  user: string;
  run: RunRecord;
  events: RunEvent[];
  stop: AbortController;
}

/** Runs what this process is given, and takes over the runs of processes that have died. */
export class Worker {
  readonly live = new Map<string, Live>();
  /** Emits a run's id when it starts here, has a new event or ends. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly limit: LimitFunction;
  private readonly tasks = new Set<Promise<unknown>>();
  private readonly sweeper = setInterval(() => this.track(this.sweep()), SWEEP_MS);
  draining = false;

  constructor(
    private readonly core: Core,
    private readonly store: RunStore,
    readonly presence: Presence,
  ) {
    this.limit = pLimit(core.runtime.settings.maxRuns);
  }

  /** Runs it when there is room, unless another process has, or its thread is busy. */
  take(id: string): void {
    const work = async () => {
      const claim = this.draining ? undefined : await this.store.claim(id, this.presence.id);
      if (!claim) return;
      await this.execute(claim);
      await this.next(claim.user, claim.run.thread);
    };
    this.track(this.limit(work));
  }

  async next(user: string, thread: string): Promise<void> {
    const [first] = await this.store.open(user, thread);
    if (first?.status === "pending") this.take(first.id);
  }

  /** Lets runs under way end. Those that outlast `drainMs`, and those that wait, are left for another process. */
  async drain(): Promise<void> {
    this.draining = true;
    clearInterval(this.sweeper);
    const stopAll = () => this.live.forEach(({ stop }) => void stop.abort("drained"));
    const overdue = setTimeout(stopAll, this.core.runtime.settings.drainMs);
    while (this.tasks.size > 0) await Promise.all(this.tasks);
    clearTimeout(overdue);
    await this.presence.leave();
  }

  private async execute(claim: Claim): Promise<void> {
    const { user, run, events } = claim;
    const { telemetry } = this.core.runtime;
    const live: Live = { user, run, events, stop: new AbortController() };
    const { signal } = live.stop;
    if (claim.cancelling) live.stop.abort("cancelled");
    this.live.set(run.id, live);
    const reporter = setInterval(() => this.track(this.report(live)), REPORT_MS);
    let ended: RunRecord | undefined;
    try {
      const answer = await telemetry.run({ id: run.id, user, thread: run.thread, attempt: run.attempt }, () =>
        attempt(this.core, claim, signal, (event) => {
          events.push({ id: events.length, at: Date.now(), ...event });
          this.changes.emit(run.id);
        }),
      );
      ended = { ...run, status: "done", answer, updatedAt: Date.now() };
    } catch (error) {
      if (!signal.aborted) ended = { ...run, status: "failed", fault: faultOf(error), updatedAt: Date.now() };
      else if (signal.reason === "cancelled") ended = cancelled(this.core, run);
    }
    clearInterval(reporter);
    try {
      if (ended && (await this.store.report(ended, events))) live.run = ended;
    } finally {
      this.live.delete(run.id);
      this.changes.emit(run.id);
    }
  }

  private async report({ run, events, stop }: Live): Promise<void> {
    const claim = await this.store.report({ ...run, updatedAt: Date.now() }, events);
    if (!claim || claim.cancelling) stop.abort(claim ? "cancelled" : "lost");
  }

  private async sweep(): Promise<void> {
    for (const worker of await this.store.workers()) {
      if (worker === this.presence.id || (await this.presence.isAlive(worker))) continue;
      for (const id of await this.store.inherit(worker, this.presence.id)) this.take(id);
    }
  }

  private track(work: Promise<unknown>): void {
    const task = work
      .catch((error) => this.core.runtime.telemetry.error("The run service failed", error))
      .finally(() => this.tasks.delete(task));
    this.tasks.add(task);
  }
}
