import type { Source, SourceContext } from "../../../state/source.js";
import type { Database } from "./database.js";

/** The measurements of the InfluxDB database that the settings name. Its client loads on first use. */
export function influxSource(context: SourceContext): Source {
  let opening: Promise<Database> | undefined;
  const open = () => {
    opening ??= import("./database.js").then(({ Database }) => new Database(context));
    return opening;
  };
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
