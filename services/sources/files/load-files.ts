import { basename, extname } from "node:path";
import { AssayError, faultOf } from "../../../state/errors.js";
import type { SourceContext } from "../../../state/source.js";
import { snakeCase } from "../../text/words.js";
import { uniqueName } from "../catalogue/names.js";
import { readDelimited } from "./formats/delimited.js";
import { readJson } from "./formats/json.js";
import { readParquet } from "./formats/parquet.js";
import { readSqlite } from "./formats/sqlite.js";
import { readWorkbook } from "./formats/workbook.js";
import { loadTable } from "./load-table.js";
import { type Part, Workspace } from "./part.js";
import { badFile, type DataFile, type Format, formatOf } from "./paths.js";
import { type Group, groupParts } from "./shapes.js";

const READERS: Record<Format, (path: string, workspace: Workspace) => Promise<Part[]>> = {
  delimited: readDelimited,
  json: readJson,
  workbook: readWorkbook,
  parquet: readParquet,
  sqlite: readSqlite,
};

/** A load of fewer bytes is over before progress is worth showing. */
const LARGE_BYTES = 2 * 1024 ** 2;

/** Names the tables apart, and points each declared link at its own database's table. */
function nameTables(groups: Group[]): void {
  const taken = new Set<string>();
  const names = new Map<string, string>();
  for (const group of groups) {
    const { path, inner = "" } = group.parts[0];
    const plain = snakeCase(group.name) || "data";
    group.name = uniqueName(
      taken.has(plain) && inner ? snakeCase(`${basename(path, extname(path))} ${inner}`) : plain,
      taken,
    );
    names.set(`${path}\0${inner.toLowerCase()}`, group.name);
  }
  for (const part of groups.flatMap(({ parts }) => parts)) {
    part.links = part.links?.flatMap((link) => {
      const table = names.get(`${part.path}\0${link.table.toLowerCase()}`);
      return table ? [{ ...link, table }] : [];
    });
  }
}

/** Loads every table into `schema`. A faulty file in a folder is left out, and each table then warns of it. */
export async function loadFiles(
  files: DataFile[],
  { name, schema }: { name: string; schema: string },
  context: SourceContext,
) {
  const workspace = new Workspace(context.engine);
  const isLarge = files.reduce((sum, { bytes }) => sum + bytes, 0) > LARGE_BYTES || files.length > 20;
  const report = (stage: string, done?: boolean) =>
    isLarge && context.progress({ type: "load", source: name, stage, done });
  const faults: AssayError[] = [];
  async function attempt<T>(paths: string[], work: () => Promise<T[]>): Promise<T[]> {
    try {
      return await work();
    } catch (error) {
      const reason = faultOf(error).message.slice(0, 160);
      const fault =
        error instanceof AssayError
          ? error
          : badFile(paths[0] ?? name, `cannot be read (${reason}). Export it again.`, error);
      if (files.some(({ path, named }) => named && paths.includes(path))) throw fault;
      faults.push(fault);
      return [];
    }
  }
  try {
    await context.engine.run(`CREATE SCHEMA ${schema}`);
    const parts: Part[] = [];
    for (const { path } of files) {
      report(`reading ${basename(path)}`);
      const read = async () => {
        const found = await READERS[await formatOf(path)](path, workspace);
        if (found.length === 0) throw badFile(path, "holds no table. It needs named columns with rows below them.");
        return found;
      };
      parts.push(...(await attempt([path], read)));
    }
    const groups = groupParts(parts);
    nameTables(groups);
    const tables = [];
    for (const [index, group] of groups.entries()) {
      report(`loading ${group.name}`);
      const paths = group.parts.map(({ path }) => path);
      tables.push(
        ...(await attempt(paths, async () => [await loadTable(group, `${schema}.t${index}`, workspace, context)])),
      );
    }
    if (tables.length === 0 && faults[0]) throw faults[0];
    for (const { description } of tables)
      description.warnings?.push(...faults.map(({ message }) => `A file is left out: ${message}`));
    return tables;
  } finally {
    await workspace.clear();
    report("loaded", true);
  }
}
