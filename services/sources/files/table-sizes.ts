import { LIMITS } from "../../../state/limits.js";
import { formatNumber } from "../../text/prose.js";
import { badFile } from "./paths.js";
import { CELL_BYTES, type UnpackedLimit } from "./unpacked.js";

/** Each takes time and memory to load, however few its rows. */
const UNTRUSTED = { tables: 500, columns: 10_000 };

export function checkWidth(path: string, columns: number): void {
  if (columns <= LIMITS.columns) return;
  const fault = `is over the limit of ${formatNumber(LIMITS.columns)} columns for a table.`;
  throw badFile(path, `${fault} Leave some out, or turn them into rows.`);
}

/**
 * The tables of one reading. An empty cell takes no room in a text file and some in memory, so files that are not
 * trusted may have as many cells as they have `bytes`, or as fit their limit.
 */
export class TableSizes {
  private readonly sizes = new Map<unknown, { columns: number; cells: number }>();
  private columns = 0;
  private cells = 0;

  constructor(
    private readonly limit?: UnpackedLimit,
    private readonly bytes = 0,
  ) {}

  /** To be called before the rows are laid out, and again with the same `table` as it grows. */
  admit(path: string, table: unknown, columns: number, rows = 0): void {
    checkWidth(path, columns);
    if (!this.limit) return;
    const before = this.sizes.get(table) ?? { columns: 0, cells: 0 };
    this.sizes.set(table, { columns, cells: columns * rows });
    this.columns += columns - before.columns;
    if (this.sizes.size > UNTRUSTED.tables || this.columns > UNTRUSTED.columns) {
      const most = `${UNTRUSTED.tables} tables and ${formatNumber(UNTRUSTED.columns)} columns`;
      throw badFile(path, `takes your uploads over the limit of ${most} in all. Leave some out.`);
    }
    this.addCells(path, columns * rows - before.cells);
  }

  addCells(path: string, cells: number): void {
    this.cells += cells;
    if (this.limit && this.cells > this.bytes + this.limit.bytes / CELL_BYTES)
      throw badFile(path, `has so many empty cells that it ${this.limit.fault}`);
  }
}
