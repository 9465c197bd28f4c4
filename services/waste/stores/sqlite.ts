import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { RawBuilder } from "kysely";
import type { Kind } from "../../../state/waste.js";
import { openSqlite } from "../../stores/database.js";
import type { Condition, Listing } from "../store.js";
import { BATCH, type Changes, kysely, SqlStore, type Tables } from "./sql.js";
import { addFunctions, conditionSql } from "./sqlite-conditions.js";
import { migrations } from "./sqlite-schema.js";
import { SqliteWriter } from "./sqlite-writer.js";

export const openSqliteStore = (path: string): SqliteStore => new SqliteStore(path);

/** The file is made by the first write. Until then, reading costs one look for it. */
class SqliteStore extends SqlStore {
  readonly name: string;
  private reading?: ReturnType<SqliteStore["connect"]>;
  private writing?: SqliteWriter;

  constructor(private readonly path: string) {
    super();
    this.name = basename(path);
  }

  async *scan<K extends Kind>(kind: K): AsyncIterable<Listing<K>> {
    if (!this.reader()) return;
    const { sqlite } = this.connect();
    try {
      sqlite.exec("BEGIN");
      const batchAfter = sqlite.prepare<[number], { last: number | null; bodies: string }>(`
        SELECT max(rowid) AS last, '[' || group_concat(body) || ']' AS bodies
        FROM (SELECT rowid, body FROM ${kind} WHERE rowid > ? ORDER BY rowid LIMIT ${BATCH})`);
      for (let batch = batchAfter.get(0); batch?.last; batch = batchAfter.get(batch.last)) {
        yield { records: JSON.parse(batch.bodies), complete: true };
      }
    } finally {
      sqlite.close();
    }
  }

  async apply(changes: Changes): Promise<void> {
    await this.writer().apply(changes);
  }

  async close(): Promise<void> {
    await this.writing?.close();
    this.reading?.sqlite.close();
  }

  protected async replace(edition: string | null, changes: Changes): Promise<void> {
    await this.writer().replace(edition, changes);
  }

  protected async rows<Row>(query: RawBuilder<Row>): Promise<Row[]> {
    const db = this.reader();
    return db ? (await query.execute(db)).rows : [];
  }

  protected table(name: keyof Tables) {
    return kysely().sql.id(name);
  }

  protected condition(condition: Condition) {
    return conditionSql(condition, kysely());
  }

  private connect() {
    return openSqlite(this.path, migrations(kysely()));
  }

  private reader() {
    if (!this.reading && existsSync(this.path)) {
      this.reading = this.connect();
      addFunctions(this.reading.sqlite);
    }
    return this.reading?.db;
  }

  private writer(): SqliteWriter {
    this.writing ??= new SqliteWriter(this.connect().sqlite);
    return this.writing;
  }
}
