import { distance } from "fastest-levenshtein";
import { listOf, snakeCase } from "../../text/words.js";

/** `name`, or `name_2` and so on when that is taken. DuckDB ignores case, and so does this. */
export function uniqueName(name: string, taken: Set<string>): string {
  let free = name;
  for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${name}_${number}`;
  taken.add(free.toLowerCase());
  return free;
}

/** A sentence that offers the names most like one that does not exist. */
export function nearestNames(wanted: string, names: string[]): string {
  const key = snakeCase(wanted);
  const nearest = names.toSorted((a, b) => distance(key, a) - distance(key, b)).slice(0, 3);
  return nearest.length > 0 ? `Did you mean ${listOf(nearest, "disjunction")}?` : "Add the data that holds it.";
}
