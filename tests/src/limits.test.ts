import { truncateSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { readQuestionFile } from "../../services/question-file.js";
import { parseOutline } from "../../services/reports/outline.js";
import { openWorkbook } from "../../services/sources/files/formats/workbook-archive.js";
import { checkPaths, fileSource } from "../../services/sources/files/index.js";
import { checkWidth, TableSizes } from "../../services/sources/files/table-sizes.js";
import { readFile, setUp, times } from "../services/sources/files/set-up.js";
import { openAssay, openWithModel, plan, scratchFile, specialist, table } from "../support/assay.js";
import { openServer } from "../support/server.js";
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

describe("a stated limit is reached, and one more is refused by name", () => {
  it("in a question", async () => {
    const assay = await openAssay();
    const ask = async (question) => {
      const { status, message } = await assay.ask(question);
      return status === "answered" ? undefined : message;
    };
    await expectLimits([
      [8000, /limit is 8,000/, (n) => ask(`Total${" ".repeat(n - 11)}weight`)],
      [60, /60/, (n) => ask(`Total weight${" please".repeat(n - 2)}`)],
      [100, /100/, (n) => ask(times(n, () => "(1 + 2)").join(" + "))],
      [2000, /2,?000/, (n) => ask(`1 + 0.${"0".repeat(n - 6)}`)],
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

  it("in a plan", async () => {
    const steps = (count) => plan(times(count, (n) => ["tick", { n }]));
    const specialists = [specialist("tick", () => table(["said"], ["tick"]))];
    const { assay } = await openWithModel([steps(30)], { specialists, writer: "template" });
    const { metadata } = await assay.ask("tick thirty times");
    expect(metadata.steps.filter(({ success }) => success)).toHaveLength(30);
  });

  it("in a request", async () => {
    const { send } = await openServer({ maxUploadMb: 1 / 1024 });
    const refusal = async (...request) => {
      const response = await send(...request);
      return response.ok ? undefined : (await response.json()).error.message;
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

  it("in a user's uploads", async () => {
    const admit = (tables, columns, rows) => {
      const sizes = new TableSizes({ bytes: 8000, fault: "is too large" }, 500);
      for (const [index, width] of times(tables, columns).entries()) sizes.admit("a.json", index, width, rows);
    };
    await expectLimits([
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
