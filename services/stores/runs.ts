import type { Kysely } from "kysely";
import { AssayError } from "../../state/errors.js";
import type { RunEvent, RunRecord, RunRequest, RunStatus } from "../../state/run.js";
import type { Role } from "../../state/user.js";
import type { Schema } from "./schema.js";
import type { Page } from "./threads.js";

const OPEN: RunStatus[] = ["pending", "running"];
const SHOWN = ["id", "thread", "status", "request", "attempt", "answer", "fault", "created_at", "updated_at"] as const;

/** A run as the process that has claimed it sees it. */
export interface Claim {
  run: RunRecord;
  user: string;
  role: Role;
  events: RunEvent[];
  cancelling: boolean;
}

export interface RunFilter extends Page {
  thread?: string;
  statuses?: RunStatus[];
}

/** Every change of a run's status is one statement, so that of several processes only one makes it. */
export class RunStore {
  constructor(private readonly db: Kysely<Schema>) {}

  async add({ run, user, role }: Pick<Claim, "run" | "user" | "role">, worker: string): Promise<void> {
    const { id, thread, status, attempt, createdAt } = run;
    const request = JSON.stringify({ ...run.request, role });
    const times = { created_at: createdAt, updated_at: createdAt };
    const row = { id, owner: user, thread, status, attempt, request, worker, cancelling: 0, events: "[]", ...times };
    await this.db.insertInto("runs").values(row).execute();
  }

  async get(user: string, id: string): Promise<{ run: RunRecord; events: RunEvent[] }> {
    const row = await this.of(user).select("events").where("id", "=", id).executeTakeFirst();
    if (!row) throw new AssayError("not_found", `There is no run "${id}".`);
    return { run: recordOf(row), events: JSON.parse(row.events) };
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

  /** Gives nothing if the run was taken by another, or if it is not its turn on its thread. */
  async claim(id: string, worker: string): Promise<Claim | undefined> {
    const row = await this.db
      .updateTable("runs")
      .set((run) => ({ status: "running", worker, attempt: run("attempt", "+", 1), updated_at: Date.now() }))
      .where("id", "=", id)
      .where("status", "=", "pending")
      .where(({ not, exists, selectFrom }) => {
        const ahead = selectFrom("runs as other")
          .select("other.id")
          .whereRef("other.owner", "=", "runs.owner")
          .whereRef("other.thread", "=", "runs.thread")
          .where("other.status", "in", OPEN)
          .where((other) => other.or([other("other.id", "<", id), other("other.status", "=", "running")]));
        return not(exists(ahead));
      })
      .returningAll()
      .executeTakeFirst()
      .catch((error) => {
        // Two claims on one thread met, and the index let the other through.
        if (error?.constraint !== "runs_one_at_a_time") throw error;
      });
    if (!row) return undefined;
    const { role } = JSON.parse(row.request);
    return {
      run: recordOf(row),
      user: row.owner,
      role,
      events: JSON.parse(row.events),
      cancelling: row.cancelling > 0,
    };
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
      .set({ status: "cancelled", answer: JSON.stringify(answer), updated_at: updatedAt })
      .where((where) => where.and({ id, status: "pending" }))
      .executeTakeFirst();
    return numUpdatedRows > 0n;
  }

  /** The processes that answer for runs which have not ended. */
  async workers(): Promise<string[]> {
    const rows = await this.db.selectFrom("runs").select("worker").distinct().where("status", "in", OPEN).execute();
    return rows.flatMap(({ worker }) => worker ?? []);
  }

  /** Makes a dead process's runs wait again, in the care of `heir`, and gives their ids. */
  async inherit(dead: string, heir: string): Promise<string[]> {
    const rows = await this.db
      .updateTable("runs")
      .set({ status: "pending", worker: heir })
      .where("worker", "=", dead)
      .where("status", "in", OPEN)
      .returning("id")
      .execute();
    return rows.map(({ id }) => id).sort();
  }

  private of(user: string) {
    return this.db.selectFrom("runs").select(SHOWN).where("owner", "=", user);
  }
}

function recordOf(row: Pick<Schema["runs"], (typeof SHOWN)[number]>): RunRecord {
  const { id, thread, status, attempt, answer, fault, created_at: createdAt, updated_at: updatedAt } = row;
  const { role: _, ...request }: RunRequest & { role: Role } = JSON.parse(row.request);
  const ending = { ...(answer && { answer: JSON.parse(answer) }), ...(fault && { fault: JSON.parse(fault) }) };
  return { id, thread, status, request, attempt, createdAt, updatedAt, ...ending };
}
