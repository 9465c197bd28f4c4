import type { Source, SourceContext } from "../../../state/source.js";
import { onFirstUse } from "../../on-first-use.js";

/** The measurements of the InfluxDB database that the settings name. Its client loads on first use. */
export function influxSource(context: SourceContext): Source {
  const open = onFirstUse(async () => new (await import("./database.js")).Database(context)).get;
  return {
    name: "InfluxDB",
    live: true,
    version: async () => (await open()).version(),
    describe: async () => (await open()).describe(),
    scan: async (table) => (await open()).scan(table),
    values: async (table, column) => (await open()).values(table, column),
    run: async (query, options) => (await open()).run(query, options),
    seriesFacts: async (request) => (await open()).seriesFacts(request),
  };
}
