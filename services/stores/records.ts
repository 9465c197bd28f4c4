import type { Kysely } from "kysely";
import { compiledOnce } from "./compiled-once.js";
import type { Schema } from "./schema.js";

export interface Owner {
  user: string;
  thread?: string | null;
}

type Key = [owner: string, kind: string, key: string];
type Contents = [thread: string | null, body: string, createdAt: number, expiresAt: number | null];

function statementsOn(db: Kysely<Schema>) {
  const row = (...[owner, kind, key]: Key) => db.selectFrom("records").where(({ and }) => and({ owner, kind, key }));
  return {
    get: compiledOnce((...key: Key) => row(...key).select(["body", "expires_at"])),
    has: compiledOnce((...key: Key) => row(...key).select("key")),
    put: compiledOnce((...[owner, kind, key, thread, body, created_at, expires_at]: [...Key, ...Contents]) =>
      db
        .insertInto("records")
        .values({ owner, kind, key, thread, body, created_at, expires_at })
        .onConflict((conflict) =>
          conflict
            .columns(["owner", "kind", "key"])
            .doUpdateSet(({ ref }) => ({ body: ref("excluded.body"), expires_at: ref("excluded.expires_at") })),
        ),
    ),
  };
}

/** JSON documents of one kind, each readable only by its owner. */
export class Records<T> {
  private readonly statements: ReturnType<typeof statementsOn>;

  constructor(
    private readonly db: Kysely<Schema>,
    private readonly kind: string,
  ) {
    this.statements = statementsOn(db);
  }

  async get({ user }: Owner, key: string): Promise<T | undefined> {
    const [row] = (await this.db.executeQuery(this.statements.get(user, this.kind, key))).rows;
    return row && (row.expires_at ?? Infinity) > Date.now() ? JSON.parse(row.body) : undefined;
  }

  async has({ user }: Owner, key: string): Promise<boolean> {
    return (await this.db.executeQuery(this.statements.has(user, this.kind, key))).rows.length > 0;
  }

  async put({ user, thread = null }: Owner, key: string, value: T, lifetimeSeconds?: number): Promise<void> {
    const expiresAt = lifetimeSeconds === undefined ? null : Date.now() + lifetimeSeconds * 1000;
    if (expiresAt) await this.db.deleteFrom("records").where("expires_at", "<", Date.now()).execute();
    const body = JSON.stringify(value);
    await this.db.executeQuery(this.statements.put(user, this.kind, key, thread, body, Date.now(), expiresAt));
  }

  /** Stores the value only if the key is new. Of all callers, in all processes, one gets true. */
  async claim({ user, thread = null }: Owner, key: string, value: T): Promise<boolean> {
    const result = await this.db
      .insertInto("records")
      .values({ owner: user, kind: this.kind, key, thread, body: JSON.stringify(value), created_at: Date.now() })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    return result.numInsertedOrUpdatedRows === 1n;
  }
}
