import { readUnit } from "../../units/spellings.js";
import { parseDate } from "./cells/dates.js";
import { parseNumber } from "./cells/numbers.js";

const HEADER_WITHIN = 100;
/** The fewest rows that show a table to follow notes which outnumber them. */
const TELLING_ROWS = 2;
/** How many of the first rows are read to find the header. */
export const HEAD_ROWS = HEADER_WITHIN + TELLING_ROWS;

const filled = (row: string[] = []) => row.filter(Boolean).length;
const isValue = (cell: string) => Boolean(parseNumber(cell) ?? parseDate(cell));
const isYear = (cell: string) => /^(19|20)\d\d$/.test(cell);

/** The place of a row of names that is wider than all above it, and has only rows with values below. Or else -1. */
function headerBelowNotes(rows: string[][]): number {
  const at = rows.findLastIndex((row) => !row.some(isValue));
  const [width, below] = [filled(rows[at]), rows.slice(at + 1)];
  const heads = below.length >= TELLING_ROWS && below.every((row) => filled(row) > 1 && filled(row) <= width);
  return heads && rows.slice(0, at).every((row) => filled(row) < width) ? at : -1;
}

/** For rows whose first `HEAD_ROWS` named one column at most. */
export function lateHeaderWarning(place: string, grid: string[][]): string[] {
  const rows = grid.filter((row) => filled(row) > 0);
  const line = grid.indexOf(rows[headerBelowNotes(rows)] ?? []) + 1;
  if (line <= HEADER_WITHIN) return [];
  return [
    `${place} may be misread, since its header must be within the first ${HEADER_WITHIN} rows. If row ${line} is the header, remove the rows above it.`,
  ];
}

/** How many cells a row of the table fills, going by its fuller rows. */
function usualWidth(rows: string[][]): number {
  const widths = rows.map(filled).filter(Boolean);
  return widths.sort((a, b) => b - a)[Math.floor(widths.length / 5)] ?? 0;
}

/** Names are words, or else a run of years or dates that heads columns of other things. */
function namesColumns(row: string[], next: string[] = []): boolean {
  const values = row.flatMap((cell, index) => (cell && isValue(cell) ? [{ cell, below: next[index] ?? "" }] : []));
  if (values.length === 0) return true;
  const period = ({ cell, below }: (typeof values)[number]) =>
    isYear(cell) ? values.length > 1 && !isYear(below) : Boolean(parseDate(cell)) && !parseDate(below);
  return values.every(period) || values.length < filled(row) / 4;
}

const isUnit = (cell: string) => /^(\(.*\)|\[.*\]|[-:=_]*)$/.test(cell) || Boolean(readUnit(cell));

/** The place, among rows that are not blank, of the first that belongs to the table. */
function tableStart(rows: string[][], lines: number[]): number {
  const usual = usualWidth(rows);
  const width = usual > 1 ? usual : Math.max(usual, filled(rows[headerBelowNotes(rows)]));
  const isPreamble = (row: string[], position: number) => {
    if (filled(row) < Math.min(width, Math.max(2, width * 0.6)) || row[0]?.startsWith("# ")) return true;
    if (row.find(Boolean)?.endsWith(":") && !row.findLast(Boolean)?.endsWith(":")) return true;
    // A narrower line above a full row of names is a caption, such as `Account,1234`.
    const below = rows.slice(position + 1, position + 20);
    const ahead = below.findIndex((next) => filled(next) > filled(row));
    if (ahead < 0 || below[ahead]?.some(isValue) || !below[ahead + 1]?.some(isValue)) return false;
    const isApart = lines[position + ahead + 1] !== (lines[position] ?? 0) + ahead + 1;
    return isApart || ahead === 0 || row.some(isValue);
  };
  const position = Math.max(
    0,
    rows.findIndex((row, index) => !isPreamble(row, index)),
  );
  // When the data seems to begin at once, the line above is its header after all, if it reaches as far.
  const [above = [], row = []] = [rows[position - 1], rows[position]];
  const reaches = filled(above) > 0 && above.findLastIndex(Boolean) >= row.findLastIndex(Boolean);
  return reaches && !namesColumns(row, rows[position + 1]) && !above.some(isValue) ? position - 1 : position;
}

/** Finds the header below any titles and notes. `start` is the first row of data, and a header may be empty. */
export function findHeader(grid: string[][]): { headers: string[]; start: number; isNamed: boolean } {
  const all = grid.slice(0, HEAD_ROWS).map((row) => row.map((cell) => cell.replace(/\s+/g, " ").trim()));
  const lines = all.flatMap((row, index) => (filled(row) > 0 ? [index] : []));
  const rows = all.filter((row) => filled(row) > 0);
  const position = tableStart(rows, lines);
  const [row = [], first = 0] = [rows[position], lines[position]];
  const columns = Math.max(0, ...rows.slice(position).map((cells) => cells.findLastIndex(Boolean) + 1));
  const isNamed = namesColumns(row, rows[position + 1]);
  const headers = Array.from({ length: columns }, (_, index) =>
    isNamed ? (row[index] ?? "").replace(/^# (?=\S+$)(?=[a-z])/, "") : "",
  );
  if (!isNamed) return { headers, start: first, isNamed };

  const [below = [], next = []] = [all[first + 1], all[first + 2]];
  const isUnitRow =
    filled(below) > 0 &&
    below.every(
      (cell, index) =>
        isUnit(cell) && (!/\p{L}/u.test(cell) || !next[index] || isValue(next[index]) || /^[[(]/.test(cell)),
    );
  const above = filled(all[first - 1]) > 1 ? (all[first - 1] ?? []) : [];
  const counts = new Map<string, number>();
  for (const header of headers) counts.set(header, (counts.get(header) ?? 0) + 1);
  const named = headers.map((header, index) => {
    // Under a row of group names, the group tells apart headers that repeat, and stands for one that is absent.
    const repeats = header !== "" && counts.get(header) !== 1;
    const group = repeats ? above.slice(0, index + 1).findLast(Boolean) : header ? "" : above[index];
    const unit = isUnitRow ? below[index]?.replace(/^[-:=_([]+|[)\]]$/g, "") : "";
    return [group, header, unit && `(${unit})`].filter(Boolean).join(" ");
  });
  return { headers: named, start: first + (isUnitRow && next.length > 0 ? 2 : 1), isNamed };
}

export const NO_HEADER = "has no header row, so its columns are numbered. Add one to ask for them by name.";
