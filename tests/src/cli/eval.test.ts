import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { holdsRows } from "../../../services/eval/match.js";
import { parseSuite } from "../../../services/eval/suite.js";
import { AssayError } from "../../../state/errors.js";
import { openAssay, plan, scratchFile, scratchFolder, scriptedServer } from "../../support/assay.js";
import { bellFile, on, run } from "./run.js";

const suiteFile = (questions) => scratchFile("checks.yaml", `questions:\n${questions}`);
async function evaluate(questions, flags = on()) {
  const { code, out, err } = await run(["eval", suiteFile(questions), ...flags, "--json"]);
  return { code, err, ...JSON.parse(out) };
}
const verdictsOf = ({ questions }) => questions.map(({ verdict }) => verdict);

describe("assay eval", () => {
  it("passes the example, with its data found beside it, and makes no home", async () => {
    const home = join(scratchFolder(), "home");
    const { code, out } = await run(["eval", "examples/pickups.eval.yaml", "--home", home]);
    expect(out).toMatch(/^6 ↳ only glass +right +[\d.]+ m?s$/m);
    expect(out).toMatch(/^Right +8 of 8$/m);
    expect([code, existsSync(home)]).toEqual([0, false]);
  });

  it("tells right from asked back and wrong, and says why", async () => {
    const { code, runs } = await evaluate(`
      - { ask: Total weight, expect: 500, says: 500 kg }
      - { ask: Total weight, expect: 501 }
      - { ask: Total weight, says: 50 }
      - { ask: Total weight, status: clarify }
      - { ask: Total weight by crop, expect: { Apples: 320, Pears: 145 } }
      - { ask: Total weight in December 2024 by crop, expect: [] }
      - ask: Average ripeness
        expect: 3
        followUps: [{ ask: only pears, expect: 2 }]`);
    expect(runs[0].questions.map(({ verdict, reason }) => [verdict, reason])).toEqual([
      ["right", undefined],
      ["wrong", "Expected [501], got [500]"],
      ["wrong", expect.stringContaining('to say "50"')],
      ["wrong", expect.stringContaining("Expected the status clarify, got answered")],
      ["wrong", "Expected 2 rows, got 3 rows: [Apples, 320] [Pears, 145] [Plums, 35]"],
      ["right", undefined],
      ["asked_back", expect.stringContaining("ripeness")],
      ["asked_back", "Not asked, since the question before it got no answer."],
    ]);
    expect(runs[0].totals).toMatchObject({ questions: 8, right: 2, asked_back: 2, wrong: 4, failed: 0 });
    expect(code).toBe(2);
  });

  it("looks past the rows that an answer carries, and passes by --min and --max-wrong", async () => {
    const flags = on(`name,weight\n${Array.from({ length: 250 }, (_, at) => `n${at},${at}\n`).join("")}`);
    const questions = `
      - { ask: Total weight by name, rows: 250, expect: { n0: 0, n249: 249 } }
      - { ask: Highest weight, expect: 1 }`;
    const codeWith = async (...more) => (await evaluate(questions, [...flags, ...more])).code;
    expect(await codeWith("--min", "50", "--max-wrong", "1")).toBe(0);
    expect(await codeWith("--min", "51", "--max-wrong", "1")).toBe(2);
    const strict = await evaluate(questions, [...flags, "--min", "50"]);
    expect(strict).toMatchObject({ code: 2, err: expect.stringContaining("add --max-wrong") });
  });

  it.each([
    ["", ["--planner", "model"], /--planner model needs a model/],
    ["now: 31/12/2025", [], /checks\.yaml, now "31\/12\/2025" is not a date/],
    ["now: 2025-12-31", ["--now", "today"], /--now "today" is not a date/],
  ])("names a faulty setting as it was given: %#", async (line, flags, message) => {
    const file = suiteFile(`  - { ask: Total weight, expect: 500 }\n${line}`);
    const { code, err } = await run(["eval", file, "--home", scratchFolder(), ...flags]);
    expect([code, err]).toEqual([1, expect.stringMatching(message)]);
  });

  it("compares models, each in every role and past the cache", async () => {
    const total = (fn) => plan([["query", { table: "harvest", measures: [{ fn, column: "weight_kg" }] }]]);
    const { requests } = await scriptedServer("openai", [total("sum"), total("sum"), total("max"), total("sum")]);
    vi.stubEnv("AGENT_PLANNER_MODEL", "openai:other");
    const question = "\n  - { ask: What did the orchard yield in all told heft?, expect: 500 }";
    const { code, runs } = await evaluate(question.repeat(2), [...on(), "--models", "none,openai:a,openai:b"]);
    expect(runs.map((one) => [one.model, one.passed, one.totals.model_calls, ...verdictsOf(one)])).toEqual([
      ["none", false, 0, "asked_back", "asked_back"],
      ["openai:a", true, 2, "right", "right"],
      ["openai:b", false, 2, "wrong", "right"],
    ]);
    expect(runs[1].totals.tokens.input).toBe(2 * runs[1].questions[0].tokens.input);
    expect(runs[1].totals.tokens.input).toBeGreaterThan(0);
    expect([code, ...requests.map(({ body }) => body.model)]).toEqual([2, "a", "a", "b", "b"]);
  });

  it("does not take a model's outage for a question back", async () => {
    vi.stubEnv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1");
    vi.stubEnv("OPENAI_API_KEY", "unused-key");
    vi.stubEnv("AGENT_MAX_ATTEMPTS", "1");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { runs } = await evaluate("  - { ask: Average ripeness, status: clarify }", [...on(), "-m", "openai:a"]);
    expect(runs).toMatchObject([{ model: "openai:a", passed: false, totals: { failed: 1, failed_calls: 1 } }]);
  });

  it.each(["closed", "open"])("uses the definitions of a home that is %s, and changes nothing", async (state) => {
    const [home, rung] = [scratchFolder(), join(scratchFolder(), "rung")];
    const flags = [...on(), "--home", home, "--specialist", bellFile(rung)];
    const assay = await openAssay({ home });
    await assay.ask("Remember that 'heavy' means over 100 kg");
    if (state === "closed") await assay.close();
    const files = () =>
      readdirSync(home).map((name) => [name, /-shm$/.test(name) || readFileSync(join(home, name), "hex")]);
    const before = files();
    const { runs } = await evaluate(
      `
      - ask: Forget 'heavy'
        status: clarify
      - ask: ring the bell
        status: needs_approval
        followUps: [{ ask: "yes", status: clarify }]
      - { ask: Total weight of heavy harvests, expect: 320 }`,
      flags,
    );
    expect(verdictsOf(runs[0])).toEqual(["right", "right", "right", "right"]);
    expect(files()).toEqual(before);
    expect(existsSync(rung)).toBe(false);
  });

  it("refuses a faulty model's name before it asks anything", async () => {
    const { requests } = await scriptedServer("openai", []);
    const file = suiteFile("  - { ask: What is the heft?, expect: 1 }");
    const { code, err } = await run(["eval", file, ...on(), "--models", "openai:a,opnai:b"]);
    expect([code, requests.length, err]).toEqual([1, 0, expect.stringContaining('unknown provider "opnai"')]);
  });
});

describe("the file of an evaluation", () => {
  const asking = (count, rest = "expect: 1") => `questions:\n${`  - ask: q\n    ${rest}\n`.repeat(count)}`;

  it.each([
    ["", 'Line 1 of f needs a list under "questions:"'],
    [asking(1, "expected: 1"), 'Line 3 of f has the unknown key "expected". Use ask, expect,'],
    [asking(1, "ordered: true"), "Line 2 of f has a question with nothing to check"],
    [asking(1, "expect:"), 'Line 3 of f: "expect" needs a value'],
    [asking(1, "expect: [[a, 1,200], [b, 5]]"), "write 1200 for 1,200"],
    [asking(1, "expect: { a: 1,200 }"), "write 1200 for 1,200"],
    [asking(1, "status: fine"), 'Line 3 of f: "status" needs answered'],
    [asking(1, "says: Note: this"), "Line 3 of f is not YAML"],
    [asking(1, "followUps: [and?]"), "Line 3 of f needs a question as"],
    [asking(1001), "f has 1001 questions, and the limit is 1000"],
    [asking(1, `expect: [${Array(1001).fill(1)}]`), "lists over 1000 rows"],
  ])("is refused with its line and cause: %#", (text, message) => {
    expect(() => parseSuite(text, "f")).toThrow(message);
  });

  it("may reach its limits, be JSON, and keep a # within a question", () => {
    expect(parseSuite(asking(1000), "f").questions).toHaveLength(1000);
    expect(parseSuite(asking(1, `expect: [${Array(1000).fill(1)}]`), "f").questions[0][0].expect).toHaveLength(1000);
    const json = '{"questions": [{"ask": "q", "expect": [["007", 17.70, null]], "ordered": true}]}';
    expect(parseSuite(json, "f").questions).toEqual([
      [{ ask: "q", expect: [["007", "17.70", "null"]], ordered: true }],
    ]);
    const hashed = "questions:\n  - ask: What was said in #eng? # a comment\n    rows: 1 # another";
    expect(parseSuite(hashed, "f").questions).toEqual([[{ ask: "What was said in #eng?", rows: 1 }]]);
  });

  it("is read or refused, whatever it holds", () => {
    const piece = fc.constantFrom(
      ..."questions:|\n  - |\n    |ask: |expect: |followUps:|[|]|{|}|,|a|1|*x|&x |!!int |? |#|\t".split("|"),
    );
    const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      try {
        expect(parseSuite(`questions:\n  - ask: q\n    ${pieces.join("")}`, "f").questions).not.toEqual([]);
      } catch (error) {
        expect(error).toBeInstanceOf(AssayError);
      }
    });
    fc.assert(property, { seed: 9, numRuns: 500 });
  });
});

describe("expected values", () => {
  it.each([
    ["17.76", 17.7632, true],
    ["17.8%", 17.7632, true, "%"],
    ["17.70", 17.74, false],
    ["-5", 5, false],
    ["4.2 t", 4210, true, "kg"],
    ["4210 t", 4210, false, "kg"],
    ["$12", 12, false, "EUR"],
    ["100", 100.9, true, undefined, "1%"],
    ["100", 100.4, false, undefined, "0"],
    ["7", "007", false],
    ["0", null, false],
    ["null", null, true],
    ["yes", true, true],
    ["glass", "Glass", true],
    ["2025-03", "2025-03-01", true],
    ["2025-03-01 14:30", "2025-03-01T14:30:00", true],
    ["2025-03-01", "2025-03-01T14:30:00", false],
  ])("%s against %s is %s", (written, cell, holds, unit, within) => {
    expect(holdsRows({ columns: [{ name: "x", unit }], rows: [[cell]] }, [[written]], { within })).toBe(holds);
  });

  it("need a row each, and one column for all rows", () => {
    const rows = (text) => text.split(";").map((row) => row.split(" "));
    const table = {
      columns: [{ name: "n" }, { name: "k" }, { name: "m" }],
      rows: [
        [1.1, "a", 5],
        [1.4, "b", 6],
      ],
    };
    expect(holdsRows(table, rows("b 6;a 5"))).toBe(true);
    expect(holdsRows(table, rows("b 6;a 5"), { ordered: true })).toBe(false);
    expect(holdsRows(table, rows("a 6;b 5"))).toBe(false);
    expect(holdsRows(table, rows("a 1.1;b 6"))).toBe(false);
    expect(holdsRows(table, rows("a;a"))).toBe(false);
    expect(holdsRows(table, rows("5 5"))).toBe(false);
    expect(holdsRows(table, rows("1;1.1"))).toBe(true);
  });
});
