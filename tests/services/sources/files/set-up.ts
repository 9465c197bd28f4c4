import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { DuckEngine } from "../../../../services/query/engine.js";
import { fileSource } from "../../../../services/sources/files/index.js";
import { Settings } from "../../../../state/settings.js";

/** A folder named `exports` that lasts as long as the test, with an engine that may read it. */
export function setUp(files = {}, given = {}) {
  const root = mkdtempSync(join(tmpdir(), "assay-files-"));
  const folder = join(root, "exports");
  mkdirSync(folder);
  const settings = Settings.parse({ timeZone: "Europe/Berlin", ...given });
  const engine = new DuckEngine({ timeZone: settings.timeZone, readable: [folder] });
  const events = [];
  const context = { settings, engine, now: () => new Date("2025-06-01"), progress: (event) => events.push(event) };
  onTestFinished(async () => {
    await engine.close();
    rmSync(root, { recursive: true });
  });
  const write = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  };
  const paths = Object.entries(files).map(([name, content]) => write(name, content));
  async function tablesOf(source) {
    const tables = [];
    for (const table of await source.describe()) {
      const { rows } = await engine.run(`FROM ${(await source.scan(table.name)).relation}`);
      tables.push({
        ...table,
        rows,
        headers: table.columns.map(({ header }) => header),
        types: table.columns.map(({ type }) => type),
        warnings: [...table.warnings, ...table.columns.flatMap(({ warnings = [] }) => warnings)],
      });
    }
    return tables;
  }
  const read = (chosen = [folder]) => tablesOf(fileSource(chosen, context));
  return { root, folder, paths, engine, context, events, write, tablesOf, read };
}

export async function readFile(content, { name = "visits.csv", ...given } = {}) {
  const { paths, read } = setUp({ [name]: content }, given);
  return (await read(paths))[0];
}

/** Reads `cells` as one column of a file. */
export async function readColumn(cells, { header = "value", ...given } = {}) {
  const lines = cells.map((cell, index) => `r${index}\t${cell}`);
  const { columns, rows, warnings } = await readFile([`row\t${header}`, ...lines].join("\n"), given);
  return { type: columns[1].type, unit: columns[1].unit, values: rows.map((row) => row[1]), warnings };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
