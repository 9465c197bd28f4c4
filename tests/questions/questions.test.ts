import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openAssay } from "../support/assay.js";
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
  fleet: [1, 3, 4, 11, 19, 24, 27, 28, 29, 30],
  hotel: [3, 7, 11, 18, 21, 27, 28, 29],
  school: [13, 18, 28, 29],
  institute: [23],
}).flatMap(([suite, numbers]) => numbers.map((number) => `${suite}-${number}`));

const suites = readdirSync(HERE, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name: set }) => readdirSync(join(HERE, set, "suites")).map((file) => [set, file]));

test.each(suites)("answers %s/%s rightly or asks back", async (set, file) => {
  const { data, now, timeZone, cases } = JSON.parse(readFileSync(join(HERE, set, "suites", file), "utf8"));
  const paths = data.map((path) => join(HERE, set, "data", path));
  const assay = await openAssay({ data: paths, timeZone, now: () => new Date(now) });
  expect(cases.length).toBeGreaterThan(0);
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
