import type { ColumnType } from "../../../../state/catalogue.js";
import { quoteName, quoteText } from "../../../query/quote.js";
import type { Part, Workspace } from "../part.js";
import { badFile } from "../paths.js";
import { CELL_BYTES, meterOf } from "../unpacked.js";

/** Other types are read as text, and typed by their content. A FLOAT goes through text to shed its binary noise. */
const TYPES: [RegExp, ColumnType, string][] = [
  [/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DOUBLE|DECIMAL\([\d,]+\))$/, "number", "DOUBLE"],
  [/^FLOAT$/, "number", "VARCHAR::DOUBLE"],
  [/^BOOLEAN$/, "boolean", "BOOLEAN"],
  [/^DATE$/, "date", "DATE"],
  [/^TIMESTAMP[\w ]*$/, "timestamp", "TIMESTAMP"],
  [/^TIME[\w ]*$/, "time", "TIME"],
];

export async function readParquet(path: string, workspace: Workspace): Promise<Part[]> {
  const from = `read_parquet(${quoteText(await workspace.readable(path))})`;
  const run = async (sql: string) => (await workspace.engine.run(sql)).rows;
  const columns: { header: string; cell: string; type?: ColumnType }[] = [];
  async function add(select: string, prefix: string, owner: string) {
    for (const [name, stored] of (await run(`DESCRIBE SELECT ${select} FROM ${from}`)).map((row) => row.map(String))) {
      if (!name || !stored || stored === "BLOB" || name.startsWith("__index_level_")) continue;
      const [header, cell] = [prefix + name, owner + quoteName(name)];
      if (/^STRUCT\(.*\)$/.test(stored)) {
        await add(`unnest(${cell})`, `${header} `, `${cell}.`);
        continue;
      }
      // Whole numbers that a double would round are ids. Databases export theirs as decimals with no fraction.
      const isLong =
        /(BIG|HUGE)INT$|^DECIMAL\(\d+,0\)$/.test(stored) &&
        (await run(`SELECT max(${cell}) >= 1e15 OR min(${cell}) <= -1e15 FROM ${from}`))[0]?.[0];
      const [, type, cast = "VARCHAR"] = (!isLong && TYPES.find(([pattern]) => pattern.test(stored))) || [];
      const value = `${cell}::${cast}`;
      columns.push({
        header,
        type,
        cell: type === "number" ? `CASE WHEN isfinite(${value}) THEN ${value} END` : value,
      });
    }
  }
  await add("*", "", "").catch((error) => {
    throw badFile(path, "is not a readable Parquet file. Export it again.", error);
  });
  workspace.sizes.admit(path, columns, columns.length);
  if (workspace.limit) {
    // The count is in the file's footer, so a vast file is refused before any of it is read.
    const meter = meterOf(path, workspace.limit);
    const sum = async (total: string) => Number((await run(`SELECT ${total} FROM ${from}`))[0]?.[0]);
    meter(CELL_BYTES * columns.length * (await sum("count(*)")));
    for (const { cell, type } of columns) if (!type) meter(await sum(`sum(strlen(${cell}))`));
  }
  const relation = `(SELECT ${columns.map(({ cell }, index) => `${cell} AS c${index}`)} FROM ${from})`;
  const [headers, types] = [columns.map(({ header }) => header), columns.map(({ type }) => type)];
  return [{ path, kind: "records", headers, types, relation, decimalMark: "." }];
}
