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

/** SQL that reads `$cell` as `read` does. Its `value` is NULL, or fails `check` as `$value`, for any other spelling. */
export interface Shortcut {
  value: string;
  check?: string;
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
  /** For the commonest spellings. */
  shortcuts: Shortcut[];
  /** While the conventions are open: a regular expression for the cells that would settle them. */
  telling?: string;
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
export function commonest<T, Spelling>(
  cells: { weight: number; value: T }[],
  spell: (value: T) => Spelling | undefined,
): Spelling[] {
  const found = new Map<string, { spelling: Spelling; weight: number }>();
  for (const { weight, value } of cells) {
    const spelling = spell(value);
    const key = JSON.stringify(spelling);
    if (spelling) found.set(key, { spelling, weight: weight + (found.get(key)?.weight ?? 0) });
  }
  return [...found.values()]
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 4)
    .map(({ spelling }) => spelling);
}

/** Says nothing, in a column of any type. It suits both JavaScript and DuckDB. */
export const BLANK = "[-–—]*|#?n/a|n\\.a\\.|null|\\(null\\)|\\\\n|<na>|\\(blank\\)";
export const BLANK_TEXT = new RegExp(`^(${BLANK})$`, "i");
/** These say nothing among numbers or dates, but may be values among words. */
const GAP = new RegExp(`^(${BLANK}|na[nt]?|none|nil|missing|unknown|\\?|\\.+|0000-00-00[ 0:]*)$`, "i");

export const isGap = (cell: string): boolean => GAP.test(bare(cell));

/** With plain digits, and without the `="…"` or `'` with which exports keep a spreadsheet from altering a cell. */
export const bare = (cell: string): string =>
  cell
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\0\u200b-\u200f\u202a-\u202e]/g, "")
    .trim()
    .replace(/^="(.*)"$|^'(?=[-\d])(.*[^'])$/, "$1$2");

export const TEXT: Reading = { type: "text", read: (cell) => cell, shortcuts: [{ value: "nullif($cell, '')" }] };
