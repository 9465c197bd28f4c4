import type { Cell, Column, Rows } from "../../state/table.js";
import { parseNumber } from "../sources/files/cells/numbers.js";
import { conversion } from "../units/convert.js";

type Test = (cell: Cell) => boolean;

/** Sums in another order differ by about this share. */
const FLOAT_NOISE = 1e-12;
const WORDS = new Map<Cell, RegExp>([
  [null, /^(null|~|)$/i],
  [true, /^(true|yes)$/i],
  [false, /^(false|no)$/i],
]);

export const plainText = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** A month, its first day and that day's midnight are one. */
const plainCell = (text: string) =>
  plainText(text)
    .replace(/^\d{4}-\d\d$/, "$&-01")
    .replace(/^\d{4}-\d\d-\d\d$/, "$& 00:00")
    .replace(/^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(?::00)?(?=$|:)/, "$1 $2");

/** A number is met by whatever rounds to it as it is written, in its own unit if it names one. */
function numberTest(written: string, { unit, difference }: Column, within?: string): (cell: number) => boolean {
  const number = parseNumber(written);
  const value = number?.values["."];
  const scale = number?.unit && unit ? conversion(unit, number.unit) : { factor: 1, offset: 0 };
  if (!number || value === undefined || !scale) return () => false;
  const [, decimals = "", exponent = 0] = /(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(number.digits) ?? [];
  const allowed = within?.endsWith("%") ? (Math.abs(value) * Number.parseFloat(within)) / 100 : Number(within);
  const slack = within === undefined ? 10 ** (Number(exponent) - decimals.length) / 2 : allowed;
  const offset = difference ? 0 : scale.offset;
  return (cell) => Math.abs(cell * scale.factor + offset - value) <= slack + Math.abs(value) * FLOAT_NOISE;
}

function testOf(written: string, column: Column, within?: string): Test {
  const [isNumber, text] = [numberTest(written, column, within), plainCell(written)];
  return (cell) => {
    if (typeof cell === "number") return isNumber(cell);
    return typeof cell === "string" ? plainCell(cell) === text : (WORDS.get(cell)?.test(written) ?? false);
  };
}

/** Whether each wanted row can have a row of its own, out of those that fit it. */
function canPair(fitting: number[][]): boolean {
  const holders = new Map<number, number>();
  const place = (wanted: number, tried: Set<number>): boolean => {
    const rows = fitting[wanted] ?? [];
    const isFreed = (row: number) => !tried.has(row) && place(holders.get(row) ?? -1, tried.add(row));
    const row = rows.find((each) => !holders.has(each)) ?? rows.find(isFreed);
    if (row !== undefined) holders.set(row, wanted);
    return row !== undefined;
  };
  return fitting.every((_, wanted) => place(wanted, new Set()));
}

/**
 * Whether the table holds the wanted rows, each in a row of its own and with `ordered` as its first. Models name and
 * order columns as they like, so a value may be in any column, but in the same one for every row.
 */
export function holdsRows(table: Rows, wanted: string[][], how: { ordered?: boolean; within?: string } = {}): boolean {
  function extend(used: number[], fitting: number[][]): boolean {
    if (!canPair(fitting)) return false;
    if (used.length === (wanted[0]?.length ?? 0)) return true;
    return table.columns.some((column, index) => {
      if (used.includes(index)) return false;
      const narrowed: number[][] = [];
      for (const [at, values] of wanted.entries()) {
        const fits = testOf(values[used.length] ?? "", column, how.within);
        const rows = fitting[at]?.filter((row) => fits(table.rows[row]?.[index])) ?? [];
        if (rows.length === 0) return false;
        narrowed.push(rows);
      }
      return extend([...used, index], narrowed);
    });
  }
  const all = [...table.rows.keys()];
  return extend(
    [],
    wanted.map((_, at) => (how.ordered ? all.slice(at, at + 1) : all)),
  );
}
