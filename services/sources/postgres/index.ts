import type { Source, SourceContext } from "../../../state/source.js";
import { onFirstUse } from "../../on-first-use.js";
import { nameOf, readAddress } from "./address.js";

/** The tables and views of the PostgreSQL database at `entry`. Its driver loads on first use. */
export function postgresSource(entry: string, { settings }: SourceContext): Source {
  const address = readAddress(entry);
  const { get: open, ifMade } = onFirstUse(async () => new (await import("./database.js")).Database(address, settings));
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
    close: async () => (await ifMade())?.close(),
  };
}
