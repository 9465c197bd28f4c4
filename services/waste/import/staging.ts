import Sqlite from "better-sqlite3";
import { Kind, type WasteRecord } from "../../../state/waste.js";

export interface Staged {
  rowid: number;
  id: string;
  /** The place of its table among those of the import. */
  source: number;
  line: number;
  /** Null for a row with faults, and for one that the store holds already. */
  body: string | null;
  /** The number of its cells, if it ends before the last column. */
  width: number | null;
  /** The record that it replaces. */
  stored: string | null;
}

const BATCH = 5000;

/** The rows of one import, in a temporary database, so that memory stays flat. SQLite removes it, even after a crash. */
export class Staging {
  private readonly sqlite = new Sqlite("");
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor() {
    this.sqlite.pragma("journal_mode = OFF");
    for (const kind of Kind.options)
      this.sqlite.exec(`CREATE TABLE ${kind} (id TEXT UNIQUE, source, line, body TEXT, width, stored TEXT)`);
    this.sqlite.exec("BEGIN");
  }

  /** Gives the earlier row instead, if there is one with that id. */
  add(kind: Kind, { id, source, line, body, width }: Omit<Staged, "rowid" | "stored">): Staged | undefined {
    if (this.run(`INSERT OR IGNORE INTO ${kind} VALUES (?, ?, ?, ?, ?, NULL)`, id, source, line, body, width) > 0)
      return undefined;
    return this.sqlite.prepare<[string], Staged>(`SELECT rowid, * FROM ${kind} WHERE id = ?`).get(id);
  }

  set(kind: Kind, rowid: number, record: WasteRecord | null, stored: WasteRecord): void {
    const texts = record ? [JSON.stringify(record), JSON.stringify(stored)] : [null, null];
    this.run(`UPDATE ${kind} SET body = ?, stored = ? WHERE rowid = ?`, ...texts, rowid);
  }

  has(kind: Kind, id: string): boolean {
    return this.prepared(`SELECT 1 FROM ${kind} WHERE id = ?`).get(id) !== undefined;
  }

  /** The rows that have a record, in their order. */
  rows(kind: Kind): Iterable<(Staged & { body: string })[]> {
    return this.batches(`SELECT rowid, * FROM ${kind} WHERE body IS NOT NULL`);
  }

  /** The rows whose `field` names a record that is not in the import, with that record's id. */
  outsideReferences(
    kind: Kind,
    field: string,
    target: Kind,
  ): Iterable<Pick<Staged, "rowid" | "id" | "source" | "line">[]> {
    return this.batches(`SELECT rowid, body ->> '${field}' AS id, source, line FROM ${kind} AS holder
      WHERE body ->> '${field}' IS NOT NULL AND NOT EXISTS (SELECT 1 FROM ${target} WHERE id = holder.body ->> '${field}')`);
  }

  close(): void {
    this.sqlite.close();
  }

  private run(sql: string, ...parameters: unknown[]): number {
    return this.prepared(sql).run(parameters).changes;
  }

  private prepared(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private *batches<Row extends { rowid: number }>(select: string): Generator<Row[]> {
    const after = this.sqlite.prepare<[number], Row>(`${select} AND rowid > ? ORDER BY rowid LIMIT ${BATCH}`);
    for (let rows = after.all(0); rows.length > 0; rows = after.all(rows.at(-1)?.rowid ?? 0)) yield rows;
  }
}
