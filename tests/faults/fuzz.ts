// Fuzzes our own parsers in a process of its own, so that its caller can cap its memory and end it.
// It names each input on stderr before reading it, and prints one line of JSON for each parser: how many inputs it read, and the most CPU time that one took.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { referencedSteps, resolveReference, substitute } from "../../nodes/steps/references.js";
import { isLineProtocol, nanoseconds, readPoint, readSeries } from "../../services/sources/sensors/line-protocol.js";
import { AssayError, checkFigures, createAssay } from "../../src/index.js";
import { Answer } from "../../state/answer.js";
import { LIMITS } from "../../state/limits.js";

const seed = Number(process.env.ASSAY_TEST_SEED ?? 1);
const scale = Number(process.env.ASSAY_TEST_FUZZ ?? 1);
/** Far above what a linear reading takes on any machine, and far below a cubic one. */
const MOST_CPU_MS = 10_000;

const ODD = [
  ..." \t\n.,;:?!-+*/%()[]{}\"'`\\$=<>#@_^|&~01aZé²€°–’\0\u200b\u0301",
  "😀",
  "\ud800",
  "__proto__",
  "constructor",
];
const spaced = (text) => text.split(/\s+/).map((word) => `${word} `);

/** A few pieces in any order, and the same with one stretch repeated up to `length`, as trips a backtracking pattern. */
function texts(pieces, openings, length) {
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 3 }, fc.constantFrom(...ODD));
  const joined = (minLength, maxLength) =>
    fc.array(piece, { minLength, maxLength, size: "max" }).map((all) => all.join(""));
  const opening = fc.constantFrom("", ...openings);
  const short = fc.tuple(opening, joined(1, 8)).map((parts) => parts.join(""));
  const long = fc
    .tuple(opening, fc.oneof(fc.constantFrom(...ODD), joined(1, 3)), joined(1, 2))
    .map(([start, unit, end]) => start + unit.repeat((length - start.length - end.length) / unit.length) + end);
  return fc.oneof(short, long);
}

async function fuzz(parser, runs, arbitrary, read) {
  if (!parser.match(process.argv[2] ?? "")) return;
  const seen = { parser, inputs: 0, mostMs: 0, slowest: "" };
  for (const text of fc.sample(arbitrary, { seed, numRuns: runs * scale })) {
    const shown = JSON.stringify(text.length > 120 ? `${text.slice(0, 90)}…${text.slice(-30)}` : text);
    console.error(parser, shown);
    const before = process.cpuUsage();
    await read(text);
    const ms = Math.round(process.cpuUsage(before).user / 1000);
    assert(ms < MOST_CPU_MS, `It took ${ms} ms of CPU time.`);
    seen.inputs++;
    if (ms > seen.mostMs) Object.assign(seen, { mostMs: ms, slowest: shown });
  }
  console.log(JSON.stringify(seen));
}

const TABLE = {
  id: "t",
  columns: [{ name: "crop" }, { name: "day" }, { name: "weight", unit: "kg" }, { name: "share", unit: "%" }],
  rows: [
    ["Apples", "2025-09-01", 320, 64],
    ["Pears", "2025-09-02", 145, { of: null }],
  ],
  row_count: 2,
};

const POINTS = [
  "air",
  ",room=",
  "hall",
  " t=",
  "21.5",
  "7i",
  "1e9",
  "true",
  '="',
  "\\ ",
  "\\\\",
  ",t=1",
  " 1700000000",
];
await fuzz(
  "line protocol",
  400,
  texts(POINTS, ["air", "air,room=a t=", 'air t="', "air t=1 "], 200_000),
  async (text) => {
    const point = readPoint(text);
    assert.equal(typeof isLineProtocol(text), "boolean");
    if ("fault" in point) return assert(point.fault.length < 600);
    assert(point.fields.every(([name, value]) => name && (typeof value !== "number" || Number.isFinite(value))));
    const series = readSeries(point.series);
    assert(series.fault ?? series.measurement);
    if (point.time) assert.match(nanoseconds(point.time) ?? "0", /^-?\d{1,19}$/);
  },
);

const REFERENCES = [
  "${step[0]",
  "${step[",
  "0",
  "9",
  "]",
  "}",
  ".data",
  ".*",
  "[0]",
  ".value",
  ".share",
  ".of",
  ".crop",
];
const REFERRING = ["${step[0].data", "${step[0].data[0].share", "${step[0].data.*.crop}"];
await fuzz("references", 400, texts(REFERENCES, REFERRING, 200_000), async (text) => {
  try {
    assert(referencedSteps({ text }).every((id) => id >= 0));
    assert.notEqual(
      substitute(text, (reference) => resolveReference(reference, new Map([[0, TABLE]]))),
      undefined,
    );
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
  }
});

const FIGURES = [
  ...spaced(`Apples Pears weight share 320 145 64% 1,234.5 -7 kg tonnes million twenty hundred one half twice of and to
    than more fell by over about total between respectively in September 2025 2025-09-01 12:30 1st 1/2 CO2 The most`),
  ...["1", "1,", "1.", "1-", "000", ". ", "| ", "- ", "https://", "10.5555/"],
];
await fuzz("figures", 60, texts(FIGURES, ["Apples weigh ", "Apples lead with 320 kg"], 8000), async (text) => {
  for (const figure of checkFigures(text, [TABLE], { question: text.slice(0, 200) }).figures) {
    assert.equal(text.slice(figure.start, figure.end), figure.text);
    assert.equal(Boolean(figure.source), figure.supported);
  }
});

const QUESTIONS = spaced(`total average weight shipments carrier facility rejected Berlin temperature room by of in and
  or not the to from than then with top 3 2025 1e308 0 -1 kg % last past week days yesterday March 08:00 between above
  plus times sqrt twenty 2d6 S12 F1 why compare Sarah's team means is Goa`);
const OPENINGS = [
  ...["Total weight ", "How many shipments ", "Why did ", "What is ", "Convert ", "Roll ", "Reject shipment "],
  ...["Weather in ", "Find papers on ", "Plan a trip to ", "What to see in ", "Who reports to ", "Search the web for "],
  ...["Remember that ", "Forget ", "What did we decide about ", "Estimate the heat gain ", "How much warmer was "],
];
const home = mkdtempSync(join(tmpdir(), "assay-fuzz-"));
const assay = await createAssay({ home, offline: true, timeZone: "UTC", now: () => new Date("2025-11-03T12:00:00Z") });
try {
  await assay.ask("Total weight");
  await fuzz("questions", 70, texts(QUESTIONS, OPENINGS, LIMITS.questionCharacters), async (text) => {
    const { metadata, message, figures } = Answer.parse(await assay.ask(text));
    assert(metadata.error_code !== "internal" && figures.every(({ supported }) => supported), message);
  });
} finally {
  await assay.close();
  rmSync(home, { recursive: true });
}
