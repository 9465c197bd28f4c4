import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openAssay } from "../support/assay.js";
import { ELSEVIER_KEY, startLiteratureServer } from "../support/literature-server.js";
import { startTavilyServer } from "../support/tavily-server.js";
import { startTravelServer } from "../support/travel-server.js";
import { startWeatherServer } from "../support/weather-server.js";
import { judge } from "./judge.js";

// Each subfolder is a set: tables in data/, and model-written questions with their answers by SQL in suites/.
const HERE = fileURLToPath(new URL(".", import.meta.url));

/** The questions that have an answer, but that the grammar does not read. */
const ASKED_BACK = Object.entries({
  bikehire: [27, 30],
  greenhouse: [29],
  library: [27, 29, 30],
  energy: [27, 28],
  webshop: [27, 29],
  fleet: [19, 27, 28, 30],
  hotel: [27, 28, 29],
  school: [28, 29],
  institute: [23],
  runs: [12],
  papers: [3],
  travel: [2],
  chat: [1, 4],
}).flatMap(([suite, numbers]) => numbers.map((number) => `${suite}-${number}`));

const suites = readdirSync(HERE, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name: set }) => readdirSync(join(HERE, set, "suites")).map((file) => [set, file]));

/** Outside services on loopback, and the records that are imported and not read as tables. */
async function openWithEverything(folder, options) {
  const starts = [startWeatherServer, startLiteratureServer, startTravelServer, startTavilyServer];
  const services = await Promise.all(starts.map(async (start) => (await start()).settings));
  const assay = await openAssay(Object.assign({ elsevierKey: ELSEVIER_KEY }, options, ...services));
  await assay.importWaste(join(folder, "waste"));
  await assay.importPeople(join(folder, "people.csv"));
  await assay.ingest(join(HERE, "../../examples/chat"));
  return assay;
}

test.each(suites)("answers %s/%s rightly or asks back", async (set, file) => {
  const { data, now, timeZone, cases } = JSON.parse(readFileSync(join(HERE, set, "suites", file), "utf8"));
  const paths = data.map((path) => join(HERE, set, "data", path));
  const options = { data: paths, timeZone, now: () => new Date(now) };
  const assay = await (file === "everything.json"
    ? openWithEverything(join(HERE, set, "data"), options)
    : openAssay(options));
  const plain = cases.filter(({ kind }) => kind === "plain");
  expect(plain.filter(({ id }) => !ASKED_BACK.includes(id)).length / plain.length).toBeGreaterThanOrEqual(0.95);
  for (const { id, ask, expect: expected } of cases) {
    const answers = [];
    for (const question of ask) answers.push(await assay.ask(question, { thread: id }));
    const answer = answers.at(-1);
    expect
      .soft(judge(answer, expected), `${id}: ${ask.join(" / ")}\n${answer.message}`)
      .toBe(ASKED_BACK.includes(id) ? "asked back" : "right");
  }
});

test.each([
  [{ count: 3 }, [[4]]],
  [{ rows: [["a", 1]], match: "all" }, [["a", 1.02]]],
  [{ rows: [["a"]], match: "all" }, [["a"], ["b"]]],
  [{ rows: [["a"], ["b"]], match: "ordered" }, [["b"], ["a"]]],
  [{ mentions: [12.5] }, [[12.5]]],
  [{ refuse: true }, [[1]]],
])("the judge finds %j unmet by %j", (expected, rows) => {
  const data = [{ id: "t", rows, row_count: rows.length }];
  expect(judge({ status: "answered", message: "It is 13.", result: "t", data }, expected)).toBe("wrong");
});
