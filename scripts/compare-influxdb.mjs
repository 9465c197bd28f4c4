// Asks each question of a suite twice: of its line-protocol files, and of a real InfluxDB that holds the same points.
// Usage: npx tsx scripts/compare-influxdb.mjs SUITE.json DATA_FOLDER
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import "../tests/support/isolate.ts";
import { createAssay } from "../src/index.ts";
import { rounded, startInfluxd } from "../tests/support/influxdb.ts";

const [suitePath, dataFolder] = process.argv.slice(2);
if (!dataFolder) throw new Error("Give a suite's file, and the folder that its data paths start from.");
const { data, cases, now, timeZone } = JSON.parse(readFileSync(suitePath, "utf8"));
const files = data.map((name) => join(dataFolder, name));
const isPoints = (path) => path.endsWith(".lp");

/** All that must agree. A table's source and statement differ. */
const outcomeOf = ({ status, data, warnings }) => ({
  status,
  warnings,
  tables: data.map(({ columns, rows, row_count }) => ({ columns, rows: rounded(rows), row_count })),
});

const server = await startInfluxd();
const folder = mkdtempSync(join(tmpdir(), "assay-compare-"));
const opened = [];
try {
  const lines = files.filter(isPoints).flatMap((path) => readFileSync(path, "utf8").split("\n"));
  const settings = await server.load("compared", lines);
  for (const options of [{ data: files }, { data: files.filter((path) => !isPoints(path)), ...settings }]) {
    const home = join(folder, `home-${opened.length}`);
    opened.push(await createAssay({ home, timeZone, now: () => new Date(now), offline: true, ...options }));
  }
  let [asked, served, different] = [0, 0, 0];
  for (const { id, ask } of cases) {
    for (const question of ask) {
      const [fromFile, fromServer] = await Promise.all(opened.map((assay) => assay.ask(question, { thread: id })));
      const outcomes = [fromFile, fromServer].map(outcomeOf);
      asked++;
      if (fromServer.data.some(({ source }) => source?.includes("InfluxDB"))) served++;
      if (isDeepStrictEqual(...outcomes)) continue;
      different++;
      console.log(
        `${id}: ${question}\n  file:   ${JSON.stringify(outcomes[0])}\n  server: ${JSON.stringify(outcomes[1])}`,
      );
    }
  }
  console.log(
    `${asked - different} of ${asked} answers agree in status, tables and warnings. InfluxDB served ${served}.`,
  );
  if (different > 0 || served === 0) process.exitCode = 1;
} finally {
  await Promise.all(opened.map((assay) => assay.close()));
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
