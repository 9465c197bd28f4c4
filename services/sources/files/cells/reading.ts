import type { ColumnCorrection, ColumnType } from "../../../../state/catalogue.js";
import type { DateOrder } from "./dates.js";
import type { DecimalMark } from "./numbers.js";

/** Cells as they are written, and how many rows each stands for. */
export type Sample = Map<string, number>;

export interface Conventions {
  decimalMark?: DecimalMark;
  dateOrder?: DateOrder;
}

export interface Clues {
  header: string;
  /** From the settings, and final. */
  stated: ColumnCorrection;
  /** From the format or from other columns. They settle what the column's own cells leave open. */
  known: Conventions;
  /** Taken when nothing settles it, with a warning. */
  likely: Required<Conventions>;
  year: number;
}

/** How the cells of one column become values. */
export interface Reading {
  type: ColumnType;
  unit?: string;
  /** Those in use, and those that the cells themselves prove. */
  conventions?: Conventions;
  proven?: Conventions;
  /** Text that DuckDB casts to the type, or undefined for a cell that does not fit. */
  read(cell: string): string | undefined;
  /** Expressions over `$cell` for the commonest spellings. Each agrees with `read`, or gives NULL. */
  shortcuts: string[];
  /** Set when the cells can be read in two ways. */
  doubt?: string;
  note?: string;
}

export const total = <T>(cells: { weight: number; value: T }[], test: (value: T) => unknown = () => true): number =>
  cells.reduce((sum, { weight, value }) => (test(value) ? sum + weight : sum), 0);

/** The cells that `parse` can read. */
export const parsed = <T>(sample: Sample, parse: (cell: string) => T | undefined) =>
  [...sample].flatMap(([cell, weight]) => {
    const value = parse(cell);
    return value === undefined ? [] : [{ cell, weight, value }];
  });

/** The commonest few results of `spell`. */
export function commonest<T>(cells: { weight: number; value: T }[], spell: (value: T) => string | undefined): string[] {
  const weights = new Map<string, number>();
  for (const { weight, value } of cells) {
    const spelling = spell(value);
    if (spelling) weights.set(spelling, (weights.get(spelling) ?? 0) + weight);
  }
  return [...weights]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)
    .map(([spelling]) => spelling);
}

/** Says nothing, in a column of any type. */
export const BLANKS = [
  "",
  "-",
  "--",
  "–",
  "—",
  "n/a",
  "#n/a",
  "n.a.",
  "null",
  "(null)",
  "nan",
  "\\n",
  "<na>",
  "(blank)",
];
/** Says nothing among numbers or dates, but may be a value among words. */
const GAPS = new Set([
  ...BLANKS,
  "na",
  "none",
  "nil",
  "nat",
  "missing",
  "unknown",
  "?",
  ".",
  "..",
  "...",
  "---",
  "0000-00-00",
  "0000-00-00 00:00:00",
]);

export const isGap = (cell: string): boolean => GAPS.has(cell.toLowerCase());

/** Without the spaces round it, or the `="…"` and `'` with which exports keep a spreadsheet from altering it. */
export const bare = (cell: string): string => cell.trim().replace(/^="(.*)"$|^'(?=[-\d])(.*[^'])$/, "$1$2");
