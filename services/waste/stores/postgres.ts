import { type Kysely, type RawBuilder, sql } from "kysely";
import type { Kind } from "../../../state/waste.js";
import { explained } from "../../stores/postgres.js";
import { writeAlone } from "../../stores/postgres-turns.js";
import type { Condition, Listing } from "../store.js";
import { conditionSql } from "./postgres-conditions.js";
import { type Part, tableOf } from "./postgres-schema.js";
import { PostgresWriter } from "./postgres-writer.js";
import { BATCH, type Changes, SqlStore, type Tables } from "./sql.js";

/** No address is in a name, since the audit log and the turns go by it, and each machine may use another address. */
const NAMES: Record<Part, string> = { waste: "PostgreSQL", sample: "PostgreSQL (sample)" };

export class PostgresStore<Others> extends SqlStore {
  readonly name: string;

  constructor(
    private readonly db: Kysely<Others>,
    private readonly part: Part,
  ) {
    super();
    this.name = NAMES[part];
  }

  async *scan<K extends Kind>(kind: K): AsyncIterable<Listing<K>> {
    const snapshot = await explained(this.db.startTransaction().setIsolationLevel("repeatable read").execute());
    try {
      for (let last = 0; ; ) {
        const batch = sql<{ rowid: number; body: string }>`
          SELECT rowid, body FROM ${this.table(kind)} WHERE rowid > ${last} ORDER BY rowid LIMIT ${BATCH}`;
        const { rows } = await explained(batch.execute(snapshot));
        if (rows.length === 0) return;
        last = rows.at(-1)?.rowid ?? last;
        yield { records: rows.map(({ body }) => JSON.parse(body)), complete: true };
      }
    } finally {
      await explained(snapshot.rollback().execute());
    }
  }

  apply(changes: Changes): Promise<void> {
    return writeAlone(this.db, this.name, (transaction) => new PostgresWriter(transaction, this.part).write(changes));
  }

  /** The connections belong to whoever opened the database. */
  async close(): Promise<void> {}

  protected replace(edition: string | null, changes: Changes): Promise<void> {
    const { db, name, part } = this;
    return writeAlone(db, name, (transaction) => new PostgresWriter(transaction, part).replace(edition, changes));
  }

  protected async rows<Row>(query: RawBuilder<Row>): Promise<Row[]> {
    return (await explained(query.execute(this.db))).rows;
  }

  protected table(name: keyof Tables) {
    return tableOf(this.part, name);
  }

  protected condition(condition: Condition) {
    return conditionSql(condition);
  }
}
