import type { Kind, WasteRecord } from "../../state/waste.js";

/** A record that lacks the field meets no condition, except `filled: false`. */
export type Condition = { field: string } & Test;

type Test =
  /** Equal to one of them, text without regard to case unless the field is an id. An empty list matches nothing. */
  | { test: "in"; values: (string | number | boolean)[] }
  /** A list that holds one of them. */
  | { test: "has"; values: string[] }
  /** Plain text, never a pattern, without regard to case. */
  | { test: "contains"; text: string }
  /** `min` and `max` are included, and `below` is not. Dates compare as text. */
  | { test: "min" | "max" | "below"; value: string | number }
  /** Whether a list has any item. */
  | { test: "filled"; value: boolean };

export interface Listing<K extends Kind = Kind> {
  /** In the order in which they were created. */
  records: WasteRecord<K>[];
  /** False when more records match than were given. */
  complete: boolean;
  /** What is wrong with the first record that was passed over for breaking the field rules. */
  fault?: string;
}

/** The position of a store in `home` that nobody has used yet. */
export const UNWRITTEN = "unwritten";

/** Sets a record to `after`, or deletes it if that is null. */
export interface Change {
  kind: Kind;
  id: string;
  /** What the record must be now, null meaning absent. Left out, anything is replaced. */
  before?: WasteRecord | null;
  after: WasteRecord | null;
}

/**
 * Where waste records live. A store keeps what it is given: `Waste` checks fields and foreign keys first. One that
 * cannot be reached throws `unavailable`.
 */
export interface WasteStore {
  /** As shown to users, with no password. */
  readonly name: string;
  list<K extends Kind>(kind: K, conditions: Condition[], limit?: number): Promise<Listing<K>>;
  /** Every record, in batches, so that memory stays flat. The last is not `complete` if the store held some back. */
  scan<K extends Kind>(kind: K): AsyncIterable<Listing<K>>;
  /**
   * In order, and all or nothing where the store has transactions. Throws `conflict` if a `before` does not hold.
   * A store that could not keep a field tells `warn`, or throws if there is none.
   */
  apply(changes: Iterable<Change> | AsyncIterable<Change>, warn?: (warning: string) => void): Promise<void>;
  clear(): Promise<void>;
  /** For a store that can count without reading every record. */
  count?(kind: Kind): Promise<number>;
  /** Differs after every write, by any process. Cheap where the store allows. */
  position(): Promise<string>;
  /** The records written or deleted since a position, or undefined if they are unknown or too many to list. */
  changedSince(position: string): Promise<{ kind: Kind; id: string }[] | undefined>;
  close(): Promise<void>;
}
