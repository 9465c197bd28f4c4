import { truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, it, onTestFinished } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { align } from "../../nodes/specialists/calculator/series/align.js";
import { seriesTool } from "../../nodes/specialists/calculator/series/series.js";
import { webSearch } from "../../nodes/specialists/research/web-search.js";
import { SEVERAL } from "../../nodes/specialists/waste/tools/writes.js";
import { openArchive } from "../../services/chat/read/archive.js";
import { readExport } from "../../services/chat/read/index.js";
import { checkSize } from "../../services/chat/read/text.js";
import { memoryOf } from "../../services/memory/index.js";
import { EXPORTS } from "../../services/output/export.js";
import { readQuestionFile } from "../../services/question-file.js";
import { parseOutline } from "../../services/reports/outline.js";
import { openWorkbook } from "../../services/sources/files/formats/workbook-archive.js";
import { checkPaths, fileSource } from "../../services/sources/files/index.js";
import { checkWidth, TableSizes } from "../../services/sources/files/table-sizes.js";
import { WASTE_TOOLS } from "../../services/waste/tools/index.js";
import { openRuntime } from "../../src/open-runtime.js";
import { readFile, setUp, times } from "../services/sources/files/set-up.js";
import { openAssay, openWithModel, plan, scratchFile, scratchFolder, specialist, table } from "../support/assay.js";
import { openLab } from "../support/heat.js";
import { openServer } from "../support/server.js";
import { startTravelServer } from "../support/travel-server.js";
import { YARD } from "../support/yard.js";

const MB = 1024 ** 2;
const outcomeOf = async (attempt, size) => {
  try {
    return String((await attempt(size)) ?? "accepted");
  } catch (error) {
    return error.message;
  }
};

/** Each attempt gives nothing if it is accepted, and otherwise gives or throws its refusal. */
async function expectLimits(limits) {
  for (const [most, refusal, attempt] of limits) {
    const outcomes = [await outcomeOf(attempt, most), await outcomeOf(attempt, most + 1)];
    expect.soft(outcomes, String(attempt)).toEqual(["accepted", expect.stringMatching(refusal)]);
  }
}

const askingOf = (assay) => async (question) => {
  const { status, message } = await assay.ask(question);
  return status === "answered" || status === "partial" ? undefined : message;
};

describe("a stated limit is reached, and one more is refused by name", () => {
  it("in a question", async () => {
    const ask = askingOf(await openAssay());
    await expectLimits([
      [8000, /limit is 8,000/, (n) => ask(`Total${" ".repeat(n - 11)}weight`)],
      [60, /60/, (n) => ask(`Total weight${" please".repeat(n - 2)}`)],
      [100, /100/, (n) => ask(times(n, () => "(1 + 2)").join(" + "))],
      [2000, /2,?000/, (n) => ask(`1 + 0.${"0".repeat(n - 6)}`)],
      [18, /./, (n) => ask(`${"(".repeat(n)}1 + 2${")".repeat(n)}`)],
      [170, /170|too large/, (n) => ask(`${n}!`)],
      [307, /1e308/, (n) => ask(`1e${n} * 1`)],
      [307, /1e-307/, (n) => ask(`1e-${n} * 1`)],
      [100, /100/, (n) => ask(`Roll ${n}d6`)],
      [1000, /1,?000/, (n) => ask(`Roll 1d${n}`)],
      [1000, /1,?000/, (n) => ask(`Roll 1d6+${n}`)],
      [100, /100/, (n) => ask(`Roll 1d6 ${n} times`)],
      [60, /60/, (n) => ask(`Remember that '${"z".repeat(n)}' means over 100 kg`)],
    ]);
  });

  it("in what a specialist is asked", async () => {
    const lines = times(5, (room) => `air,room=Lab\\ ${"ABCDE"[room]} temperature=21 1738836000`);
    const { settings } = await startTravelServer();
    const ask = askingOf((await openLab({ ...settings, data: [scratchFile("air.lp", lines.join("\n"))] })).assay);
    const daysBack = (days) => new Date(Date.UTC(2025, 1, 7 - days)).toISOString().slice(0, 10);
    const heat = (rooms, days) =>
      ask(`Estimate the heat gains in ${rooms} from ${daysBack(days)} to 2025-02-06 with the weather in Porto`);
    await expectLimits([
      [4, /4 rooms/, (n) => heat(times(n, (room) => `Lab ${"ABCDE"[room]}`).join(" and "), 1)],
      [732, /732 days/, (n) => heat("Lab A", n)],
      [14, /14 days/, (n) => ask(`Plan a ${n} day trip to Lisbon`)],
      [40, /40 papers/, (n) => ask(`Find ${n} papers on moss growth`)],
    ]);
  });

  it("in a tool's input", async () => {
    const refusal = ({ input }, params) => input.safeParse(params).error?.message;
    const named = (tools, name) => tools.find((tool) => tool.name === name);
    const measures = (count) => times(count, (n) => ({ name: `m${n}`, expression: "indoor" }));
    const ids = (count) => ({ kind: "shipments", ids: times(count, (n) => `S${n}`) });
    await expectLimits([
      [12, /12 series/, (n) => refusal(align, { series: Object.fromEntries(times(n, (at) => [`s${at}`, ""])) })],
      [20, /<=20/, (n) => refusal(seriesTool, { rows: "", measures: measures(n) })],
      [400, /<=400/, (n) => refusal(webSearch, { query: "q".repeat(n) })],
      [10, /<=10/, (n) => refusal(webSearch, { query: "q", limit: n })],
      [500, /<=500/, (n) => refusal(named(WASTE_TOOLS, "shipments_list"), { limit: n })],
      [500, /<=500/, (n) => refusal(named(SEVERAL, "records_delete"), ids(n))],
    ]);
  });

  it("in a user's definitions", async () => {
    const runtime = await openRuntime({ home: scratchFolder() });
    onTestFinished(runtime.close);
    const memory = memoryOf(runtime);
    const term = { phrases: ["word"], table: "harvest", column: "crop" };
    const define = async (n) => void (await memory.define("ada", { phrase: `word${n}`, meaning: "crop", term, at: n }));
    for (let n = 1; n < 200; n++) await define(n);
    await expectLimits([[200, /200 definitions/, define]]);
  });

  it("in a plan", async () => {
    const steps = (count) => plan(times(count, (n) => ["tick", { n }]));
    const tick = specialist("tick", () => table(["said"], ["tick"]));
    const { assay, requests } = await openWithModel([steps(31), steps(30)], {
      specialists: [tick],
      writer: "template",
    });
    const { metadata } = await assay.ask("tick thirty times");
    expect(requests[1].messages.at(-1).content).toContain("31 steps, and the limit is 30");
    expect(metadata.steps.filter(({ success }) => success)).toHaveLength(30);
    expect(tick.spy).toHaveBeenCalledTimes(30);
  });

  it("in a request", async () => {
    const { send } = await openServer({ maxUploadMb: 1 / 1024 });
    const refusal = async (...request) => {
      const response = await send(...request);
      return response.ok ? undefined : (await response.json()).error.message;
    };
    const graphql = async (query) => (await (await send("POST /graphql", { query })).json()).errors?.[0].message;
    const ownId = async (id) => {
      const { headers } = await send("GET /health", undefined, { headers: { "x-request-id": id } });
      return headers.get("x-request-id") === id ? undefined : "replaced";
    };
    const question = "1 + 1";
    const json = { headers: { "content-type": "application/json" } };
    const { result } = await (await send("POST /ask", { question })).json();
    await expectLimits([
      [MB, /1 MB/, (n) => refusal("POST /ask", JSON.stringify({ question }).padEnd(n), json)],
      [200, /200/, (n) => refusal("POST /ask", { question, thread: "t".repeat(n) })],
      [10, /10/, (n) => refusal("POST /ask", { question, context: { maxRetries: n } })],
      [10_000, /10,?000/, (n) => refusal(`GET /assay/results/${result}?limit=${n}`)],
      [200, /200/, (n) => refusal("POST /api/facilities", { ...YARD.facilities[0], id: "i".repeat(n) })],
      [100, /100/, (n) => refusal(`GET /assay/search?q=a&limit=${n}`)],
      [1_000_000, /1,?000,?000/, (n) => refusal(`GET /api/shipments?limit=${n}`)],
      [1024, /MB/, (n) => refusal("PUT /assay/uploads/a.csv", "a,b\n1,2".padEnd(n, "\n"))],
      [200, /200/, (n) => refusal(`PUT /assay/uploads/${".csv".padStart(n, "n")}`, "c,d\n1,2")],
      [100, /replaced/, (n) => ownId("r".repeat(n))],
      [10, /10 aliases/, (n) => graphql(`{ ${times(n, (at) => `a${at}: __typename`).join(" ")} }`)],
      [1000, /1000 tokens/, (n) => graphql(`{${"...{".repeat(330)}${"__typename ".repeat(n - 992)}${"}".repeat(331)}`)],
      [100, /100/, (n) => graphql(`{ getRequestHistory(limit: ${n}) { query } }`)],
    ]);
  });

  it("in a file", async () => {
    const sparse = (size) => {
      const path = scratchFile("large.csv", "a,b\n".repeat(2000));
      truncateSync(path, size);
      return path;
    };
    const { write, context } = setUp();
    const point = (size) => `m note="${"x".repeat(size - 20)}" 1700000000\n`;
    const unpacking = (size) => {
      const book = Buffer.from(zipSync({ "xl/media/picture.png": new Uint8Array(2 * MB) }, { level: 0 }));
      book.writeUInt32LE(size, book.lastIndexOf("PK\x01\x02") + 24);
      return write("book.xlsx", book);
    };
    await expectLimits([
      [2048 * MB, /limit of 2 GB/, (n) => checkPaths([sparse(n)])],
      [1024 * MB, /limit of 1 GB/, async (n) => void (await openWorkbook(unpacking(n)))],
      [4 * MB, /4 MB/, async (n) => void (await fileSource([write("a.lp", point(n))], context, "points").describe())],
      [2000, /2,000 columns/, (n) => checkWidth("wide.csv", n)],
      [MB, /over 1 MB/, async (n) => void (await readQuestionFile(scratchFile("q.md", "- q".padEnd(n))))],
      [200, /at most 200/, (n) => void parseOutline("- q\n".repeat(n), "q.md")],
    ]);
  });

  it("in a chat export", async () => {
    const read = async (more, attach) => {
      const message = { id: 1, channel: "c", author: "Ann", timestamp: "2025-03-04T10:00:00Z", text: "Hi", ...more };
      const path = scratchFile("chat.jsonl", JSON.stringify(message));
      attach?.(dirname(path));
      for await (const { skipped, messages } of readExport(dirname(path), { timeZone: "UTC" }))
        return skipped[0]?.reason ?? messages[0].attachments?.[0].text.match(/\[The rest was not read/)?.[0];
    };
    const attached = (name, content) =>
      read({ attachments: [{ name, path: name }] }, (folder) => writeFileSync(join(folder, name), content));
    const pdf = (pages, bytes = 0) => {
      const text = "BT /F1 12 Tf 20 100 Td (Moss) Tj ET";
      const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 3 0 R/Resources<</Font<</F1 4 0 R>>>>>>";
      const objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        `<</Type/Pages/Kids[${times(pages, (at) => `${at + 5} 0 R`).join(" ")}]/Count ${pages}>>`,
        `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ...times(pages, () => page),
      ];
      const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
      return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`.padEnd(bytes);
    };
    // The sizes that an archive declares are checked before any of it is read.
    const archive = async ({ bytes = 100 * MB, unpacked = 1 }) => {
      const zip = Buffer.from(zipSync({ "a.json": new Uint8Array(9) }));
      zip.writeUInt32LE(unpacked, zip.lastIndexOf("PK\x01\x02") + 24);
      await (await openArchive(scratchFile("chat.zip", zip), bytes)).close();
    };
    await expectLimits([
      [100_000, /100,000 characters/, (n) => read({ text: "x".repeat(n) })],
      [50_000, /rest was not read/, (n) => attached("a.txt", "x".repeat(n))],
      [200, /rest was not read/, (n) => attached("a.pdf", pdf(n))],
      [25 * MB, /25 MB/, (n) => attached("a.pdf", pdf(1, n))],
      [256 * MB, /256 MB/, (bytes) => checkSize({ name: "a.json", bytes })],
      [2048 * MB, /2 GB/, (bytes) => archive({ bytes })],
      [1024 * MB, /1 GB/, (unpacked) => archive({ unpacked })],
    ]);
  });

  it("in a workbook that is written", async () => {
    const write = async (names, rows) => void (await EXPORTS.xlsx({ ...table(names).table, rows }));
    await expectLimits([
      [32_767, /Write it as .csv/, (n) => write(["note"], [["x".repeat(n)]])],
      [16_384, /Write it as .csv/, (n) => write(times(n, String), [])],
      [1_048_575, /Write it as .csv/, (n) => write(["note"], Array(n).fill([]))],
    ]);
  });

  it("in a user's uploads", async () => {
    const { send } = await openServer();
    const upload = async (n) => (await (await send(`PUT /assay/uploads/f${n}.csv`, "a\n1")).json()).error?.message;
    for (let n = 1; n < 20; n++) await upload(n);
    const admit = (tables, columns, rows) => {
      const sizes = new TableSizes({ bytes: 8000, fault: "is too large" }, 500);
      for (const [index, width] of times(tables, columns).entries()) sizes.admit("a.json", index, width, rows);
    };
    await expectLimits([
      [20, /20 uploads/, upload],
      [500, /500 tables/, (n) => admit(n, () => 1)],
      [1000, /10,000 columns/, (n) => admit(10, (index) => (index ? 1000 : n))],
      [1500, /too large/, (n) => admit(1, () => 1, n)],
    ]);
  });
});

describe("a file's header", () => {
  const notes = (count) => times(count, () => ["Exported for the yard"]);
  const rows = [["crop", "weight"], ...times(300, (index) => ["Pears", index])];
  const SAVED = {
    "crops.csv": (grid) => grid.map((row) => row.join(";")).join("\n"),
    "crops.xlsx": (grid) => writeXlsxFile(grid).toBuffer(),
  };

  it.each(Object.keys(SAVED))("is found in row 100 of %s, and named in row 101", async (name) => {
    const found = await readFile(await SAVED[name]([...notes(99), ...rows]), { name });
    expect([found.headers, found.rows.length]).toEqual([["crop", "weight"], 300]);
    const missed = await readFile(await SAVED[name]([...notes(100), ...rows]), { name });
    expect(missed.warnings).toContainEqual(expect.stringContaining("If row 101 is the header"));
  });
});

describe("a file that would take far more memory than it has bytes is refused before it is loaded", () => {
  const names = (count) => times(count, (index) => `k${index}`);
  const SHAPES = {
    "a.csv": (columns, rows) => `${names(columns)}\n${`${times(columns, () => 1)}\n`.repeat(100)}${"1\r".repeat(rows)}`,
    "a.json": (columns, rows) => JSON.stringify(times(rows, (index) => ({ [`k${index % columns}`]: 1 }))),
    "grid.json": (columns, rows) => JSON.stringify([names(columns), ...times(rows, () => [1])]),
    "frame.json": (columns, rows) =>
      JSON.stringify(
        Object.fromEntries(names(columns).map((name, at) => [name, { ...times(at ? 1 : rows, () => 1) }])),
      ),
    "a.lp": (columns, rows) => times(rows, (index) => `m k${index % columns}=1 ${1700000000 + index}\n`).join(""),
  };

  it.each(Object.keys(SHAPES))("%s", async (name) => {
    const { write, context } = setUp();
    const read = (content, limit) =>
      fileSource([write(name, content)], context, name.endsWith(".lp") ? "points" : "tables", limit).describe();
    const limit = { bytes: MB, fault: "is too large" };
    await expect(read(SHAPES[name](200, 5000), limit)).rejects.toThrow(
      `${name} has so many empty cells that it is too`,
    );
    await expect(read(SHAPES[name](2001, 2001))).rejects.toThrow(`${name} is over the limit of 2,000 columns`);
    expect(await read(SHAPES[name](3, 5000), limit)).toHaveLength(1);
  });
});

it("text under a workbook's name is read only if it holds a table", async () => {
  expect((await readFile("crop\tweight\nPears\t5\n", { name: "a.xls" })).rows).toEqual([["Pears", 5]]);
  for (const text of ["This is not a workbook", "Access denied.\nSign in first.\n"])
    await expect(readFile(text, { name: "a.xlsx" })).rejects.toThrow("a.xlsx is text with no table");
});
