// Asks each question of a suite twice: of its files, and of a real server that holds the same data.
// Usage: npx tsx scripts/compare-source.mjs influxdb|postgresql SUITE.json DATA_FOLDER
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import "../tests/support/isolate.ts";
import { createAssay } from "../src/index.ts";
import { rounded, startInfluxd } from "../tests/support/influxdb.ts";
import { startPostgres } from "../tests/support/postgres.ts";
import { copySqlite } from "../tests/support/postgres-copy.ts";

/** Which files each server takes over, how it loads them, and how its answers show that it ran the query itself. */
const SERVERS = {
  influxdb: {
    name: "InfluxDB",
    takes: (path) => path.endsWith(".lp"),
    start: startInfluxd,
    load: (server, paths) =>
      server.load(
        "compared",
        paths.flatMap((path) => readFileSync(path, "utf8").split("\n")),
      ),
    ran: ({ source }) => source?.includes("InfluxDB"),
  },
  postgresql: {
    name: "PostgreSQL",
    takes: (path) => path.endsWith(".sqlite"),
    start: startPostgres,
    async load(server, paths) {
      const url = await server.database();
      for (const path of paths) await copySqlite(path, url);
      return { data: [url] };
    },
    ran: ({ query }) => query?.includes("FROM public."),
  },
};

const [kind, suitePath, dataFolder] = process.argv.slice(2);
if (!dataFolder || !SERVERS[kind]) {
  throw new Error(
    `Give ${Object.keys(SERVERS).join(" or ")}, a suite's file, and the folder that its data paths start from.`,
  );
}
const { name, takes, start, load, ran } = SERVERS[kind];
const { data, cases, now, timeZone } = JSON.parse(readFileSync(suitePath, "utf8"));
const files = data.map((path) => join(dataFolder, path));

/** All that must agree. A table's source and statement differ. */
const outcomeOf = ({ status, data, warnings }) => ({
  status,
  warnings,
  tables: data.map(({ columns, rows, row_count }) => ({ columns, rows: rounded(rows), row_count })),
});

const server = await start();
const folder = mkdtempSync(join(tmpdir(), "assay-compare-"));
const opened = [];
try {
  const settings = await load(server, files.filter(takes));
  const left = [...files.filter((path) => !takes(path)), ...(settings.data ?? [])];
  for (const options of [{ data: files }, { ...settings, data: left }]) {
    const home = join(folder, `home-${opened.length}`);
    opened.push(await createAssay({ home, timeZone, now: () => new Date(now), offline: true, ...options }));
  }
  let [asked, served, different] = [0, 0, 0];
  for (const { id, ask } of cases) {
    for (const question of ask) {
      const [fromFile, fromServer] = await Promise.all(opened.map((assay) => assay.ask(question, { thread: id })));
      const outcomes = [fromFile, fromServer].map(outcomeOf);
      asked++;
      if (fromServer.data.some(ran)) served++;
      if (isDeepStrictEqual(...outcomes)) continue;
      different++;
      console.log(
        `${id}: ${question}\n  file:   ${JSON.stringify(outcomes[0])}\n  server: ${JSON.stringify(outcomes[1])}`,
      );
    }
  }
  console.log(
    `${asked - different} of ${asked} answers agree in status, tables and warnings. ${name} served ${served}.`,
  );
  if (different > 0 || served === 0) process.exitCode = 1;
} finally {
  await Promise.all(opened.map((assay) => assay.close()));
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
