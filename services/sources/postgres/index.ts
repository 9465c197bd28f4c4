import type { Source, SourceContext } from "../../../state/source.js";
import { nameOf, readAddress } from "./address.js";
import type { Database } from "./database.js";

/** The tables and views of the PostgreSQL database at `entry`. Its driver loads on first use. */
export function postgresSource(entry: string, { settings }: SourceContext): Source {
  const address = readAddress(entry);
  let opening: Promise<Database> | undefined;
  const open = () => {
    opening ??= import("./database.js").then(({ Database }) => new Database(address, settings));
    return opening;
  };
  return {
    name: nameOf(address),
    live: true,
    version: async () => (await open()).version(),
    describe: async () => (await open()).describe(),
    scan: async (table, signal) => ({ rows: (await open()).scan(table, signal) }),
    run: async (query, options) => (await open()).run(query, options),
    values: async (table, column, phrases) => (await open()).values(table, column, phrases),
    isUnique: async (table, columns) => (await open()).isUnique(table, columns),
    matches: async (table, link) => (await open()).matches(table, link),
    close: async () => (await opening)?.close(),
  };
}
