import { basename, extname } from "node:path";
import { snakeCase } from "../../text/words.js";
import { uniqueName } from "../catalogue/names.js";
import { readDelimited } from "./formats/delimited.js";
import { readJson } from "./formats/json.js";
import { readParquet } from "./formats/parquet.js";
import { readSqlite } from "./formats/sqlite.js";
import { readWorkbook } from "./formats/workbook.js";
import { loadTable } from "./load-table.js";
import type { Loader } from "./loading.js";
import type { Part, Workspace } from "./part.js";
import { badFile, type Format, formatOf } from "./paths.js";
import { type Group, groupParts } from "./shapes.js";

const READERS: Partial<Record<Format, (path: string, workspace: Workspace) => Promise<Part[]>>> = {
  delimited: readDelimited,
  json: readJson,
  workbook: readWorkbook,
  parquet: readParquet,
  sqlite: readSqlite,
};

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

export const loadFiles: Loader = async (files, { schema, context, workspace, report, attempt }) => {
  const parts: Part[] = [];
  for (const { path } of files) {
    report(`reading ${basename(path)}`);
    const read = async () => {
      const found = (await READERS[await formatOf(path)]?.(path, workspace)) ?? [];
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
    const load = async () => [{ ...(await loadTable(group, `${schema}.t${index}`, workspace, context)), paths }];
    tables.push(...(await attempt(paths, load)));
  }
  return tables;
};
