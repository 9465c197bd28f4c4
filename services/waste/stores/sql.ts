import type { RawBuilder } from "kysely";
import type { Kind } from "../../../state/waste.js";
import { load } from "../../package.js";
import { type Change, type Condition, type Listing, UNWRITTEN, type WasteStore } from "../store.js";

export type Changes = Iterable<Change> | AsyncIterable<Change>;

export interface State {
  /** Random, so that a position means nothing to another store in the same place. */
  identity: string;
  /** Grows with every write. */
  position: number;
  /** `changes` lists every record written after this position. */
  listed_from: number;
  /** Names the set of records that last replaced all others. */
  edition: string | null;
}

export type Tables = Record<Kind, { rowid: number; id: string; body: string }> & {
  state: State;
  changes: { position: number; kind: Kind; id: string };
};

/** Each table's indexed references. Spelled out, since a migration must not follow later changes to the kinds. */
export const FIRST_TABLES = {
  facilities: [],
  waste_producers: [],
  contracts: ["producer_id", "facility_id"],
  shipments: ["producer_id", "facility_id"],
  contaminants: ["shipment_id", "facility_id"],
  inspections: ["shipment_id", "facility_id"],
  shipment_compositions: ["shipment_id"],
  shipment_loads: ["shipment_id"],
};

export const BATCH = 5000;
/** How many of the latest changes `changedSince` can list. */
export const LISTED_CHANGES = 5000;
export const COMPARISONS = { min: ">=", max: "<=", below: "<" };

export const kysely = (): typeof import("kysely") => load("kysely");

/** What the stores in SQLite and PostgreSQL share. Each has its own way to read and write in bulk. */
export abstract class SqlStore implements WasteStore {
  abstract readonly name: string;
  /** Gives the records as they were when it began. */
  abstract scan<K extends Kind>(kind: K): AsyncIterable<Listing<K>>;
  abstract apply(changes: Changes): Promise<void>;
  abstract close(): Promise<void>;
  /** Leaves only `changes`, in one transaction, unless the records are of that edition already. */
  protected abstract replace(edition: string | null, changes: Changes): Promise<void>;
  protected abstract rows<Row>(query: RawBuilder<Row>): Promise<Row[]>;
  protected abstract table(name: keyof Tables): RawBuilder<unknown>;
  protected abstract condition(condition: Condition): RawBuilder<boolean>;

  async list<K extends Kind>(kind: K, conditions: Condition[], limit = Infinity): Promise<Listing<K>> {
    const { sql } = kysely();
    const tests = sql.join([sql`true`, ...conditions.map((condition) => this.condition(condition))], sql` AND `);
    const most = Number.isFinite(limit) ? sql`LIMIT ${limit + 1}` : sql``;
    const rows = await this.rows(
      sql<{ body: string }>`SELECT body FROM ${this.table(kind)} WHERE ${tests} ORDER BY rowid ${most}`,
    );
    const records = rows.slice(0, limit).map(({ body }) => JSON.parse(body));
    return { records, complete: records.length === rows.length };
  }

  async count(kind: Kind): Promise<number> {
    const [row] = await this.rows(kysely().sql<{ count: number }>`SELECT count(*) AS count FROM ${this.table(kind)}`);
    return row?.count ?? 0;
  }

  clear(): Promise<void> {
    return this.replace(null, []);
  }

  /** Replaces every record, unless the store holds that edition already. */
  async seed(edition: string, changes: () => Promise<Changes>): Promise<void> {
    if ((await this.state())?.edition !== edition) await this.replace(edition, await changes());
  }

  async position(): Promise<string> {
    const state = await this.state();
    return state?.position ? `${state.identity}:${state.position}` : UNWRITTEN;
  }

  async changedSince(position: string) {
    const [identity, count] = position === UNWRITTEN ? [undefined, "0"] : position.split(":");
    const since = Number(count);
    if (!Number.isSafeInteger(since)) return undefined;
    const changes = await this.rows(kysely().sql<{ kind: Kind; id: string }>`
      SELECT kind, id FROM ${this.table("changes")} WHERE position > ${since} GROUP BY kind, id ORDER BY min(position)`);
    // Read second, so that it tells of any change that was dropped from the list meanwhile.
    const state = await this.state();
    if (!state) return position === UNWRITTEN ? [] : undefined;
    const isListed = since >= state.listed_from && since <= state.position;
    return isListed && (identity ?? state.identity) === state.identity ? changes : undefined;
  }

  private async state(): Promise<State | undefined> {
    return (await this.rows(kysely().sql<State>`SELECT * FROM ${this.table("state")}`))[0];
  }
}
