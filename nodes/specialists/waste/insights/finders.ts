import { columnIndex, valueAt } from "../../../../services/text/cells.js";
import { cell, name, SMALL_SAMPLE, series } from "../../../../services/text/prose.js";
import { countOf, meanOf, rowsPassing, shareOf } from "../../../../services/text/tallies.js";
import { firstFew } from "../../../../services/text/words.js";
import type { Prose, RowTest } from "../../../../state/evidence.js";
import type { Table } from "../../../../state/table.js";

/** Listed records of one kind. */
export interface Listed {
  table: Table;
  /** Whether the request chose its rows by this column, so that what they all share is no finding. */
  chosenBy(column: string): boolean;
  outlierThreshold: number;
}

/** What a rule says, and the rows that it is about. */
export type Finder = (listed: Listed) => { text: Prose; rows: number[] } | undefined;

const MOST_NAMED = 3;

export const nameOf = (table: Table, row: number) => String(valueAt(table, row, "name") ?? valueAt(table, row, "id"));

function named(table: Table, rows: number[]): Prose {
  return series(
    firstFew(
      rows.map((row) => name(nameOf(table, row))),
      MOST_NAMED,
    ),
  );
}

/** The given rows by their value in a column, the largest group first. */
function groupsOf(table: Table, column: string, rows: Iterable<number> = table.rows.keys()): [string, number[]][] {
  const index = columnIndex(table, column);
  const groups = new Map<string, number[]>();
  for (const row of rows) {
    const value = table.rows[row]?.[index];
    if (typeof value === "string" && !groups.get(value)?.push(row)) groups.set(value, [row]);
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

function spread(table: Table, column: string, rows: number[]) {
  const index = columnIndex(table, column);
  const points = rows.flatMap((row) => {
    const value = table.rows[row]?.[index];
    return typeof value === "number" ? { row, value } : [];
  });
  const mean = points.reduce((sum, { value }) => sum + value, 0) / points.length;
  const deviation = Math.sqrt(points.reduce((sum, { value }) => sum + (value - mean) ** 2, 0) / points.length);
  return { points, mean, deviation };
}

function matching({ table, chosenBy }: Listed, where: RowTest[]): number[] {
  const rows = rowsPassing(table, where);
  return rows.length === table.row_count && where.some(({ column }) => chosenBy(column)) ? [] : rows;
}

/** "12 of 30 (40%)": a rate always carries its counts. */
function rate(table: Table, where: RowTest[], among: RowTest[] = []): Prose {
  const small = rowsPassing(table, among).length < SMALL_SAMPLE ? ", a small sample" : "";
  return [
    countOf(table, [...among, ...where]),
    " of ",
    countOf(table, among),
    " (",
    shareOf(table, where, among),
    small,
    ")",
  ];
}

export const shareAbove =
  (percent: number, where: RowTest[], label: string): Finder =>
  (listed) => {
    const { table } = listed;
    const rows = matching(listed, where);
    if (table.row_count < 2 || 100 * rows.length <= percent * table.row_count) return undefined;
    return { text: [label, ": ", rate(table, where), "."], rows };
  };

/** With `by`, it also names the groups that the rows fall into. */
export const anyRows =
  (where: RowTest[], label: Prose, by?: string): Finder =>
  (listed) => {
    const { table } = listed;
    const rows = matching(listed, where);
    if (rows.length === 0) return undefined;
    const groups = by ? groupsOf(table, by, rows).map(([value]) => name(value)) : [];
    const kinds =
      groups.length > MOST_NAMED ? ["; mostly ", series(groups.slice(0, MOST_NAMED))] : ["; ", series(groups)];
    const count = rows.length > 1 ? [countOf(table, where), ", namely "] : "";
    return { text: [label, ": ", count, named(table, rows), by ? kinds : "", "."], rows };
  };

export const rowsWhere =
  (holds: (value: (column: string) => unknown) => boolean, label: string): Finder =>
  ({ table }) => {
    const rows = [...table.rows.keys()].filter((row) => holds((column) => valueAt(table, row, column)));
    return rows.length > 0 ? { text: [label, ": ", named(table, rows), "."], rows } : undefined;
  };

/** The group, of at least two rows, in which the largest share passes, if that is over half. */
export const worstGroup =
  (by: string, where: RowTest[], label: string): Finder =>
  (listed) => {
    const { table } = listed;
    const passing = new Set(matching(listed, where));
    const groups = groupsOf(table, by);
    const [worst] = groups
      .filter(([, rows]) => rows.length >= 2)
      .map(([value, all]) => ({ value, all, rows: all.filter((row) => passing.has(row)) }))
      .sort((a, b) => b.rows.length / b.all.length - a.rows.length / a.all.length);
    if (!worst || groups.length < 2 || 2 * worst.rows.length <= worst.all.length) return undefined;
    const among = [{ column: by, oneOf: [worst.value] }];
    return { text: [label, " is ", name(worst.value), ", at ", rate(table, where, among), "."], rows: worst.rows };
  };

export const mostFrequent =
  (by: string, label: string): Finder =>
  ({ table, chosenBy }) => {
    const groups = groupsOf(table, by);
    const [[value, rows] = ["", []]] = groups;
    if (table.row_count < 2 || rows.length === 0 || (groups.length === 1 && chosenBy(by))) return undefined;
    const tied = groups.filter(([, own]) => own.length === rows.length).map(([value]) => name(value));
    const count = countOf(table, [{ column: by, oneOf: [value] }]);
    const shown = series(firstFew(tied, MOST_NAMED));
    return { text: [label, ": ", shown, ", with ", count, tied.length > 1 ? " each." : "."], rows };
  };

export const highestMean =
  (by: string, column: string, label: string): Finder =>
  ({ table, chosenBy }) => {
    if (chosenBy(column)) return undefined;
    const [best, second] = groupsOf(table, by)
      .map(([value, rows]) => ({ value, rows, ...spread(table, column, rows) }))
      .filter(({ points }) => points.length > 0)
      .sort((a, b) => b.mean - a.mean);
    if (!best || !second) return undefined;
    const mean = meanOf(table, column, [{ column: by, oneOf: [best.value] }]);
    return { text: [label, " is ", name(best.value), ", at ", mean, " on average."], rows: best.rows };
  };

type Excess = (value: number, spread: { mean: number; deviation: number }, listed: Listed) => number;

/** Rows whose `excess` is above 1. With `within`, each is judged among the rows that share that column's value. */
export const standOut =
  (column: string, excess: Excess, within?: string): Finder =>
  (listed) => {
    const { table } = listed;
    const groups: [string, number[]][] = within ? groupsOf(table, within) : [["", [...table.rows.keys()]]];
    const found = groups
      .flatMap(([group, rows]) => {
        const { points, ...stats } = spread(table, column, rows);
        const judged = points.length < 3 ? [] : points;
        return judged.map(({ row, value }) => ({ row, group, excess: excess(value, stats, listed) }));
      })
      .filter(({ excess }) => excess > 1)
      .sort((a, b) => b.excess - a.excess);
    const [first] = found;
    if (!first) return undefined;
    const mean = meanOf(table, column, within ? [{ column: within, oneOf: [first.group] }] : []);
    const text = [
      [name(nameOf(table, first.row)), " stands out at ", cell(table, first.row, columnIndex(table, column))],
      [", against an average of ", mean, within ? [" for ", name(first.group), "."] : "."],
    ];
    return { text, rows: found.map(({ row }) => row) };
  };
