import type { Kysely } from "kysely";
import type { Schema } from "./schema.js";

export interface Owner {
  user: string;
  thread?: string | null;
}

/** JSON documents of one kind, each readable only by its owner. */
export class Records<T> {
  constructor(
    private readonly db: Kysely<Schema>,
    private readonly kind: string,
  ) {}

  async get({ user }: Owner, key: string): Promise<T | undefined> {
    const row = await this.db
      .selectFrom("records")
      .select(["body", "expires_at"])
      .where((where) => where.and({ owner: user, kind: this.kind, key }))
      .executeTakeFirst();
    return row && (row.expires_at ?? Infinity) > Date.now() ? JSON.parse(row.body) : undefined;
  }

  async has({ user }: Owner, key: string): Promise<boolean> {
    const row = this.db.selectFrom("records").select("key");
    return (await row.where((where) => where.and({ owner: user, kind: this.kind, key })).execute()).length > 0;
  }

  async put(owner: Owner, key: string, value: T, lifetimeSeconds?: number): Promise<void> {
    const expires_at = lifetimeSeconds === undefined ? null : Date.now() + lifetimeSeconds * 1000;
    if (expires_at) await this.db.deleteFrom("records").where("expires_at", "<", Date.now()).execute();
    const row = { ...this.row(owner, key, value), expires_at };
    await this.db
      .insertInto("records")
      .values(row)
      .onConflict((conflict) => conflict.columns(["owner", "kind", "key"]).doUpdateSet({ body: row.body, expires_at }))
      .execute();
  }

  /** Stores the value only if the key is new. Of all callers, in all processes, one gets true. */
  async claim(owner: Owner, key: string, value: T): Promise<boolean> {
    const result = await this.db
      .insertInto("records")
      .values(this.row(owner, key, value))
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    return result.numInsertedOrUpdatedRows === 1n;
  }

  private row({ user, thread = null }: Owner, key: string, value: T) {
    return { owner: user, kind: this.kind, key, thread, body: JSON.stringify(value), created_at: Date.now() };
  }
}
