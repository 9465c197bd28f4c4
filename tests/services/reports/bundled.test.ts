import { describe, expect, it } from "vitest";
import { runReport } from "../../../services/reports/run.js";
import { bundledReports, loadReport } from "../../../services/reports/saved.js";
import { sampleRecords } from "../../../services/waste/sample/index.js";
import { openAssay, resultOf } from "../../support/assay.js";
import { expectedRows } from "./expected.js";

const rounded = (row) => row.map((cell) => (typeof cell === "number" ? Number(cell.toFixed(4)) : cell));

describe("the bundled reports", () => {
  it("answer every question rightly from the sample, across a new year", async () => {
    const today = "2029-01-01";
    const assay = await openAssay({ data: [], now: () => new Date(`${today}T09:00:00Z`) });
    const asker = { ask: (question, thread) => assay.ask(question, { thread }), refuse: () => expect.unreachable() };
    const expected = expectedRows(sampleRecords(today), today);
    expect(bundledReports()).toEqual(Object.keys(expected).sort());

    for (const [name, tables] of Object.entries(expected)) {
      const entries = await runReport((await loadReport(name)).outline, asker);
      const asked = entries.filter(({ type }) => type === "question");
      expect(asked).toHaveLength(tables.length);
      for (const [index, { text, answer }] of asked.entries()) {
        expect(answer.status, text).toBe("answered");
        const rows = resultOf(answer).rows.map(rounded);
        expect(rows, text).toHaveLength(tables[index].length);
        for (const row of tables[index].map(rounded)) {
          expect(
            rows.find(([key]) => key === row[0]),
            text,
          ).toEqual(expect.arrayContaining(row));
        }
      }
    }
  }, 120_000);
});
