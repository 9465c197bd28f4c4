import type { ExpressionBuilder, Kysely } from "kysely";
import { AssayError } from "../../state/errors.js";
import { hasEnded, type RunEvent, type RunRecord, type RunRequest, type RunStatus } from "../../state/run.js";
import type { Role } from "../../state/user.js";
import type { Origin } from "../telemetry/index.js";
import type { Schema } from "./schema.js";
import type { Page } from "./threads.js";

const OPEN: RunStatus[] = ["pending", "running"];
const SHOWN = ["id", "thread", "status", "request", "attempt", "answer", "fault", "created_at", "updated_at"] as const;
const ADDED = [
  ...SHOWN.filter((name) => name !== "answer" && name !== "fault"),
  ...(["owner", "worker", "sole", "cancelling", "events"] as const),
];

/** A run as the process that has claimed it sees it. */
export interface Claim {
  run: RunRecord;
  user: string;
  role: Role;
  /** The request that made it. */
  origin?: Origin;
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

export interface RunFilter extends Page {
  thread?: string;
  statuses?: RunStatus[];
}

/** Every change of a run's status is one statement, so that of several processes only one makes it. */
export class RunStore {
  constructor(private readonly db: Kysely<Schema>) {}

  /** False if its user has `most` runs that have not ended, or if it needs an idle thread and the thread is busy. */
  async add(
    { run, user, role, origin }: Omit<Claim, "events" | "cancelling">,
    worker: string,
    most: number,
  ): Promise<boolean> {
    const { id, thread, status, attempt, createdAt } = run;
    const request = JSON.stringify({ ...run.request, role, origin });
    const sole = run.request.whenBusy === "reject" ? 1 : null;
    const times = { created_at: createdAt, updated_at: createdAt };
    const row = {
      id,
      owner: user,
      thread,
      status,
      attempt,
      request,
      worker,
      sole,
      cancelling: 0,
      events: "[]",
      ...times,
    };
    const open = this.db.selectFrom("runs").where("owner", "=", user).where("status", "in", OPEN);
    const { numInsertedOrUpdatedRows } = await this.db
      .insertInto("runs")
      .columns([...ADDED])
      .expression(
        this.db
          .selectNoFrom(({ val }) => ADDED.map((column) => val(row[column]).as(column)))
          .where(
            open.select(({ fn }) => fn.countAll().as("count")),
            "<",
            most,
          )
          .$if(sole === 1, (add) =>
            add.where(({ not, exists }) => not(exists(open.select("id").where("thread", "=", thread)))),
          ),
      )
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    return numInsertedOrUpdatedRows === 1n;
  }

  /** How many of the user's runs have not ended. */
  async unfinished(user: string): Promise<number> {
    const count = this.db.selectFrom("runs").select(({ fn }) => fn.countAll<number>().as("count"));
    return (await count.where("owner", "=", user).where("status", "in", OPEN).executeTakeFirstOrThrow()).count;
  }

  async get(user: string, id: string, { withEvents = false } = {}): Promise<{ run: RunRecord; events: RunEvent[] }> {
    // PostgreSQL refuses to compare text that holds a NUL.
    const run = this.of(user).where("id", "=", id.replaceAll("\0", " "));
    const row = await run.$if(withEvents, (query) => query.select("events")).executeTakeFirst();
    if (!row) throw new AssayError("not_found", `There is no run "${id}".`);
    return { run: recordOf(row), events: JSON.parse(row.events ?? "[]") };
  }

  /** The newest first. */
  async list(user: string, { thread, statuses, limit, offset = 0 }: RunFilter): Promise<RunRecord[]> {
    let query = this.of(user).orderBy("id", "desc").limit(limit).offset(offset);
    if (thread !== undefined) query = query.where("thread", "=", thread);
    if (statuses) query = query.where("status", "in", statuses);
    return (await query.execute()).map(recordOf);
  }

  /** The thread's runs that have not ended, in the order of their turns. */
  open(user: string, thread: string): Promise<{ id: string; status: RunStatus }[]> {
    const runs = this.db.selectFrom("runs").select(["id", "status"]).where("status", "in", OPEN);
    return runs.where("owner", "=", user).where("thread", "=", thread).orderBy("id").execute();
  }

  /** How many of the user's runs ended in each way, and their mean time from arrival to end. */
  async tally(user: string) {
    const rows = await this.db
      .selectFrom("runs")
      .select((row) => [
        "status",
        "outcome",
        row.fn.countAll().as("count"),
        row.fn.avg(row("updated_at", "-", row.ref("created_at"))).as("meanMs"),
      ])
      .where("owner", "=", user)
      .groupBy(["status", "outcome"])
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count), meanMs: Number(row.meanMs) }));
  }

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
    const { role, origin } = JSON.parse(row.request);
    return {
      run: recordOf(row),
      user: row.owner,
      role,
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

  async askToCancel(id: string): Promise<void> {
    await this.db.updateTable("runs").set({ cancelling: 1 }).where("id", "=", id).execute();
  }

  /** Ends a run that no process has claimed. False if one has. */
  async cancelPending({ id, answer, updatedAt }: RunRecord): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("runs")
      .set({ status: "cancelled", answer: JSON.stringify(answer), updated_at: updatedAt, sole: null })
      .where((where) => where.and({ id, status: "pending" }))
      .executeTakeFirst();
    return numUpdatedRows > 0n;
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

  private of(user: string) {
    return this.db.selectFrom("runs").select(SHOWN).where("owner", "=", user);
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

function recordOf(row: Pick<Schema["runs"], (typeof SHOWN)[number]>): RunRecord {
  const { id, thread, status, attempt, answer, fault, created_at: createdAt, updated_at: updatedAt } = row;
  const {
    role: _role,
    origin: _origin,
    ...request
  }: RunRequest & Pick<Claim, "role" | "origin"> = JSON.parse(row.request);
  const ending = { ...(answer && { answer: JSON.parse(answer) }), ...(fault && { fault: JSON.parse(fault) }) };
  return { id, thread, status, request, attempt, createdAt, updatedAt, ...ending };
}
