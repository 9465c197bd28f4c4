import type { Catalogue } from "../../state/catalogue.js";
import { AssayError } from "../../state/errors.js";
import type { Entry } from "./catalogue/entry.js";
import { nearestNames } from "./catalogue/names.js";
import type { ValueFinder } from "./values.js";

/** One version of a warehouse's tables. */
export interface Snapshot {
  catalogue: Catalogue;
  entries: Map<string, Entry>;
  values: ValueFinder;
  /** The tables that are visible in DuckDB, and whether each is whole. */
  views: Map<string, Promise<boolean>>;
  /** What the shared warehouse held when this was built on it. */
  beneath?: Snapshot;
}

export function entryOf({ entries, catalogue }: Snapshot, name: string): Entry {
  const entry = entries.get(name);
  if (entry) return entry;
  const down = catalogue.problems.map(({ source, message }) => `${source} cannot be read: ${message}`);
  const advice = down[0] ?? nearestNames(name, [...entries.keys()]);
  throw new AssayError(down[0] ? "unavailable" : "bad_query", `There is no table "${name}". ${advice}`);
}
