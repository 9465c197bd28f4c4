import { copyFile, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import type { ColumnType, Link } from "../../../state/catalogue.js";
import type { Engine } from "../../../state/source.js";
import type { Cell } from "../../../state/table.js";
import type { DecimalMark } from "./cells/numbers.js";
import { TableSizes } from "./table-sizes.js";
import type { UnpackedLimit } from "./unpacked.js";

/** One file's, sheet's or database table's rows, before their cells have types. */
export interface Part {
  path: string;
  /** The sheet, or the table within the file. */
  inner?: string;
  /**
   * A `sheet` is laid out by people, and may hold totals. `records` are written by a program. The text of a
   * `database` is kept exactly, and its tables are never combined.
   */
  kind: "sheet" | "records" | "database";
  headers: string[];
  /** Can follow FROM. Its columns are c0, c1 and so on: VARCHAR, unless `types` has another type. */
  relation: string;
  types?: (ColumnType | undefined)[];
  /** Rows with more cells than the header: a condition that holds for them, and where the first is. */
  overflow?: { condition: string; firstLine(): Promise<number | undefined> };
  /** The same rows from ever slower readers that forgive more, should `relation` fail. */
  fallbacks?: (() => Promise<string>)[];
  /** The mark that the format itself uses in numbers. */
  decimalMark?: DecimalMark;
  /** The likelier mark, where no cell settles it. */
  likelyMark?: DecimalMark;
  key?: string[];
  links?: Link[];
  warnings?: string[];
}

/** The temporary tables and files of one reading. */
export class Workspace {
  private readonly files: string[] = [];
  private readonly tables: string[] = [];

  constructor(
    readonly engine: Engine,
    readonly limit?: UnpackedLimit,
    readonly sizes = new TableSizes(),
  ) {}

  async newFile(): Promise<string> {
    const path = join(await this.engine.scratch(), crypto.randomUUID());
    this.files.push(path);
    return path;
  }

  /** DuckDB takes some characters of a path as wildcards, and follows no link out of the folders it may read. */
  async readable(path: string): Promise<string> {
    if (!/[*?[]/.test(path) && (await realpath(path)) === path) return path;
    const copy = await this.newFile();
    await copyFile(path, copy);
    return copy;
  }

  /** A table of text that holds `rows`. */
  async stage(width: number, rows: Iterable<Cell[]> | AsyncIterable<Cell[]>): Promise<string> {
    const name = `staged_${crypto.randomUUID().replaceAll("-", "")}`;
    this.tables.push(name);
    await this.engine.run(`CREATE TABLE ${name} (${Array.from({ length: width }, (_, index) => `c${index} VARCHAR`)})`);
    await this.engine.append(name, rows);
    return name;
  }

  async clear(): Promise<void> {
    for (const table of this.tables.splice(0)) await this.engine.run(`DROP TABLE IF EXISTS ${table}`);
    for (const file of this.files.splice(0)) await rm(file, { force: true });
  }
}
