import { dirname, sep } from "node:path";
import { AssayError, faultOf, isDiskFull } from "../../../state/errors.js";
import type { SourceContext, TableDescription } from "../../../state/source.js";
import { Workspace } from "./part.js";
import { badFile, type DataFile } from "./paths.js";
import { TableSizes } from "./table-sizes.js";
import type { UnpackedLimit } from "./unpacked.js";

interface Loading {
  /** Where the tables go. */
  schema: string;
  context: SourceContext;
  workspace: Workspace;
  report(stage: string): void;
  /** Gives nothing if `work` fails on files that were only found in a folder. */
  attempt<T>(paths: string[], work: () => Promise<T[]>): Promise<T[]>;
}

export interface Loaded {
  description: TableDescription;
  relation: string;
  /** The files that its rows are from. */
  paths: string[];
}

/** A table without `paths` is taken to be from all the files. */
export type Loader = (files: DataFile[], loading: Loading) => Promise<(Omit<Loaded, "paths"> & Partial<Loaded>)[]>;

/** A load of fewer bytes is over before progress is worth showing. */
const LARGE_BYTES = 2 * 1024 ** 2;

/** Loads every table into `schema`. A faulty file in a folder is left out, and each table then warns of it. */
export async function loadWith(
  loader: Loader,
  files: DataFile[],
  { name, schema, limit }: { name: string; schema: string; limit?: UnpackedLimit },
  context: SourceContext,
): Promise<Loaded[]> {
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const workspace = new Workspace(context.engine, limit, new TableSizes(limit, bytes));
  const isLarge = bytes > LARGE_BYTES || files.length > 20;
  const report = (stage: string, done?: boolean) =>
    isLarge && context.progress({ type: "load", source: name, stage, done });
  const faults: AssayError[] = [];
  async function attempt<T>(paths: string[], work: () => Promise<T[]>): Promise<T[]> {
    try {
      return await work();
    } catch (error) {
      // The file is not at fault.
      if (isDiskFull(error)) throw error;
      // Whoever reads the message may not be meant to know this machine's folders.
      const folders = [...paths.map(dirname), await context.engine.scratch()];
      const reason = folders
        .reduce((text, folder) => text.replaceAll(folder + sep, ""), faultOf(error).message)
        .slice(0, 160);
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
    const tables = await loader(files, { schema, context, workspace, report, attempt });
    if (tables.length === 0 && faults[0]) throw faults[0];
    for (const { description } of tables)
      description.warnings?.push(...faults.map(({ message }) => `A file is left out: ${message}`));
    return tables.map((table) => ({ paths: files.map(({ path }) => path), ...table }));
  } finally {
    await workspace.clear();
    report("loaded", true);
  }
}
