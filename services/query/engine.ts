import { rmSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { Engine, SqlOptions, SqlRows } from "../../state/source.js";
import type { Cell } from "../../state/table.js";
import { loadDuck } from "./duck.js";
import { plainCells } from "./plain-cells.js";
import { quoteName, quoteText } from "./quote.js";

const INTERRUPT_EVERY_MS = 20;

/** The scratch folders of open engines, so that a process which exits without closing them leaves none. */
const folders = new Set<string>();

function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  folders.delete(folder);
}

process.once("exit", () => folders.forEach(removeFolder));

export class DuckEngine implements Engine {
  private instance?: Promise<DuckDBInstance>;
  private readonly folder = join(tmpdir(), `assay-${crypto.randomUUID()}`);

  /** DuckDB loads on first use. `readable` lists the files and folders that it may open. */
  constructor(private readonly options: { timeZone: string; readable: string[] }) {}

  run(sql: string, { params, signal, maxRows = Infinity, readOnly, views = {} }: SqlOptions = {}): Promise<SqlRows> {
    return this.connected(signal, async (connection) => {
      for (const [name, select] of Object.entries(views))
        await connection.run(`CREATE TEMP VIEW ${quoteName(name)} AS ${select}`);
      if (readOnly) await connection.run("BEGIN TRANSACTION READ ONLY");
      // A stream can be left early, but takes longer to start. Of several statements, only it gives the last one's rows.
      const reader = await (maxRows === Infinity && !sql.includes(";")
        ? connection.runAndReadAll(sql, params)
        : connection.streamAndReadUntil(sql, maxRows + 1, params));
      // An interrupted stream ends quietly, and must not pass for a whole result.
      signal?.throwIfAborted();
      const rows = reader.convertRows(plainCells(this.options.timeZone));
      const complete = rows.length <= maxRows;
      if (!complete) rows.length = maxRows;
      return { columns: reader.columnNames().map((name) => ({ name })), rows, complete };
    });
  }

  append(table: string, rows: Iterable<Cell[]> | AsyncIterable<Cell[]>): Promise<number> {
    return this.connected(undefined, async (connection) => {
      const appender = await connection.createAppender(table);
      const width = appender.columnCount;
      let count = 0;
      for await (const row of rows) {
        for (let index = 0; index < width; index++) {
          const cell = row[index];
          if (cell === null || cell === undefined) appender.appendNull();
          else appender.appendVarchar(asText(cell));
        }
        appender.endRow();
        count++;
      }
      appender.closeSync();
      return count;
    });
  }

  async scratch(): Promise<string> {
    folders.add(this.folder);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return this.folder;
  }

  async close(): Promise<void> {
    (await this.instance)?.closeSync();
    removeFolder(this.folder);
  }

  private async connected<T>(signal: AbortSignal | undefined, work: (connection: DuckDBConnection) => Promise<T>) {
    this.instance ??= this.open();
    const connection = await (await this.instance).connect();
    // An interrupt is lost if it comes before the query has started, so it is repeated until the work ends.
    let again: NodeJS.Timeout | undefined;
    const interrupt = () => {
      connection.interrupt();
      again = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS);
    };
    signal?.addEventListener("abort", interrupt);
    try {
      signal?.throwIfAborted();
      return await work(connection);
    } finally {
      signal?.removeEventListener("abort", interrupt);
      clearInterval(again);
      connection.closeSync();
    }
  }

  private async open(): Promise<DuckDBInstance> {
    const { DuckDBInstance } = loadDuck();
    const instance = await DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      temp_directory: join(await this.scratch(), "spill"),
    });
    const paths = [this.folder, ...this.options.readable].map((path) => quoteText(resolve(path))).join(", ");
    const connection = await instance.connect();
    await connection.run(`
      SET GLOBAL TimeZone = ${quoteText(this.options.timeZone)};
      SET allowed_paths = [${paths}];
      SET allowed_directories = [${paths}];
      SET enable_external_access = false;
      SET lock_configuration = true`);
    connection.closeSync();
    return instance;
  }
}

function asText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString();
  return typeof cell === "object" ? JSON.stringify(cell) : String(cell);
}
