import { uniqueName } from "../sources/catalogue/names.js";
import type { FileSource } from "../sources/files/index.js";
import { snakeCase } from "../text/words.js";

/** The same tables, none of which answers to a name that is `taken`. One that would gets another, and says so. */
export function besideShared(files: FileSource, taken: () => string[]): FileSource {
  let renamed = new Map<string, string>();
  const nameOf = (table: string) => renamed.get(table) ?? table;
  return {
    ...files,
    version: async () => JSON.stringify([await files.version(), taken()]),
    async describe() {
      const tables = await files.describe();
      const shared = new Set(taken().map(snakeCase));
      const used = new Set([...shared, ...tables.map(({ name }) => snakeCase(name))]);
      const clashing = tables.filter(({ name }) => shared.has(snakeCase(name)));
      renamed = new Map(clashing.map(({ name }) => [name, uniqueName(`uploaded_${snakeCase(name)}`, used)]));
      return tables.map(({ name, links, warnings = [], ...table }) => ({
        ...table,
        name: nameOf(name),
        links: links?.map((link) => ({ ...link, table: nameOf(link.table) })),
        warnings: renamed.has(name)
          ? [...warnings, `A shared table is named ${name}, so the uploaded one is named ${nameOf(name)}.`]
          : warnings,
      }));
    },
    scan: (table) => files.scan([...renamed].find(([, name]) => name === table)?.[0] ?? table),
    tablesOf: (path) => files.tablesOf(path).map(nameOf),
  };
}
