import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { scratchFile, scratchFolder } from "../../support/assay.js";
import { runProcess } from "./run.js";

const DEPENDENCIES = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies);

/** The debugger knows every script of the process, whether it was imported or required. */
const LISTER = `import { writeFileSync } from "node:fs";
  import { Session } from "node:inspector";
  process.on("exit", () => {
    const [session, urls] = [new Session(), []];
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
    session.post("Debugger.enable");
    writeFileSync(process.env.LOADED, urls.join("\\n"));
  });`;

it("loads no driver, provider or file reader that the question does not use", async () => {
  const list = scratchFile("loaded.txt", "");
  const env = {
    NODE_OPTIONS: `--import ${scratchFile("lister.mjs", LISTER)}`,
    LOADED: list,
    AGENT_MODEL_NAME: "openai:unused,anthropic:unused",
    OPENAI_API_KEY: "unused",
    OPENAI_BASE_URL: "http://127.0.0.1:1",
    ANTHROPIC_API_KEY: "unused",
    ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
  };
  const data = scratchFile("orders.csv", "region,weight_kg\nCoast,5\nDelta,7\n");
  const { out } = await runProcess(["Total weight", "--data", data, "--home", scratchFolder(), "--json"], { env });
  expect(JSON.parse(out).data[0].rows).toEqual([[12]]);

  const scripts = readFileSync(list, "utf8");
  expect(DEPENDENCIES.filter((name) => scripts.includes(`/node_modules/${name}/`))).toEqual([
    "@duckdb/node-api",
    "@langchain/core",
    "@langchain/langgraph",
    "@langchain/langgraph-checkpoint-sqlite",
    "better-sqlite3",
    "cockatiel",
    "commander",
    "csv-parse",
    "fastest-levenshtein",
    "kysely",
    "lru-cache",
    "luxon",
    "p-limit",
    "pluralize",
    "stemmer",
    "string-width",
    "wrap-ansi",
    "zod",
  ]);
  // A library that is both imported and required is loaded twice.
  expect(new Set(scripts.match(/(?<=\/kysely\/dist\/)\w+/g))).toEqual(new Set(["cjs"]));
});
