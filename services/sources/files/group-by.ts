import { grouped } from "../../grouped.js";

/** In order of first appearance. Keys are compared as JSON. */
export function groupBy<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  return [...grouped(items, (item) => JSON.stringify(keyOf(item))).values()];
}
