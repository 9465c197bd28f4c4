import { MAYBE_MADE } from "../../nodes/approval/index.js";
import type { Claim, ClaimStore } from "../../services/stores/claims.js";
import { AssayError, faultOf } from "../../state/errors.js";
import { hasEnded, type RunEvent, type RunRecord } from "../../state/run.js";
import type { Core } from "../core.js";
import { attempt, cancelled } from "./attempt.js";
import { repeat } from "./repeat.js";

/**
 * How often a run under way stores its new events, and learns that it was cancelled from another process. Whoever
 * started a foreground run hears of its events without that.
 */
const REPORT_MS = { background: 250, foreground: 1000 };
const MOST_ATTEMPTS = 4;

/** A claimed run under way in this process. */
export class Execution {
  readonly user: string;
  readonly events: RunEvent[];
  /** Has ended only once that is stored. */
  run: RunRecord;
  private stored: number;
  private readonly stopper = new AbortController();

  constructor(
    private readonly core: Core,
    private readonly store: ClaimStore,
    private readonly claim: Claim,
  ) {
    ({ user: this.user, run: this.run, events: this.events } = claim);
    this.stored = this.events.length;
    if (claim.cancelling) this.stop("cancelled");
  }

  /** A run that is `left` waits again, for any process to carry it on. */
  stop(reason: "cancelled" | "left"): void {
    this.stopper.abort(reason);
  }

  async complete(onEvent: () => void): Promise<void> {
    const { telemetry } = this.core.runtime;
    const every = REPORT_MS[this.run.request.background ? "background" : "foreground"];
    const stopReports = repeat(every, () => this.report(), telemetry);
    const ended = await this.outcome(onEvent);
    await stopReports();
    const run = { ...ended, updatedAt: Date.now() };
    if ((await this.store.report(run, this.events)) && hasEnded(run)) this.run = run;
  }

  private async outcome(onEvent: () => void): Promise<RunRecord> {
    const { core, claim, user, run, events } = this;
    const { signal } = this.stopper;
    try {
      const info = { id: run.id, user, thread: run.thread, attempt: run.attempt, origin: claim.origin, signal };
      const answer = await core.runtime.telemetry.run(info, async () => {
        if (run.attempt > MOST_ATTEMPTS) throw givenUp(run);
        return attempt(core, claim, signal, (event) => {
          events.push({ id: events.length, at: Date.now(), ...event });
          onEvent();
        });
      });
      return { ...run, status: "done", answer };
    } catch (error) {
      if (!signal.aborted) return { ...run, status: "failed", fault: faultOf(error) };
      return signal.reason === "cancelled" ? cancelled(core, run) : { ...run, status: "pending" };
    }
  }

  private async report(): Promise<void> {
    const { store, run, events } = this;
    const count = events.length;
    const claim = await (count > this.stored
      ? store.report({ ...run, updatedAt: Date.now() }, events)
      : store.standing(run));
    this.stored = count;
    if (!claim || claim.cancelling) this.stop(claim ? "cancelled" : "left");
  }
}

function givenUp({ request: { task } }: RunRecord): AssayError {
  const advice =
    "decision" in task && task.decision.approve ? MAYBE_MADE : "It may need more memory than a process has.";
  return new AssayError("internal", `The run was cut off ${MOST_ATTEMPTS} times, so it is not tried again. ${advice}`);
}
