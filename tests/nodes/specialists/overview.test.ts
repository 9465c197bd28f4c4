import { expect, it } from "vitest";
import { openAssay } from "../../support/assay.js";

it("finds no insight in the list of tables", async () => {
  const answer = await (await openAssay({ data: [] })).ask("What data do you have?");
  expect(answer).toMatchObject({ tools_used: ["overview"], analysis: { insights: [], anomalies: [] } });
});
