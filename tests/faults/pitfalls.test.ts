import { DateTime } from "luxon";
import neo4j from "neo4j-driver";
import { expect, test } from "vitest";
import { plain } from "../../services/relationships/neo4j/plain.js";
import { checkFigures } from "../../src/index.js";
import { openAssay, resultOf, scratchFile } from "../support/assay.js";

test.each([
  ["2025-04-02", 23],
  ["2025-10-29", 25],
])("the seven Madrid days to %s are seven groups of a file's hours, one with %i", async (today, odd) => {
  const end = DateTime.fromISO(today, { zone: "Europe/Madrid" }).endOf("day");
  const hours = Array.from({ length: 240 }, (_, back) => end.startOf("hour").toUTC().minus({ hours: back }).toISO());
  const data = [scratchFile("visits.csv", `time,guests\n${hours.map((time) => `${time},1`).join("\n")}`)];
  const assay = await openAssay({ data, timeZone: "Europe/Madrid", now: () => end.toJSDate() });
  const { rows } = resultOf(await assay.ask("Total guests by day in the past 7 days"));
  expect(rows.map((row) => row[1])).toEqual([24, 24, 24, odd, 24, 24, 24]);
  expect(rows.at(-1)[0]).toBe(today);
});

test("the high half of Neo4j's integer is no evidence for a zero", () => {
  const tables = [{ columns: [{ name: "reports" }], rows: [[plain(neo4j.int(4))]] }];
  const supported = (count) => checkFigures(`There are ${count} reports.`, tables).figures[0].supported;
  expect([supported(4), supported(0)]).toEqual([true, false]);
});
