import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadSettings } from "../../../services/settings.js";
import { MODEL_NAMES, scratchFile, scratchFolder, scriptedServer } from "../../support/assay.js";
import { TEST_KEY } from "../../support/model-server.js";
import { bellFile, on, run, runProcess } from "./run.js";

afterEach(() => void vi.unstubAllEnvs());

describe("help", () => {
  it.each([[[]], [["--help"]]])("lists the commands for %j", async (args) => {
    const { code, out } = await run(args);
    expect(code).toBe(0);
    expect(out.match(/^ {2}\w+(?= \[options\])/gm).map((name) => name.trim())).toContain("doctor");
  });

  it("loads no library but the argument parser", async () => {
    const hook = `export function resolve(name, context, next) {
      if (/^(zod|luxon|@langchain|@duckdb|better-sqlite3)/.test(name)) throw new Error("Loaded " + name);
      return next(name, context);
    }`;
    const register = `import { register } from "node:module"; register(${JSON.stringify(`file://${scratchFile("hook.mjs", hook)}`)});`;
    const env = { NODE_OPTIONS: `--import ${scratchFile("register.mjs", register)}` };
    expect(await runProcess(["ask", "--help"], { env })).toMatchObject({ code: 0, err: "" });
    expect((await runProcess(["graph"], { env })).err).toContain("Loaded ");
  });
});

describe("assay demo", () => {
  it("answers all but its last question from the sample, whatever data is set", async () => {
    vi.stubEnv("AGENT_DATA", "nowhere.csv");
    vi.stubEnv("AGENT_WASTE_API_URL", "http://127.0.0.1:1");
    vi.stubEnv("AGENT_INFLUX_URL", "http://127.0.0.1:1");
    vi.stubEnv("AGENT_NEO4J_URL", "bolt://127.0.0.1:1");
    vi.stubEnv("AGENT_PLACE", "Porto");
    const { code, out } = await run(["demo"]);
    const answers = out.split(/^> /m).slice(1);
    expect(code).toBe(0);
    expect(answers.map((answer) => /^Checked /m.test(answer))).toEqual([...Array(9).fill(true), false]);
    expect(answers[0]).toMatch(/^There are \d+ shipments[\s\S]*sample/m);
    expect(answers[1]).toContain("high or critical");
    expect(answers[3]).toMatch(/rose[^\n]*Grauwolf Haulage/);
    expect(answers[4]).toMatch(/Heat gains in Optics Lab averaged[\s\S]*ceiling[\s\S]*sample/);
    const formula = /^Formula([\s\S]*?)^Figures/m.exec(answers[4])[1].replace(/\s+/g, " ");
    expect(formula.match(/energy = integral/g)).toHaveLength(1);
    expect(formula).toMatch(/and 9 more, which --json shows $/);
    expect(answers[5]).toMatch(/H\s+is\s+85\s+W\/K/);
    expect(answers[6]).toContain("Tomas Berg");
    expect(answers[7]).toMatch(/- Decision[\s\S]*PostgreSQL[\s\S]*Superseded decision/);
    expect(out).not.toMatch(/Porto|InfluxDB/);
  });
});

describe("assay graph", () => {
  it("prints Mermaid with a node for each specialist", async () => {
    const { out } = await run(["graph", "--specialist", bellFile("unused")]);
    expect(out).toMatch(/supervisor -\.-> bell/);
    expect(out).toMatch(/retry --> supervisor/);
  });

  it("draws an SVG, and nothing else", async () => {
    const file = join(scratchFolder(), "graph.svg");
    expect((await run(["graph", "--out", file])).code).toBe(0);
    expect(readFileSync(file, "utf8")).toMatch(/<svg[\s\S]*>verifier<\/text>/);
    expect(await run(["graph", "--out", `${file}.png`])).toMatchObject({ code: 1 });
  });
});

describe("assay doctor", () => {
  it("lists the tables and the models that answer", async () => {
    await scriptedServer("openai", ["OK"]);
    const { code, out } = await run(["doctor", ...on(), "--model", MODEL_NAMES.openai]);
    expect(code).toBe(0);
    expect(out).toMatch(/ok +openai:small +Answered/);
    expect(out).toMatch(/ok +harvest +5 rows, 4 columns/);
  });

  it("reports a Neo4j that does not answer", async () => {
    vi.stubEnv("AGENT_NEO4J_URL", "bolt://127.0.0.1:1");
    const { code, out } = await run(["doctor", ...on()]);
    vi.unstubAllEnvs();
    expect(code).toBe(1);
    expect(out).toMatch(/FAIL +Neo4j/);
    expect(out).toMatch(/ok +harvest/);
  });

  it("names each fault and exits 1", async () => {
    await scriptedServer("openai", [{ status: 401, body: { error: { message: TEST_KEY } } }]);
    const { code, out } = await run([
      "doctor",
      ...on("PK\x03\x04 cut short", "harvest.xlsx"),
      "--model",
      MODEL_NAMES.openai,
      "--json",
    ]);
    expect(code).toBe(1);
    expect(JSON.parse(out)).toMatchObject({
      models: [{ ok: false, detail: expect.stringContaining("OPENAI_API_KEY") }],
      sources: [{ ok: false, detail: expect.stringContaining("harvest.xlsx") }],
    });
    expect(out).not.toContain(TEST_KEY);
  });
});

it(".env.example names only valid settings", () => {
  const example = readFileSync(new URL("../../../.env.example", import.meta.url), "utf8");
  const variables = parseEnv(example.match(/(?<=^# )AGENT_\w+=.+/gm).join("\n"));
  expect(loadSettings({}, variables)).toMatchObject({ timeZone: "Europe/Berlin", temperature: 0 });
});
