import type { Kysely } from "kysely";
import { AssayError } from "../../state/errors.js";
import { OPEN, type ThreadRecord } from "../../state/run.js";
import type { Schema } from "./schema.js";

const TITLE_CHARACTERS = 200;

export interface Page {
  limit: number;
  offset?: number;
}

/** The server's list of threads. Another user's thread is as one that does not exist. */
export class ThreadStore {
  constructor(private readonly db: Kysely<Schema>) {}

  /** Makes the thread, or marks it as used now. The first title stays, and `metadata` replaces what was there. */
  async save(user: string, id: string, given: { title?: string; metadata?: Record<string, unknown> }): Promise<void> {
    const now = Date.now();
    const title = given.title?.slice(0, TITLE_CHARACTERS).replace(/\p{Cc}+/gu, " ") || null;
    const metadata = JSON.stringify(given.metadata ?? {});
    await this.db
      .insertInto("threads")
      .values({ owner: user, id, title, metadata, created_at: now, updated_at: now })
      .onConflict((conflict) =>
        conflict.columns(["owner", "id"]).doUpdateSet(({ fn }) => ({
          updated_at: now,
          title: fn.coalesce("threads.title", "excluded.title"),
          ...(given.metadata && { metadata }),
        })),
      )
      .execute();
  }

  async find(user: string, id: string): Promise<ThreadRecord | undefined> {
    const row = await this.rows(user).where("id", "=", id).executeTakeFirst();
    return row && recordOf(row);
  }

  async get(user: string, id: string): Promise<ThreadRecord> {
    const thread = await this.find(user, id);
    if (!thread) throw new AssayError("not_found", `There is no thread "${id}".`);
    return thread;
  }

  /** The most recently used first. */
  async list(user: string, { limit, offset = 0 }: Page): Promise<ThreadRecord[]> {
    const rows = await this.rows(user)
      .orderBy("updated_at", "desc")
      .orderBy("id")
      .limit(limit)
      .offset(offset)
      .execute();
    return rows.map(recordOf);
  }

  private rows(user: string) {
    return this.db
      .selectFrom("threads")
      .selectAll("threads")
      .select(({ selectFrom }) => {
        const runs = selectFrom("runs").where("runs.owner", "=", user).whereRef("runs.thread", "=", "threads.id");
        return [
          runs.select("runs.id").where("status", "in", OPEN).limit(1).as("open_run"),
          runs.select("outcome").where("outcome", "is not", null).orderBy("runs.id", "desc").limit(1).as("outcome"),
        ];
      })
      .where("owner", "=", user);
  }
}

function recordOf(row: Schema["threads"] & Pick<ThreadRecord, "outcome"> & { open_run: string | null }): ThreadRecord {
  const { id, title, outcome, created_at: createdAt, updated_at: updatedAt } = row;
  return { id, title, metadata: JSON.parse(row.metadata), busy: row.open_run !== null, outcome, createdAt, updatedAt };
}
