import type { Progress } from "../../state/progress.js";
import type { Kind, WasteRecord } from "../../state/waste.js";
import type { Change, WasteStore } from "./store.js";

/** Who makes a write, for the audit log. */
export interface Author {
  user: string;
  route: "question" | "rest" | "mcp" | "import";
  /** A write with a key that has already been applied is not applied again. */
  key?: string;
}

/** A write as it is asked for. `fields` is unchecked input. In an update, null removes an optional field. */
export type Edit = { kind: Kind } & (
  | { action: "create"; fields: unknown }
  | { action: "update"; id: string; fields: unknown }
  | { action: "delete"; id: string }
);

export type Counts = Record<Kind, number>;

/** Checked access to the records of one store. Every write goes through it, and into the audit log. */
export interface Waste {
  readonly store: Pick<WasteStore, "name" | "list" | "scan" | "position" | "changedSince">;
  /** Throws `not_found`. */
  get<K extends Kind>(kind: K, id: string): Promise<WasteRecord<K>>;
  /**
   * The exact changes that the edits would make, each with its `before`. Throws `bad_input` for a bad field or foreign
   * key, `not_found`, and `conflict` for an id that is taken or a record that others still refer to.
   */
  prepare(edits: Edit[]): Promise<Required<Change>[]>;
  /** Throws `conflict`, and changes nothing, if a record is no longer as it was prepared. */
  commit(changes: Required<Change>[], author: Author): Promise<void>;
  counts(): Promise<Counts>;
  /** Removes every record, and gives how many there were. */
  reset(author: Author): Promise<Counts>;
  /** A folder of CSV files or a workbook, checked whole before the first write. */
  import(path: string, author: Author, progress?: (event: Progress) => void): Promise<ImportSummary>;
}

export interface ImportSummary extends Record<"created" | "updated" | "unchanged", Counts> {
  /** The first of the records that were overwritten. The audit log has them all, as they were. */
  first_updated: { kind: Kind; id: string }[];
  /** Each file, sheet and column that was left out, each value that was repaired, and likely slips. */
  warnings: string[];
}

/** Making it does no I/O. */
export interface WasteService {
  /** The configured store. MCP, REST and imports use only this. */
  own(): Promise<Waste>;
  /** A store of its own with the bundled sample, dated relative to today. */
  sample(): Promise<Waste>;
  close(): Promise<void>;
}
