import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Kind } from "../../../state/waste.js";
import { load } from "../../package.js";
import { openSqlite } from "../../stores/database.js";
import { type Condition, type Listing, UNWRITTEN, type WasteStore } from "../store.js";
import { addFunctions, conditionSql } from "./sqlite-conditions.js";
import { migrations, type State } from "./sqlite-schema.js";
import { type Changes, SqliteWriter } from "./sqlite-writer.js";

const BATCH = 5000;
/** The position of a store that has never been written to, whether or not its file exists. */

const kysely = (): typeof import("kysely") => load("kysely");

export const openSqliteStore = (path: string): SqliteStore => new SqliteStore(path);

/** The file is made by the first write. Until then, reading costs one look for it. */
class SqliteStore implements WasteStore {
  readonly name: string;
  private reading?: ReturnType<SqliteStore["connect"]>;
  private writing?: SqliteWriter;

  constructor(private readonly path: string) {
    this.name = basename(path);
  }

  async list<K extends Kind>(kind: K, conditions: Condition[], limit = Infinity): Promise<Listing<K>> {
    const table: Kind = kind;
    const rows = await this.reader()
      ?.selectFrom(table)
      .select("body")
      .where(({ and }) => and(conditions.map((condition) => conditionSql(condition, kysely()))))
      .orderBy("rowid")
      .limit(Number.isFinite(limit) ? limit + 1 : -1)
      .execute();
    const records = (rows ?? []).slice(0, limit).map(({ body }) => JSON.parse(body));
    return { records, complete: records.length === (rows?.length ?? 0) };
  }

  /** Gives the records as they were when it began. */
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

  async count(kind: Kind): Promise<number> {
    const row = await this.reader()
      ?.selectFrom(kind)
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .executeTakeFirst();
    return row?.count ?? 0;
  }

  async apply(changes: Changes): Promise<void> {
    await this.writer().apply(changes);
  }

  async clear(): Promise<void> {
    await this.writer().replace(null, []);
  }

  /** Replaces every record in one transaction, unless the store holds that edition already. */
  async seed(edition: string, changes: () => Promise<Changes>): Promise<void> {
    if ((await this.state())?.edition !== edition) await this.writer().replace(edition, await changes());
  }

  async position(): Promise<string> {
    const state = await this.state();
    return state?.position ? `${state.identity}:${state.position}` : UNWRITTEN;
  }

  async changedSince(position: string) {
    const [identity, since] = position === UNWRITTEN ? [undefined, "0"] : position.split(":");
    const changes = await this.reader()
      ?.selectFrom("changes")
      .select(["kind", "id"])
      .distinct()
      .where("position", ">", Number(since))
      .orderBy("position")
      .execute();
    // Read second, so that it tells of any change that was dropped from the list meanwhile.
    const state = await this.state();
    if (!state) return position === UNWRITTEN ? [] : undefined;
    const isListed = Number(since) >= state.listed_from && Number(since) <= state.position;
    return isListed && (identity ?? state.identity) === state.identity ? changes : undefined;
  }

  async close(): Promise<void> {
    await this.writing?.close();
    this.reading?.sqlite.close();
  }

  private async state(): Promise<State | undefined> {
    return this.reader()?.selectFrom("state").selectAll().executeTakeFirst();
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
