import { cell, figure, name } from "../../../../services/text/prose.js";
import type { Prose } from "../../../../state/evidence.js";
import type { Table } from "../../../../state/table.js";

export const indexOf = (table: Table, column: string): number => table.columns.findIndex(({ name }) => name === column);

export const valueAt = (table: Table, row: number, column: string): unknown =>
  table.rows[row]?.[indexOf(table, column)] ?? null;

/** A cell as a sentence says it. A number is unrounded, and traced. */
export function wordsAt(table: Table, row: number, column: string): Prose {
  const value = valueAt(table, row, column);
  if (value === null) return "not set";
  if (value === "in_transit") return "in transit";
  if (typeof value === "object") return name(Object.values(value).join(" / ") || "none");
  return cell(table, row, indexOf(table, column), { exact: true });
}

export function sumOf(table: Table, column: string): Prose {
  const total = table.rows.reduce((sum, _, row) => sum + Number(valueAt(table, row, column)), 0);
  return figure(total, {
    kind: "aggregate",
    operation: "sum",
    description: `sum of ${column}`,
    table: table.id,
    column,
  });
}
