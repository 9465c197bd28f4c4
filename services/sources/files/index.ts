import { basename } from "node:path";
import { AssayError } from "../../../state/errors.js";
import type { Scan, Source, SourceContext, TableDescription } from "../../../state/source.js";
import type { Loaded } from "./loading.js";
import { type DataFile, formatOf, listFiles } from "./paths.js";
import type { UnpackedLimit } from "./unpacked.js";

export { checkPaths } from "./paths.js";

const LOADERS = {
  tables: async () => (await import("./load-files.js")).loadFiles,
  points: async () => (await import("../sensors/load-points.js")).loadPoints,
};
type Kind = keyof typeof LOADERS;

/** A file that cannot be told is left to the reader of tables, which says what is wrong with it. */
const kindOf = async (path: string): Promise<Kind> =>
  (await formatOf(path).catch(() => undefined)) === "points" ? "points" : "tables";

export interface FileSource extends Source {
  /** The tables that hold rows of one of its files. */
  tablesOf(path: string): string[];
  /** Frees the engine of its rows. */
  drop(): Promise<void>;
}

/** The tables in some files and folders: those of line-protocol `points`, or all others. Files are only ever read. */
export function fileSource(
  paths: string[],
  context: SourceContext,
  kind: Kind = "tables",
  limit?: UnpackedLimit,
): FileSource {
  const name = paths.map((path) => basename(path)).join(", ");
  let loaded: Loaded[] = [];
  let current: string | undefined;
  /** Questions under way may still read the last version's tables, so those go only when the next one begins. */
  const retired: string[] = [];
  const kinds = new Map<string, { stamp: string; kind: Kind }>();
  async function ownFiles(): Promise<DataFile[]> {
    // A path that is gone is one problem, which the reader of tables reports.
    const files = await (kind === "tables" ? listFiles(paths) : listFiles(paths).catch(() => []));
    for (const { path, stamp } of files) {
      if (kinds.get(path)?.stamp !== stamp) kinds.set(path, { stamp, kind: await kindOf(path) });
    }
    return files.filter(({ path }) => kinds.get(path)?.kind === kind);
  }
  async function dropRetired(): Promise<void> {
    for (const schema of retired.splice(0)) await context.engine.run(`DROP SCHEMA IF EXISTS ${schema} CASCADE`);
  }
  return {
    name,
    async version() {
      await dropRetired();
      return JSON.stringify((await ownFiles()).map(({ path, stamp }) => [path, stamp]));
    },
    async describe(): Promise<TableDescription[]> {
      const files = await ownFiles();
      if (files.length === 0) return [];
      const [{ loadWith }, loader] = await Promise.all([import("./loading.js"), LOADERS[kind]()]);
      if (current) retired.push(current);
      current = `files_${crypto.randomUUID().replaceAll("-", "")}`;
      loaded = await loadWith(loader, files, { name, schema: current, limit }, context);
      return loaded.map(({ description }) => description);
    },
    async scan(table): Promise<Scan> {
      const relation = loaded.find(({ description }) => description.name === table)?.relation;
      if (!relation) throw new AssayError("bad_query", `${name} has no table "${table}".`);
      return { relation };
    },
    tablesOf: (path) => loaded.flatMap(({ description, paths }) => (paths.includes(path) ? description.name : [])),
    async drop() {
      if (current) retired.push(current);
      await dropRetired();
    },
  };
}
