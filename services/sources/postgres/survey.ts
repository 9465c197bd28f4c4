import pLimit from "p-limit";
import { LastingOutage } from "../../../state/errors.js";
import type { TableDescription } from "../../../state/source.js";
import type { Cell } from "../../../state/table.js";
import { digest } from "../digest.js";
import type { Client } from "./client.js";
import { describeTable, keepLongIds } from "./describe.js";
import { type Facts, profile } from "./profile.js";
import { readCollation, readTables, type Table } from "./schema.js";

/** What was read is kept for `times` as long as reading it took, so that a busy database is not read all day. */
const LIFE = { times: 20, mostMs: 300_000 };
/** A view may follow the clock and a foreign table another server, so even a database at rest is read again. */
const AT_REST_MS = 60_000;
/** The shares of the time limit that one statement of a survey may take, and all of them. */
const SHARES = { statement: 0.1, survey: 0.4 };
const TABLES_AT_ONCE = 3;

const expiry = (start: number) => performance.now() + Math.min((performance.now() - start) * LIFE.times, LIFE.mostMs);

/** What a database holds: its tables, and what their cells are like. No answer's rows come from here. */
export class Survey {
  tables = new Map<string, Table>();
  descriptions: TableDescription[] = [];
  collation = "default";
  private version = "";
  private freshUntil = 0;
  /** The server's transactions when everything was last read. While they are the same, nothing has been written. */
  private rest?: { transactions: Cell; until: number };
  private profiles = new Map<string, { facts: Facts; freshUntil: number }>();
  private readonly checks = new Map<string, { row: Cell[] | undefined; versions: string }>();
  private checkingUntil?: number;

  constructor(
    private readonly client: Client,
    private readonly schemas: string[],
    private readonly timeoutMs: number,
  ) {}

  /** Always asks the server, so that one which is down is known to be. */
  async refresh(): Promise<string> {
    const transactions = (await this.client.rows("SELECT txid_current_snapshot()::text"))[0]?.[0];
    const start = performance.now();
    const isAtRest = this.rest && this.rest.transactions === transactions && start < this.rest.until;
    if (isAtRest || start < this.freshUntil) return this.version;

    const [tables, collation] = await Promise.all([readTables(this.client, this.schemas), readCollation(this.client)]);
    if (tables.length === 0) {
      const advice = "Check the database and any ?schema= in its address, and the role's grants.";
      throw new LastingOutage(`${this.client.name} has no table that its role may read. ${advice}`);
    }
    const freshUntil = expiry(start);
    const { factsOf, isCurrent } = await this.profileAll(tables, start + this.timeoutMs * SHARES.survey);
    keepLongIds(tables, factsOf);
    this.descriptions = tables.map((table) => describeTable(table, factsOf(table)));
    this.tables = new Map(tables.map((table) => [table.name, table]));
    this.version = digest(this.descriptions.map(({ version }) => version));
    this.rest = isCurrent ? { transactions, until: performance.now() + AT_REST_MS } : undefined;
    this.checkingUntil = undefined;
    this.collation = collation;
    this.freshUntil = freshUntil;
    return this.version;
  }

  /** The one row of a statement that tests a key or a link, kept until one of `tables` changes. */
  async check(sql: string, tables: string[]): Promise<Cell[] | undefined> {
    const versions = this.descriptions.flatMap(({ name, version }) => (tables.includes(name) ? version : [])).join();
    const known = this.checks.get(sql);
    if (known?.versions === versions) return known.row;
    // The tests that follow one survey share a time limit.
    this.checkingUntil ??= performance.now() + this.timeoutMs * SHARES.survey;
    if (performance.now() > this.checkingUntil) return undefined;
    const row = (await this.attempt(sql, Infinity))?.[0];
    this.checks.set(sql, { row, versions });
    return row;
  }

  private async profileAll(tables: Table[], deadline: number) {
    const profiles: typeof this.profiles = new Map();
    const byTable = new Map<Table, Facts>();
    let isCurrent = true;
    const keyOf = ({ id, columns }: Table) => JSON.stringify([id, [...columns]]);
    // Tables that there was no time for go first the next time.
    const waiting = tables.toSorted(
      (a, b) => (this.profiles.get(keyOf(a))?.freshUntil ?? 0) - (this.profiles.get(keyOf(b))?.freshUntil ?? 0),
    );
    await pLimit(TABLES_AT_ONCE).map(waiting, async (table) => {
      const start = performance.now();
      let known = this.profiles.get(keyOf(table));
      if (start < (known?.freshUntil ?? 0) || start > deadline) isCurrent = false;
      else known = { facts: await profile(table, (sql) => this.attempt(sql, deadline)), freshUntil: expiry(start) };
      if (!known) return;
      profiles.set(keyOf(table), known);
      byTable.set(table, known.facts);
    });
    this.profiles = profiles;
    return { isCurrent, factsOf: (table: Table): Facts => byTable.get(table) ?? { columns: new Map() } };
  }

  /** A slow or broken view costs only its own facts. A question about it meets the fault, and names it. */
  private async attempt(sql: string, deadline: number): Promise<Cell[][] | undefined> {
    if (performance.now() > deadline) return undefined;
    return this.client.rows(sql, { timeoutMs: this.timeoutMs * SHARES.statement }).catch(() => undefined);
  }
}
