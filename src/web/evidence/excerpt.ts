import { measuresOf } from "../../../services/output/series.js";
import { counted, formatNumber } from "../../../services/text/prose.js";
import { rowsPassing } from "../../../services/text/tallies.js";
import type { CellAddress, FigureSource } from "../../../state/evidence.js";
import type { Table } from "../../../state/table.js";
import { numbered, type Row } from "../answer/grid.js";
import { rowsOf } from "../api/index.js";

const NEIGHBOURS = 2;
const MOST_SEARCHED = 50_000;
const NAMING_COLUMNS = 2;

/** The part of a table that a figure rests on. */
interface Excerpt {
  rows: Row[];
  columns: number[];
  caption: string;
  isMarked(row: number, column: string): boolean;
}

export async function excerptOf(table: Table, source: FigureSource): Promise<Excerpt> {
  const cells = source.cells?.filter((cell) => cell.table === table.id) ?? [];
  if (cells.length > 0) return aroundCells(table, cells);
  if (source.kind === "aggregate") return overRows(table, source);
  const isCut = table.rows.length < table.row_count;
  return {
    rows: numbered(table.rows),
    columns: columnsFor(table, source.column ? [source.column] : table.columns.map(({ name }) => name)),
    caption: `${isCut ? `The first ${table.rows.length} of ` : ""}${counted(table.row_count, "row")}`,
    isMarked: () => false,
  };
}

/** Those named, beside the first that say which row is which. */
function columnsFor(table: Table, names: string[]): number[] {
  const measures = measuresOf(table);
  const indexes = [...table.columns.keys()];
  const naming = indexes.filter((at) => !measures.includes(at) && !table.columns[at]?.spare).slice(0, NAMING_COLUMNS);
  return indexes.filter((at) => naming.includes(at) || names.includes(table.columns[at]?.name ?? ""));
}

async function aroundCells(table: Table, cells: CellAddress[]): Promise<Excerpt> {
  const places = [...new Set(cells.map(({ row }) => row))].sort((a, b) => a - b);
  const reach = places.length > 2 ? 0 : NEIGHBOURS;
  const stretches: { from: number; to: number }[] = [];
  for (const row of places) {
    const last = stretches.at(-1);
    if (last && row - reach <= last.to) last.to = row + reach + 1;
    else stretches.push({ from: Math.max(0, row - reach), to: row + reach + 1 });
  }
  const rows = await Promise.all(stretches.map(async ({ from, to }) => numbered(await rowsOf(table, from, to), from)));
  const which = places.length === 1 ? `Row ${formatNumber((places[0] ?? 0) + 1)}` : counted(places.length, "row");
  return {
    rows: rows.flat(),
    columns: columnsFor(
      table,
      cells.map(({ column }) => column),
    ),
    caption: `${which} of ${formatNumber(table.row_count)}`,
    isMarked: (row, column) => cells.some((cell) => cell.row === row && cell.column === column),
  };
}

/** The rows that an aggregate is over, picked by the tests that the verifier applied. */
async function overRows(table: Table, source: FigureSource): Promise<Excerpt> {
  const { column, operation, value, where = [], among = [] } = source;
  const tests = [...among, ...where];
  const whole = { ...table, rows: await rowsOf(table, 0, MOST_SEARCHED) };
  const passing = rowsPassing(whole, tests);
  const index = table.columns.findIndex(({ name }) => name === column);
  const isExtreme = operation === "min" || operation === "max";
  const holders = isExtreme ? passing.filter((row) => whole.rows[row]?.[index] === value) : [];
  if (column && holders.length > 0) {
    const cells = holders.map((row) => ({ table: table.id, row, column }));
    return aroundCells(whole, cells);
  }
  const tested = tests.map((test) => test.column);
  const marked = column ? [column] : tested;
  const base = counted(rowsPassing(whole, among).length, "row");
  const count = tests.length > 0 ? `${formatNumber(passing.length)} of ${base}` : base;
  const isCut = whole.rows.length < table.row_count;
  return {
    rows: passing.map((at) => ({ at, cells: whole.rows[at] ?? [] })),
    columns: columnsFor(table, [...marked, ...tested]),
    caption: isCut ? `${count}, of the ${formatNumber(table.row_count)} that the figure covers` : count,
    isMarked: (_, name) => marked.includes(name),
  };
}
