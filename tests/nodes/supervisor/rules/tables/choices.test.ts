import { expect, test } from "vitest";
import { openAssay, scratchFile } from "../../../../support/assay.js";

const TABLES = {
  bakes: `bake_id,date,oven,channel,energy_kwh,core_temperature,est_batch_cost,total_fees,wait_min,bake_time_min
1,2025-01-05,Left,Email,4,80,10,1,5,30
2,2025-02-05,Left,Phone,5,85,12,2,6,40
3,2025-03-05,Right,Email,6,90,14,3,7,50
`,
  vans: "van_id,van_name,depot,mileage\n1,Ash,North,10\n2,Elm,North,20\n3,Oak,South,30\n",
};

async function suggestionsFor(question: string) {
  const data = Object.entries(TABLES).map(([name, text]) => scratchFile(`${name}.csv`, text));
  const { status, suggestions } = await (await openAssay({ data })).ask(question);
  expect(status).toBe("clarify");
  return suggestions;
}

test.each([
  ["average ambient temp", /energy temp|temperature temp/],
  ["average ambient temperature", /energy temp|temperature temp/],
  ["total widgets", /total total/],
  ["minutes lost in January", /minutes last/],
  ["What's the email for Ash?", /channel email/i],
])("offers nothing garbled for %s", async (question, garbled) => {
  expect((await suggestionsFor(question)).join("\n")).not.toMatch(garbled);
});

test.each([
  ["bakes by ovne", "bakes by oven"],
  ["Longest bake", "bake with the highest wait"],
])("for %s offers %s", async (question, offered) => {
  expect(await suggestionsFor(question)).toContain(offered);
});

test("other questions are about the table and the columns that were asked about", async () => {
  expect((await suggestionsFor("Which vans wobble?")).join("\n")).toMatch(/^(.*(mileage|vans).*\n?)+$/);
  expect((await suggestionsFor("Does the energy wobble?"))[0]).toMatch(/^Total energy by/);
});
