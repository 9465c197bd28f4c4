import { basename } from "node:path";
import { AssayError } from "../../../state/errors.js";
import type { Scan, Source, SourceContext, TableDescription } from "../../../state/source.js";
import { listFiles } from "./paths.js";

export { checkPaths } from "./paths.js";

/** The tables in some files and folders. The files are only ever read. */
export function fileSource(paths: string[], context: SourceContext): Source {
  const name = paths.map((path) => basename(path)).join(", ");
  let relations = new Map<string, string>();
  let current: string | undefined;
  /** Questions under way may still read the last version's tables, so those go only when the next one begins. */
  const retired: string[] = [];
  return {
    name,
    async version() {
      for (const schema of retired.splice(0)) await context.engine.run(`DROP SCHEMA IF EXISTS ${schema} CASCADE`);
      return JSON.stringify((await listFiles(paths)).map(({ path, stamp }) => [path, stamp]));
    },
    async describe(): Promise<TableDescription[]> {
      if (paths.length === 0) return [];
      const { loadFiles } = await import("./load-files.js");
      if (current) retired.push(current);
      current = `files_${crypto.randomUUID().replaceAll("-", "")}`;
      const tables = await loadFiles(await listFiles(paths), { name, schema: current }, context);
      relations = new Map(tables.map(({ description, relation }) => [description.name, relation]));
      return tables.map(({ description }) => description);
    },
    async scan(table): Promise<Scan> {
      const relation = relations.get(table);
      if (!relation) throw new AssayError("bad_query", `${name} has no table "${table}".`);
      return { relation };
    },
  };
}
