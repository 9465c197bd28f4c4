import { parseDate } from "./cells/dates.js";
import { parseNumber } from "./cells/numbers.js";

/** How many of the first rows are searched for the header. */
export const HEAD_ROWS = 100;

const filled = (row: string[] = []) => row.filter(Boolean).length;
const isValue = (cell: string) => Boolean(parseNumber(cell) ?? parseDate(cell));
const isYear = (cell: string) => /^(19|20)\d\d$/.test(cell);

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

/** Finds the header below any titles and notes. `start` is the first row of data, and a header may be empty. */
export function findHeader(grid: string[][]): { headers: string[]; start: number; isNamed: boolean } {
  const rows = grid.slice(0, HEAD_ROWS).map((row) => row.map((cell) => cell.replace(/\s+/g, " ").trim()));
  const width = usualWidth(rows);
  const used = rows.flatMap((row, index) => (filled(row) > 0 ? [index] : []));
  const at = (position: number) => rows[used[position] ?? -1] ?? [];
  const isWide = (row: string[]) => filled(row) >= Math.min(width, Math.max(2, width * 0.6));
  const isPreamble = (position: number) => {
    const row = at(position);
    if (!isWide(row) || row[0]?.startsWith("# ") || row.find(Boolean)?.endsWith(":")) return true;
    // A narrower line above a full row of names is a caption, such as `Account,1234`.
    const names = [1, 2, 3, 4, 5, 6].find((ahead) => filled(at(position + ahead)) > filled(row));
    if (!names || at(position + names).some(isValue) || !at(position + names + 1).some(isValue)) return false;
    const isApart = used[position + names] !== (used[position] ?? 0) + names;
    return isApart || names === 1 || row.some(isValue);
  };
  const position = Math.max(
    0,
    used.findIndex((_, index) => !isPreamble(index)),
  );
  const [row, first] = [at(position), used[position] ?? 0];
  const columns = Math.max(0, ...rows.slice(first).map((cells) => cells.findLastIndex(Boolean) + 1));
  const isNamed = namesColumns(row, at(position + 1));
  const headers = Array.from({ length: columns }, (_, index) => (isNamed ? (row[index] ?? "") : ""));
  if (!isNamed) return { headers, start: first, isNamed };

  const below = rows[first + 1] ?? [];
  const isUnitRow = filled(below) > 0 && below.every((cell) => !cell || /^(\(.*\)|\[.*\])$/.test(cell));
  const above =
    position > 0 && used[position - 1] === first - 1 && filled(at(position - 1)) > 1 ? at(position - 1) : [];
  const named = headers.map((header, index) => {
    // Under a row of group names, the group tells apart headers that repeat, and stands for one that is absent.
    const repeats = header !== "" && headers.indexOf(header) !== headers.lastIndexOf(header);
    const group = repeats ? above.slice(0, index + 1).findLast(Boolean) : header ? "" : above[index];
    return [group, header, isUnitRow ? below[index] : ""].filter(Boolean).join(" ");
  });
  return { headers: named, start: first + (isUnitRow ? 2 : 1), isNamed };
}

export const NO_HEADER = "has no header row, so its columns are numbered. Add one to ask for them by name.";
