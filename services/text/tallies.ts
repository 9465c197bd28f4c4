import type { FigureSource, Prose, RowTest } from "../../state/evidence.js";
import type { Table } from "../../state/table.js";
import { mean, sum } from "../numbers.js";
import { columnIndex } from "./cells.js";
import { figure, formatLabel, formatNumber } from "./prose.js";

/** The numbers of the rows that pass every test. None does if a test's column is absent. */
export function rowsPassing(table: Table, tests: RowTest[]): number[] {
  const checks = tests.map(({ column, oneOf, above }) => {
    const index = columnIndex(table, column);
    const passes = (cell: unknown) => oneOf?.includes(cell) ?? (typeof cell === "number" && cell > (above ?? NaN));
    return (cells: unknown[]) => index >= 0 && passes(cells[index]);
  });
  const rows: number[] = [];
  for (const [row, cells] of table.rows.entries()) if (checks.every((check) => check(cells))) rows.push(row);
  return rows;
}

const described = (tests: RowTest[]) =>
  tests
    .map(
      ({ column, oneOf, above = 0 }) =>
        `${column} is ${oneOf?.map(formatLabel).join(" or ") ?? `above ${formatNumber(above)}`}`,
    )
    .join(" and ");

function sourceOf(table: Table, operation: string, what: string, where: RowTest[]): FigureSource {
  const description = where.length > 0 ? `${what} where ${described(where)}` : `${what} in the result`;
  return { kind: "aggregate", operation, description, table: table.id, where };
}

/** How many rows pass. */
export const countOf = (table: Table, where: RowTest[]): Prose =>
  figure(rowsPassing(table, where).length, sourceOf(table, "count", "rows", where));

/** The percentage of the rows that pass `among` which also pass `where`. */
export function shareOf(table: Table, where: RowTest[], among: RowTest[] = []): Prose {
  const share = (100 * rowsPassing(table, [...among, ...where]).length) / rowsPassing(table, among).length;
  const what = among.length > 0 ? `among rows where ${described(among)}, the share` : "share of rows";
  return figure(share, { ...sourceOf(table, "share", what, where), among }, "%");
}

/** A column's mean over the rows that pass. */
export function meanOf(table: Table, column: string, where: RowTest[] = []): Prose {
  const index = columnIndex(table, column);
  const values = rowsPassing(table, where)
    .map((row) => table.rows[row]?.[index])
    .filter((cell) => typeof cell === "number");
  return figure(
    mean(values),
    { ...sourceOf(table, "mean", `mean of ${column}`, where), column },
    table.columns[index]?.unit,
  );
}

/** A column's total. */
export function totalOf(table: Table, column: string, options?: { exact?: boolean }): Prose {
  const index = columnIndex(table, column);
  const values = table.rows.map((cells) => cells[index]).filter((cell) => typeof cell === "number");
  const description = `total of ${column}`;
  const source: FigureSource = { kind: "aggregate", operation: "sum", description, table: table.id, column };
  return figure(sum(values), source, table.columns[index]?.unit, options);
}
