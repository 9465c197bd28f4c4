import type { Cell, Rows } from "../../state/table.js";

/** -1 for a column that the table lacks. */
export const columnIndex = ({ columns }: Rows, column: string): number =>
  columns.findIndex(({ name }) => name === column);

/** Null for an empty cell, and for one that the table lacks. */
export const valueAt = (table: Rows, row: number, column: string): Cell =>
  table.rows[row]?.[columnIndex(table, column)] ?? null;

/** Each row's cells as text, by column name. */
export const textRows = ({ columns, rows }: Rows): Record<string, string | undefined>[] =>
  rows.map((cells) => Object.fromEntries(columns.map(({ name }, at) => [name, cells[at]?.toString()])));
