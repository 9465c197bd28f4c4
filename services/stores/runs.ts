import type { Kysely } from "kysely";
import { AssayError } from "../../state/errors.js";
import { OPEN, type RunEvent, type RunRecord, type RunRequest, type RunStatus } from "../../state/run.js";
import type { Caller } from "../../state/user.js";
import type { Origin } from "../telemetry/index.js";
import type { Schema } from "./schema.js";
import type { Page } from "./threads.js";

const SHOWN = ["id", "thread", "status", "request", "attempt", "answer", "fault", "created_at", "updated_at"] as const;
const ADDED = [
  ...SHOWN.filter((name) => name !== "answer" && name !== "fault"),
  ...(["owner", "worker", "sole", "cancelling", "events"] as const),
];

export interface OwnedRun extends Caller {
  run: RunRecord;
  /** The request that made it. */
  origin?: Origin;
}

export interface RunFilter extends Page {
  thread?: string;
  statuses?: RunStatus[];
}

/** Runs as their users see them. `ClaimStore` is the workers' side of the same table. */
export class RunStore {
  constructor(private readonly db: Kysely<Schema>) {}

  /** False if its user has `most` runs that have not ended, or if it needs an idle thread and the thread is busy. */
  async add({ run, user, role, channels, origin }: OwnedRun, worker: string, most: number): Promise<boolean> {
    const { id, thread, status, attempt, createdAt } = run;
    const request = JSON.stringify({ ...run.request, role, channels, origin });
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

  private of(user: string) {
    return this.db.selectFrom("runs").select(SHOWN).where("owner", "=", user);
  }
}

export function recordOf(row: Pick<Schema["runs"], (typeof SHOWN)[number]>): RunRecord {
  const { id, thread, status, attempt, answer, fault, created_at: createdAt, updated_at: updatedAt } = row;
  const {
    role: _role,
    channels: _channels,
    origin: _origin,
    ...request
  }: RunRequest & Pick<OwnedRun, "role" | "channels" | "origin"> = JSON.parse(row.request);
  const ending = { ...(answer && { answer: JSON.parse(answer) }), ...(fault && { fault: JSON.parse(fault) }) };
  return { id, thread, status, request, attempt, createdAt, updatedAt, ...ending };
}
