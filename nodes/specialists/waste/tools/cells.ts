import { columnIndex, valueAt } from "../../../../services/text/cells.js";
import { cell, name } from "../../../../services/text/prose.js";
import type { Prose } from "../../../../state/evidence.js";
import type { Table } from "../../../../state/table.js";

/** A cell as a sentence says it. A number is unrounded, and traced. */
export function wordsAt(table: Table, row: number, column: string): Prose {
  const value = valueAt(table, row, column);
  if (value === null) return "not set";
  if (value === "in_transit") return "in transit";
  if (typeof value === "object") return name(Object.values(value).join(" / ") || "none");
  return cell(table, row, columnIndex(table, column), { exact: true });
}
