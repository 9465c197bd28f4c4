import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fileSource } from "../../../../services/sources/files/index.js";
import { describeMeasurement } from "../../../../services/sources/sensors/describe.js";
import { readPoint, readSeries } from "../../../../services/sources/sensors/line-protocol.js";
import { setUp, times } from "../files/set-up.js";

/** 10:00 on 3 March 2025 in Berlin. */
const T = 1740992400;
const NS = `${T}000000000`;
const CLEAN = `air,room=Café temperature=20.5 ${NS}\nair,room=Café temperature=21 ${T + 60}000000000\n`;
const CLEAN_ROWS = [
  ["2025-03-03T10:00:00", "Café", 20.5],
  ["2025-03-03T10:01:00", "Café", 21],
];

function readAll(files, { named = false } = {}) {
  const { folder, paths, context, tablesOf } = setUp(files);
  return tablesOf(fileSource(named ? paths : [folder], context, "points"));
}
const readOne = async (content) => (await readAll({ "air.lp": content }, { named: true }))[0];

describe("a line", () => {
  it("reads back whatever is written", () => {
    const text = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 8 });
    const name = text([..."ab ,=\"'é中_#", "\\a"]);
    const value = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => [number + 0, String(number)]),
      fc.integer().map((number) => [number, `${number}i`]),
      fc.nat().map((number) => [number, `${number}u`]),
      fc.constantFrom("t", "T", "true", "True", "TRUE", "f", "F", "false").map((word) => [/^t/i.test(word), word]),
      text([...'ab ,="\\\né']).map((words) => [words, `"${words.replace(/["\\]/g, "\\$&")}"`]),
    );
    const pairs = (of, minLength) => fc.uniqueArray(fc.tuple(name, of), { minLength, selector: ([key]) => key });
    const escaped = (words, marks = /[ ,=]/g) => words.replace(marks, "\\$&");
    const time = fc.option(fc.bigInt({ min: -(2n ** 62n), max: 2n ** 62n }).map(String), { nil: undefined });
    fc.assert(
      fc.property(name, pairs(name, 0), pairs(value, 1), time, (measurement, tags, fields, stamp) => {
        const series = [
          escaped(measurement, /[ ,]/g),
          ...tags.map((tag) => tag.map((part) => escaped(part)).join("=")),
        ];
        const values = fields.map(([key, [, written]]) => `${escaped(key)}=${written}`);
        const point = readPoint(`${series.join()} ${values.join()} ${stamp ?? ""}`);
        expect(point.fields).toEqual(fields.map(([key, [read]]) => [key, read]));
        expect(point.time).toBe(stamp);
        expect(readSeries(point.series)).toEqual({ measurement, tags: tags.toSorted(([a], [b]) => (a < b ? -1 : 1)) });
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});

describe("a line-protocol file", () => {
  it.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["a BOM", `\ufeff${CLEAN}`],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["Windows-1252", Buffer.from(CLEAN, "latin1")],
    ["no last line break", CLEAN.trim()],
    ["comments, blank lines and stray spaces", `# air\n\n  ${CLEAN.replaceAll(" ", "  ").replace("\n", " \n\n")}`],
    ["an export's header", `# DDL\nCREATE DATABASE home WITH NAME autogen\n# DML\n# CONTEXT-DATABASE:home\n${CLEAN}`],
    ["seconds", CLEAN.replaceAll("000000000\n", "\n")],
    ["milliseconds", CLEAN.replaceAll("000000\n", "\n")],
    ["microseconds", CLEAN.replaceAll("000\n", "\n")],
    ["an integer among floats", CLEAN.replace("=21", "=21i")],
    ["its lines in reverse", CLEAN.split("\n").reverse().join("\n")],
  ])("reads the same with %s", async (_, content) => {
    expect(await readOne(content)).toMatchObject({ name: "air", rows: CLEAN_ROWS, warnings: [] });
  });

  it("is told by its content, and left out of the other files' tables", async () => {
    const { folder, context, read, tablesOf } = setUp({
      "dump.txt": CLEAN,
      "plots.csv": "Sample n=30\nplot,size\na,1\n",
    });
    expect((await read()).map(({ name }) => name)).toEqual(["plots"]);
    expect(await tablesOf(fileSource([folder], context, "points"))).toMatchObject([{ rows: CLEAN_ROWS }]);
  });

  it("merges points of one series and time across lines and files, and the last value wins", async () => {
    const [air, door] = await readAll({
      "a.lp": `air,room=hall,floor=1 temperature=1,co2=500i ${NS}\ndoor open=T,note="a \\"b\\",\nc" ${NS}\n`,
      "b.line": `air,floor=1,room=hall temperature=2 ${T}\nair,room=hall rh=40 ${NS}\n`,
    });
    expect(air.headers).toEqual(["time", "floor", "room", "co2", "rh", "temperature"]);
    expect(air.rows).toEqual([
      ["2025-03-03T10:00:00", "1", "hall", 500, null, 2],
      ["2025-03-03T10:00:00", null, "hall", null, 40, null],
    ]);
    expect(door.rows).toEqual([["2025-03-03T10:00:00", 'a "b",\nc', true]]);
  });

  it("keeps every line of a file that is read in many pieces", async () => {
    const lines = times(12_000, (index) => `air,room=Café temperature=${index} ${T + index}`);
    const { rows, warnings } = await readOne(`${lines.join("\r\n")}\r\nbroken\r\n`);
    expect(rows.map((row) => row[2])).toEqual(times(12_000, (index) => index));
    expect(warnings).toEqual([expect.stringContaining("line 12001 ")]);
  });

  it("gives a field its commonest type, and counts the other values", async () => {
    const { rows, warnings } = await readOne(`air,room=Café temperature="offline" ${T - 60}\n${CLEAN}`);
    expect(rows.map((row) => row[2])).toEqual([null, 20.5, 21]);
    expect(warnings).toEqual([
      "Values of temperature that are not numbers count as missing: 1, as on line 1 of air.lp.",
    ]);
  });

  it("keeps points with no timestamp apart, in no period", async () => {
    const { rows, warnings } = await readOne("air temperature=1\nair temperature=1\n");
    expect(rows).toEqual(times(2, () => [null, 1]));
    expect(warnings).toEqual([expect.stringContaining("no timestamp fall in no period: 2, as on line 1 of air.lp")]);
  });

  it("warns when an export mixes databases", async () => {
    const { warnings } = await readOne(`# CONTEXT-DATABASE:home\n${CLEAN}# CONTEXT-DATABASE:barn\n${CLEAN}`);
    expect(warnings).toEqual([expect.stringContaining("in home and barn are read as one table")]);
  });

  it.each([
    [`air,room=Main Hall temperature=1 ${NS}`, 'has "Hall" where it needs a field'],
    [`air temperature=20,5 ${NS}`, 'has "5" where it needs a field'],
    [`air temperature=NaN ${NS}`, 'gives "temperature" the value "NaN"'],
    [`air,room temperature=1 ${NS}`, 'has "room" where it needs a tag'],
    [`air,room=a,room=b temperature=1 ${NS}`, 'has the tag "room" twice'],
    [`air note="open ${NS}`, 'does not close the quotes of "note"'],
    ["air temperature=1 2025-03-03", 'ends in "2025-03-03"'],
    ["air temperature=1 20250303100000", "has a Unix time that is out of range"],
  ])("names the line and the fault of %s", async (line, fault) => {
    const { rows, warnings } = await readOne(`# air\n${line}\n${CLEAN}`);
    expect(rows).toEqual(CLEAN_ROWS);
    expect(warnings).toEqual([expect.stringContaining(`air.lp is not line protocol and left out: line 2 ${fault}`)]);
    await expect(readOne(line)).rejects.toThrow(`air.lp is not line protocol: line 1 ${fault}`);
  });

  it.each([`air,room=Café temperature=2`, `air,room=Café temperature=22 ${NS.slice(0, -1)}`])(
    "leaves out a last line that is cut short: %s",
    async (line) => {
      const { rows, warnings } = await readOne(CLEAN + line);
      expect(rows).toEqual(CLEAN_ROWS);
      expect(warnings).toEqual([expect.stringContaining("line 3 is cut short")]);
    },
  );
});

describe("a measurement's description", () => {
  it.each([
    ["air", "temperature", "°C", true, false],
    ["air", "temp_f", "°F", undefined, false],
    ["air", "relativeHumidity", "%", true, false],
    ["air", "CO2", "ppm", true, false],
    ["air", "co2_ppb", "ppb", undefined, false],
    ["air", "color_temperature", undefined, undefined, false],
    ["air", "pressure", undefined, undefined, false],
    ["mains", "power_kw", "kW", undefined, false],
    ["mains", "energy_total_kwh", "kWh", undefined, false],
    ["garden", "rain_mm", "mm", undefined, true],
    ["temperature", "value", "°C", true, false],
    ["°F", "value", "°F", undefined, false],
  ])("gives %s's field %s the unit %s", (name, field, unit, unitAssumed, additive) => {
    const { columns } = describeMeasurement({ name, source: "", tags: [], fields: [{ name: field, type: "number" }] });
    expect([columns[1].unit, columns[1].unitAssumed, columns[1].additive]).toEqual([unit, unitAssumed, additive]);
  });
});
