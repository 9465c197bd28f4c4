import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { queryTool } from "../../nodes/specialists/db/query.js";
import { sqlTool } from "../../nodes/specialists/db/sql.js";
import { openRuntime } from "../../src/open-runtime.js";
import { pointsAround, queriesAround, ZONES } from "../services/sources/influx/generated.js";
import { HARVEST, openAssay, resultOf, scratchFile, scratchFolder } from "../support/assay.js";
import { countRows, rounded, startInfluxd } from "../support/influxdb.js";

const QUERIES = Number(process.env.PROPERTY_QUERIES ?? 50);
const SEED = Number(process.env.PROPERTY_SEED ?? 11);
const MINUTE = 60_000;
const now = () => new Date("2024-02-01T12:00:00Z");

let server;
let databases = 0;
beforeAll(async () => {
  server = await startInfluxd();
});
afterAll(() => server?.stop());

async function toolsOn(options) {
  const runtime = await openRuntime({ home: scratchFolder(), timeZone: "Europe/Madrid", now, ...options });
  onTestFinished(() => runtime.close());
  const context = { ...runtime, signal: new AbortController().signal };
  return {
    data: runtime.data,
    query: (query) => queryTool.run({ table: "store", ...query }, context),
    sql: (sql) => sqlTool.run({ sql }, context),
  };
}

const load = (lines) => server.load(`test${++databases}`, lines);

async function bothOn(lines, options = {}) {
  const file = await toolsOn({ data: [scratchFile("points.lp", lines.join("\n"))], ...options });
  return { file, influx: await toolsOn({ ...(await load(lines)), ...options }) };
}

/** `line` gives a point without its time, or nothing for a silence. */
const every = (minutes, start, count, line) =>
  Array.from({ length: count }, (_, step) => [line(step), Date.parse(start) + step * minutes * MINUTE]).flatMap(
    ([text, time]) => (text ? `${text} ${time}000000` : []),
  );

const mean = { measures: [{ fn: "mean", column: "temperature" }] };
const daily = { groupBy: [{ column: "time", part: "day" }] };
const during = (from, to) => ({ column: "time", period: { from, to } });

describe("the same points in a file and in the server", () => {
  it.each(Object.entries(ZONES))("give the same tables in %s", { timeout: 600_000 }, async (timeZone, days) => {
    const { file, influx } = await bothOn(pointsAround(days), { timeZone });
    // The search for gaps has a test of its own.
    for (const { data } of [file, influx]) data.seriesFacts = async () => [];
    let filled = 0;
    const means = ["day", "hour"].map((part) => ({ ...mean, groupBy: [{ column: "time", part }] }));
    const generated = fc.sample(queriesAround(days), { seed: SEED + timeZone.length, numRuns: QUERIES });
    for (const query of [...means, ...generated]) {
      const [expected, found] = await Promise.all([file.query(query), influx.query(query)]);
      const about = `${JSON.stringify(query)}\n${found.query}`;
      expect(found.table.columns, about).toEqual(expected.table.columns);
      expect(rounded(found.table.rows), about).toEqual(rounded(expected.table.rows));
      expect(found.complete, about).toBe(true);
      if (expected.table.rows.some((row) => row.at(-1))) filled++;
    }
    expect(filled).toBeGreaterThan(QUERIES / 2);
  });

  it("give the same warning on fields that are recorded at different moments", async () => {
    const { file, influx } = await bothOn([
      ...every(10, "2024-01-10T00:00:00Z", 30, () => "store temperature=20"),
      ...every(10, "2024-01-10T00:00:03Z", 30, () => "store co2=700"),
    ]);
    const query = { ...mean, filters: [{ column: "co2", op: ">", value: 600 }] };
    for (const tools of [file, influx])
      expect((await tools.query(query)).warnings).toEqual([expect.stringContaining("no reading has both")]);
  });

  it("give the same warnings on a gap and on spikes at the very middle of the period", async () => {
    const point = (room, value) => value && `store,room=${room} temperature=${value}`;
    const series = (room, valueAt) => every(10, "2024-01-10T00:00:00Z", 201, (step) => point(room, valueAt(step)));
    const { file, influx } = await bothOn([
      ...series("Attic", (step) => (step > 95 && step < 105 ? undefined : 20)),
      ...series("Cellar", (step) => (step === 99 ? 71 : 20)),
      ...series("Porch", (step) => (step === 100 ? 83 : 20)),
    ]);
    const [expected, found] = await Promise.all([file.query(mean), influx.query(mean)]);
    expect(found.warnings).toEqual(expected.warnings);
    for (const finding of [/gap/, /\b71\b/, /\b83\b/]) expect(found.warnings.join()).toMatch(finding);
  });

  it("give the same warnings on gaps, spikes and coverage", async () => {
    const level = (step) => 12 + (step % 7) / 10;
    const north = (step) =>
      (step < 300 || step > 340) &&
      `store,bay=North temperature=${[3, 500, 1005].includes(step) ? 44 : level(step)},strain=${step === 620 ? 90 : level(step)}`;
    const south = (step) => step !== 50 && `store,bay=South temperature=${step === 90 ? -30 : level(step)}`;
    const lines = [...every(10, "2023-10-25T00:00Z", 1008, north), ...every(60, "2023-10-26T00:00Z", 120, south)];
    const { file, influx } = await bothOn(lines);
    const periods = [
      [],
      [during("2023-10-25", "2023-11-02")],
      [during("2023-10-27T05:00", "2023-10-27T07:00")],
      [during("2023-10-27T06:00", "2023-10-28T13:30")],
      [during("2023-10-28", "2023-10-30"), { column: "bay", op: "=", value: "south" }],
      [during("2023-10-26", "2023-10-31"), { column: "time", hours: { from: "08:00", to: "18:00" } }],
    ];
    const said = [];
    for (const query of periods.flatMap((filters) => [
      { ...mean, filters },
      { ...daily, measures: [{ fn: "max", column: "strain" }], filters },
    ])) {
      const [expected, found] = await Promise.all([file.query(query), influx.query(query)]);
      expect(found.warnings, JSON.stringify(query)).toEqual(expected.warnings);
      said.push(...found.warnings);
    }
    for (const finding of [/gap/, /\b44\b/, /[-−]30\b/, /\b90\b/]) expect(said.join("\n")).toMatch(finding);
  });
});

it("finds many spikes, and counts points that lie within one millisecond", async () => {
  const line = (step) => `store temperature=${step % 20 === 10 ? 60 : 15}`;
  const close = [100, 200_000, 900_000].map(
    (nanos) => `store load_kg=${nanos} ${1_672_531_200_000_000_000n + BigInt(nanos)}`,
  );
  const { file, influx } = await bothOn([...close, ...every(5, "2023-01-02", 1200, line)]);
  const earliest = { select: ["time", "load_kg"], orderBy: [{ column: "time", direction: "asc" }], limit: 2 };
  for (const query of [mean, { measures: [{ fn: "count" }], ...daily }, earliest]) {
    const [expected, found] = await Promise.all([file.query(query), influx.query(query)]);
    expect([found.table, found.warnings]).toEqual([expected.table, expected.warnings]);
  }
  expect((await influx.query(mean)).warnings.join()).toMatch(/spikes/);
});

describe("a query", () => {
  const quarterHours = (start, days) =>
    every(15, start, 96 * days, (step) => `store,bay=North temperature=${step % 50}`);

  it.each([
    ["2023-03-23", "2023-03-29", [96, 96, 96, 92, 96, 96, 96]],
    ["2023-10-26", "2023-11-01", [96, 96, 96, 100, 96, 96, 96]],
  ])("gives seven buckets for the seven local days from %s", async (from, to, counts) => {
    const { query } = await toolsOn(await load([...quarterHours("2023-03-20", 12), ...quarterHours("2023-10-23", 12)]));
    const found = await query({ ...daily, measures: [{ fn: "count" }], filters: [during(from, to)] });
    expect(found.table.rows.map(([, count]) => count)).toEqual(counts);
    expect([found.table.rows[0][0], found.table.rows[6][0]]).toEqual([from, to]);
    expect(found.query).toMatch(
      /^SELECT count\("temperature"\) FROM "store" WHERE time >= .* GROUP BY time\(1d, 2\dh\)/,
    );
  });

  it.each([
    ["a daily mean", { ...mean, ...daily }, 40],
    ["the highest reading", { orderBy: [{ column: "temperature", direction: "desc" }], limit: 1 }, 70],
    ["the latest reading", { orderBy: [{ column: "time", direction: "desc" }], limit: 1 }, 10],
    ["the last time", { measures: [{ fn: "max", column: "time" }] }, 2],
    [
      "one day's median",
      { measures: [{ fn: "median", column: "temperature" }], filters: [during("2023-01-09", "2023-01-09")] },
      96,
    ],
  ])("moves few of 2,880 rows for %s", async (_, asked, most) => {
    const settings = await load(quarterHours("2023-01-01", 30));
    const counter = await countRows(server.url);
    onTestFinished(counter.stop);
    const { query, data } = await toolsOn({ ...settings, influxUrl: counter.url });
    data.seriesFacts = async () => [];
    const { query: shown, table } = await query(asked);
    const moved = shown.split(";\n").reduce((sum, statement) => sum + counter.rows.get(statement), 0);
    expect(table.rows.length).toBeGreaterThan(0);
    expect(moved).toBeLessThanOrEqual(most);
  });

  it("is flagged when it meets the cap on rows, and an aggregate is not", async () => {
    const { query, sql } = await toolsOn({ ...(await load(quarterHours("2023-01-01", 2))), maxRows: 100 });
    expect((await query({ measures: [{ fn: "median", column: "temperature" }] })).complete).toBe(false);
    expect((await sql("SELECT count(*) FROM store")).complete).toBe(false);
    expect(await query({ measures: [{ fn: "count" }] })).toMatchObject({ complete: true, table: { rows: [[192]] } });
  });

  it("is flagged when the server cuts it short", async () => {
    const strict = await startInfluxd({ maxRowLimit: 20 });
    onTestFinished(strict.stop);
    const { query } = await toolsOn(await strict.load("cut", quarterHours("2023-01-01", 2)));
    expect((await query({ ...mean, groupBy: [{ column: "time", part: "hour" }] })).complete).toBe(false);
    expect((await query({ ...mean, ...daily })).complete).toBe(true);
  });

  it("sees a new point at once, also in a scan, and a new tag value and field soon", async () => {
    const settings = await load(quarterHours("2023-01-01", 1));
    const { query, sql, data } = await toolsOn(settings);
    const counts = async () => [
      (await query({ measures: [{ fn: "count" }] })).table.rows,
      (await sql("SELECT count(*) FROM store")).table.rows,
    ];
    expect(await counts()).toEqual([[[96]], [[96]]]);
    await server.load(
      settings.influxDatabase,
      every(1, "2023-01-01T00:07Z", 1, () => 'store,bay=Loft note="Damp"'),
    );
    await vi.waitUntil(async () => (await data.catalogue()).tables[0].columns.length === 4, { timeout: 70_000 });
    expect(await data.findValues(["loft"])).toMatchObject([{ column: "bay", value: "Loft" }]);
    expect(await data.nearestValues("dampp", { table: "store", column: "note" })).toMatchObject([{ value: "Damp" }]);
    expect(await counts()).toEqual([[[97]], [[97]]]);
    await server.load(
      settings.influxDatabase,
      every(1, "2023-01-01T00:08Z", 1, () => "store,bay=North temperature=1"),
    );
    expect(await counts()).toEqual([[[98]], [[98]]]);
  });
});

it("keeps hostile names and values as text, even for a user who may write", async () => {
  const escaped = (text) => text.replace(/[ ,=]/g, "\\$&");
  const name = `cellar"; DROP MEASUREMENT "store`;
  const values = [`x' OR 'a' != 'b`, `x'; DROP MEASUREMENT store; --`, "a\\'b", "a/ OR /b", "$bay", "tab\there"];
  const [tag, field] = [`b"ay; --`, `we\\ight" INTO "copy`];
  const point = (step) =>
    `${escaped(name)},${escaped(tag)}=${escaped(values[step])} ${escaped(field)}=${step + 1},note="a\nb;"`;
  const settings = await load([...every(1, "2023-01-01", values.length, point), "store temperature=1 0"]);
  const { query, data } = await toolsOn({ ...settings, ...server.admin });
  const { name: table, columns } = (await data.catalogue()).tables.find((each) => each.name !== "store");
  const [bay, weight] = [tag, field].map((header) => columns.find((each) => each.header === header).name);
  const total = async (filter) => {
    const { table: found, warnings } = await query({
      table,
      measures: [{ fn: "max", column: weight }],
      filters: [filter],
    });
    expect(warnings.join()).not.toMatch(/could not/);
    return found.rows;
  };
  for (const [index, value] of values.entries()) {
    for (const op of ["=", "ends_with"]) expect(await total({ column: bay, op, value }), value).toEqual([[index + 1]]);
  }
  expect(await total({ column: "note", op: "=", value: "a\nb;" })).toEqual([[values.length]]);
  expect(await total({ column: bay, op: "contains", value: "/; DROP DATABASE x\n" })).toEqual([[null]]);
  const [listed] = await server.query("SHOW MEASUREMENTS", settings.influxDatabase);
  expect(listed.values.flat()).toEqual([name, "store"]);
});

describe("a question", () => {
  const lines = every(60, "2023-01-02", 48, (step) => `store,bay=${step % 2 ? "North" : "South"} temperature=${step}`);

  it("is answered with its InfluxQL, or asked back when the tag has no such value", async () => {
    const assay = await openAssay({ data: [], ...(await load(lines)) });
    const answer = await assay.ask("Average temperature in North");
    expect(resultOf(answer)).toMatchObject({ rows: [[24]], query: expect.stringContaining(`WHERE "bay" = 'North'`) });
    const unknown = await assay.ask("Average temperature where bay is Attic");
    expect(unknown).toMatchObject({ status: "clarify", message: expect.stringMatching(/Attic/i) });
  });

  it.each([
    [{ influxPassword: "not-the-password" }, /refused access.*AGENT_INFLUX_PASSWORD/],
    [{ influxDatabase: undefined }, /AGENT_INFLUX_DATABASE. It has .*"test\d+"/],
    [{ influxDatabase: "nowhere" }, /no database "nowhere".*AGENT_INFLUX_DATABASE/],
    [
      { influxDatabase: "nowhere", influxUsername: "keeper", influxPassword: "keeper-password" },
      /no database "nowhere".*It has/,
    ],
  ])("names the setting at fault in %o, and files still answer", async (wrong, message) => {
    const assay = await openAssay({ data: [scratchFile("harvest.csv", HARVEST)], ...(await load(lines)), ...wrong });
    expect((await assay.ask("Average temperature in bay North")).message).toMatch(message);
    expect(resultOf(await assay.ask("Total weight")).rows).toEqual([[500]]);
  });
});
