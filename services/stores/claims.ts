import type { ExpressionBuilder, Kysely } from "kysely";
import { hasEnded, OPEN, type RunEvent, type RunRecord } from "../../state/run.js";
import { type OwnedRun, recordOf } from "./runs.js";
import type { Schema } from "./schema.js";

/** A run as the process that has claimed it sees it. */
export interface Claim extends OwnedRun {
  events: RunEvent[];
  cancelling: boolean;
}

/** A run that waits for nothing but a process. */
export interface Due {
  id: string;
  attempt: number;
  background?: boolean;
  /** The process that answers for it. */
  worker: string | null;
}

/** Every change of a run's status is one statement, so that of several processes only one makes it. */
export class ClaimStore {
  constructor(private readonly db: Kysely<Schema>) {}

  /** In the order of their making. */
  async due(among: { worker: string } | { owner: string; thread: string }): Promise<Due[]> {
    const runs = this.db.selectFrom("runs").select(["id", "attempt", "worker", "request"]).where(isDue);
    const rows = await runs.where(({ and }) => and(among)).execute();
    const due = rows.map(({ request, ...run }) => ({ ...run, background: JSON.parse(request).background }));
    return due.sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Gives nothing if the run was taken by another, or if it is not its turn on its thread. */
  async claim(id: string, worker: string): Promise<Claim | undefined> {
    const row = await this.db
      .updateTable("runs")
      .set((run) => ({ status: "running", worker, attempt: run("attempt", "+", 1), updated_at: Date.now() }))
      .where("id", "=", id)
      .where(isDue)
      .returningAll()
      .executeTakeFirst()
      .catch((error) => {
        // Two claims on one thread met, and the index let the other through.
        if (error?.constraint !== "runs_one_at_a_time") throw error;
      });
    if (!row) return undefined;
    const { role, channels, origin } = JSON.parse(row.request);
    return {
      run: recordOf(row),
      user: row.owner,
      role,
      channels,
      origin,
      events: JSON.parse(row.events),
      cancelling: row.cancelling > 0,
    };
  }

  /** Gives nothing if the claim no longer holds. */
  async standing({ id, attempt }: RunRecord): Promise<{ cancelling: boolean } | undefined> {
    const claimed = this.db.selectFrom("runs").where(({ and }) => and({ id, attempt, status: "running" }));
    const row = await claimed.select("cancelling").executeTakeFirst();
    return row && { cancelling: row.cancelling > 0 };
  }

  /** Stores how far a claimed run has come. Gives nothing if the claim no longer holds. */
  async report(run: RunRecord, events?: RunEvent[]): Promise<{ cancelling: boolean } | undefined> {
    const { id, attempt, status, answer, fault } = run;
    const row = await this.db
      .updateTable("runs")
      .set({
        status,
        updated_at: run.updatedAt,
        events: events && JSON.stringify(events),
        answer: answer && JSON.stringify(answer),
        outcome: answer?.status,
        fault: fault && JSON.stringify(fault),
        sole: hasEnded(run) ? null : undefined,
      })
      .where((where) => where.and({ id, attempt, status: "running" }))
      .returning("cancelling")
      .executeTakeFirst();
    return row && { cancelling: row.cancelling > 0 };
  }

  /** The processes that answer for runs which have not ended. */
  async workers(): Promise<string[]> {
    const rows = await this.db.selectFrom("runs").select("worker").distinct().where("status", "in", OPEN).execute();
    return rows.flatMap(({ worker }) => worker ?? []);
  }

  /** Makes a dead process's runs wait again, in the care of `heir`. */
  async inherit(dead: string, heir: string): Promise<void> {
    const runs = this.db.updateTable("runs").where("worker", "=", dead).where("status", "in", OPEN);
    await runs.set({ status: "pending", worker: heir }).execute();
  }

  /** Makes a live process's runs wait again if it has let go of them, as when the reply to a claim never reached it. */
  async release(worker: string, holds: (id: string) => boolean): Promise<void> {
    const running = { worker, status: "running" } as const;
    const claimed = this.db
      .selectFrom("runs")
      .select(["id", "attempt"])
      .where(({ and }) => and(running));
    for (const run of await claimed.execute()) {
      if (holds(run.id)) continue;
      await this.db
        .updateTable("runs")
        .set({ status: "pending" })
        .where(({ and }) => and({ ...run, ...running }))
        .execute();
    }
  }
}

/** It waits, and no run of its thread is ahead of it or under way. */
function isDue({ eb, and, not, exists, selectFrom }: ExpressionBuilder<Schema, "runs">) {
  const ahead = selectFrom("runs as other")
    .select("other.id")
    .whereRef("other.owner", "=", "runs.owner")
    .whereRef("other.thread", "=", "runs.thread")
    .where("other.status", "in", OPEN)
    .where((other) => other.or([other("other.id", "<", other.ref("runs.id")), other("other.status", "=", "running")]));
  return and([eb("status", "=", "pending"), not(exists(ahead))]);
}
