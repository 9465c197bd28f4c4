import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { suggestQuestions } from "../../../../services/sources/catalogue/suggest.js";
import { createAssay } from "../../../../src/index.js";
import { openRuntime } from "../../../../src/open-runtime.js";
import { openAssay, scratchFolder } from "../../../support/assay.js";
import { catalogueOf, cells, cycle, ids, memorySource } from "../set-up.js";

const days = cells(12, (row) => `2025-${String(row + 1).padStart(2, "0")}-05`);
const hotel = {
  guests: { id: ids(4), name: ["Al Xu", "Bo Yi", "Cy Wu", "Di Li"], city: cycle(4, ["Oslo", "Bern"]) },
  stays: {
    id: ids(12),
    guest_id: cycle(12, ids(4)),
    date: days,
    wing: cycle(12, ["A1", "B1", "C1", "D1"]),
    fee: ids(12),
  },
  extras: { id: ids(12), stay_id: ids(12), kind: cycle(12, ["spa", "meal"]), fee: ids(12) },
};

it.each([
  ["linked tables that share a measure's name", hotel],
  ["a table with no name of its own", { Sheet1: { when: days, max_depth_m: ids(12), temp_c: ids(12) } }],
  [
    "rows of kinds that must not be mixed",
    { costs: { date: days, scenario: cycle(12, ["budget", "actual"]), amount: ids(12) } },
  ],
  ["a table with a column of its own name", { ports: { port: ["Oslo", "Riga", "Cork"], berths: [2, 5, 9] } }],
])("suggests only what the rules planner answers from that table, for %s", async (_, tables) => {
  const { catalogue } = await catalogueOf(tables);
  const home = mkdtempSync(join(tmpdir(), "assay-suggest-"));
  const own = { name: "own", description: "Tables", tools: [], sources: [memorySource(tables)] };
  const assay = await createAssay({ home, offline: true, specialists: [own] });
  onTestFinished(async () => {
    await assay.close();
    rmSync(home, { recursive: true });
  });
  for (const { name } of catalogue.tables) {
    const questions = suggestQuestions(catalogue, name);
    expect(questions.length).toBeGreaterThan(1);
    for (const question of questions) {
      const { status, metadata } = await assay.ask(question);
      expect(status, question).toBe("answered");
      expect(JSON.stringify(metadata.steps[0].params), question).toContain(name);
    }
  }
});

it("begins with the table that the others describe", async () => {
  expect(suggestQuestions((await catalogueOf(hotel)).catalogue)[0]).toBe("Total fee of stays by wing");
});

it("offers named measures, a trend and another subject on the sample, and every table's questions are answered", async () => {
  const runtime = await openRuntime({ home: scratchFolder(), offline: true });
  onTestFinished(() => runtime.close());
  const catalogue = await runtime.dataOf("local").catalogue();
  expect(suggestQuestions(catalogue).slice(0, 5)).toEqual([
    "Which waste type has the highest contamination rate?",
    "Compliance rate per month",
    "Which facility has the highest total weight of shipments?",
    "Which inspector has the lowest acceptance rate?",
    "Average co2 by room",
  ]);
  const assay = await openAssay({ data: [] });
  for (const { name, columns } of catalogue.tables) {
    for (const question of suggestQuestions(catalogue, name).slice(0, 4)) {
      for (const { label } of columns.filter(({ list }) => list)) expect(question).not.toContain(label);
      expect.soft((await assay.ask(question)).status, question).toBe("answered");
    }
  }
});

it("suggests nothing without tables", async () => {
  expect(suggestQuestions((await catalogueOf({})).catalogue)).toEqual([]);
});
