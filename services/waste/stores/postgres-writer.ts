import { type QueryExecutorProvider, sql } from "kysely";
import { Kind, type WasteRecord } from "../../../state/waste.js";
import { storable } from "../../stores/postgres.js";
import { isSame, staleError } from "../record.js";
import type { Change } from "../store.js";
import { searchable } from "./postgres-conditions.js";
import { type Part, tableOf } from "./postgres-schema.js";
import { inBatches } from "./remote.js";
import { BATCH, type Changes, LISTED_CHANGES, type State } from "./sql.js";

/** Writes a batch at a time, within a transaction that no other writer runs beside. */
export class PostgresWriter {
  constructor(
    private readonly transaction: QueryExecutorProvider,
    private readonly part: Part,
  ) {}

  async replace(edition: string | null, changes: Changes): Promise<void> {
    const { transaction, part } = this;
    if (edition !== null && (await this.state())?.edition === edition) return;
    for (const name of [...Kind.options, "changes"] as const) {
      await sql`DELETE FROM ${tableOf(part, name)}`.execute(transaction);
    }
    await sql`UPDATE ${tableOf(part, "state")}
      SET position = position + 1, listed_from = position + 1, edition = ${edition}`.execute(transaction);
    await this.write(changes);
  }

  async write(changes: Changes): Promise<void> {
    const { transaction, part } = this;
    const start = (await this.state())?.position ?? 0;
    let [position, isListed] = [start, true];
    for await (const batch of inBatches(changes, BATCH)) {
      for (const kind of new Set(batch.map((change) => change.kind))) {
        await this.writeKind(
          kind,
          batch.filter((change) => change.kind === kind),
        );
      }
      isListed &&= position + batch.length - start <= LISTED_CHANGES && batch.every(({ id }) => storable(id) === id);
      if (isListed) await this.note(position, batch);
      position += batch.length;
    }
    const listedFrom = isListed ? position - LISTED_CHANGES : position;
    await sql`DELETE FROM ${tableOf(part, "changes")} WHERE position <= ${listedFrom}`.execute(transaction);
    await sql`UPDATE ${tableOf(part, "state")}
      SET position = ${position}, listed_from = greatest(listed_from, ${listedFrom})`.execute(transaction);
  }

  /** A record that is deleted and made again goes to the end, as if each change had been written by itself. */
  private async writeKind(kind: Kind, changes: Change[]): Promise<void> {
    const { transaction } = this;
    const table = tableOf(this.part, kind);
    const checked = changes.filter(({ before }) => before !== undefined).map(({ id }) => storable(id));
    const { rows } = await sql<{ id: string; body: string }>`
      SELECT id, body FROM ${table} WHERE id = ANY (${checked}::text[])`.execute(transaction);
    const current = new Map<string, WasteRecord | null>(rows.map(({ id, body }) => [id, JSON.parse(body)]));
    const [set, removed] = [new Map<string, WasteRecord>(), new Set<string>()];
    for (const change of changes) {
      const { before, after } = change;
      const id = storable(change.id);
      const stored = current.get(id) ?? null;
      if (before !== undefined && before !== stored && !isSame(stored, before)) throw staleError(change);
      current.set(id, after);
      if (after) set.set(id, after);
      else {
        set.delete(id);
        removed.add(id);
      }
    }
    if (removed.size > 0) await sql`DELETE FROM ${table} WHERE id = ANY (${[...removed]}::text[])`.execute(transaction);
    const records = [...set.values()];
    const [bodies, searches] = [records.map((record) => JSON.stringify(record)), records.map(searchable)];
    await sql`INSERT INTO ${table} (id, body, search)
      SELECT * FROM unnest(${[...set.keys()]}::text[], ${bodies}::text[], ${searches}::jsonb[])
      ON CONFLICT (id) DO UPDATE SET body = excluded.body, search = excluded.search`.execute(transaction);
  }

  private async note(after: number, changes: Change[]): Promise<void> {
    const [kinds, ids] = [changes.map(({ kind }) => kind), changes.map(({ id }) => id)];
    await sql`INSERT INTO ${tableOf(this.part, "changes")} (position, kind, id)
      SELECT ${after} + number, kind, id
      FROM unnest(${kinds}::text[], ${ids}::text[]) WITH ORDINALITY AS given (kind, id, number)`.execute(
      this.transaction,
    );
  }

  private async state(): Promise<State | undefined> {
    return (await sql<State>`SELECT * FROM ${tableOf(this.part, "state")}`.execute(this.transaction)).rows[0];
  }
}
