import { expect, test } from "vitest";
import { MODEL_NAMES, plan, promptOf, scratchFile, scratchFolder, scriptedServer } from "../../../support/assay.js";
import { HEAVY, open, STATED } from "./open.js";

test("a definition holds in every thread of its user and no other's, until it is replaced or forgotten", async () => {
  const { ask, rows } = await open();
  expect((await ask(HEAVY, { role: "read" })).message).toBe(
    'I will remember that "heavy" means loads where weight is above 8,000 kg.',
  );
  const answer = await ask("How many heavy loads?", { thread: "t" });
  expect(answer.data[0].rows).toEqual([[3]]);
  expect(answer.message).toContain(STATED);
  expect(answer.figures.at(-1)).toMatchObject({ text: "8,000", supported: true, source: { kind: "note" } });
  expect((await ask("and in Munich?", { thread: "t" })).message).toMatch(/There is 1 load .*By your definition/s);
  expect((await ask("Total weight by crop", { thread: "t" })).message).not.toContain("definition");
  expect(await rows("How many loads are not heavy?")).toEqual([[2]]);
  expect((await ask("How many heavy loads?", { user: "bo" })).status).toBe("clarify");
  expect(await rows("What do you remember?", { user: "bo" })).toEqual([]);

  const again = await ask("By heavy I mean more than 10 tonnes");
  expect(again.message).toContain("Until now it meant loads where weight is above 8,000 kg.");
  expect(await rows("How many heavy loads?")).toEqual([[1]]);
  expect((await ask("What does heavy mean?")).message).toBe('"heavy" means loads where weight is above 10 t.');
  expect((await ask("Forget 'heavy'")).message).toBe('I forgot what "heavy" means.');
  expect((await ask("How many heavy loads?")).status).toBe("clarify");
});

test("a phrase may stand for values, or for a column", async () => {
  const { ask, rows } = await open();
  await ask("'north sites' means Hannover or Hamburg");
  await ask("Remember that town is another word for city");
  expect(await rows("Total weight in north sites by town")).toEqual([
    ["Hannover", 17000],
    ["Hamburg", 12000],
  ]);
  expect((await ask("Total weight by town", { user: "bo" })).warnings.join()).not.toContain("definition");
});

test("it asks which column, and a short reply settles it", async () => {
  const parcels = "parcel,gross_kg,net_kg,sent_on\nA,9000,7000,2025-11-01\nB,8500,8100,2025-10-01\n";
  const { ask, rows } = await open({ data: [scratchFile("parcels.csv", parcels)] });
  const asked = await ask(HEAVY, { thread: "t" });
  expect([asked.status, asked.message]).toEqual(["clarify", expect.stringMatching(/gross over.* or .*net over/)]);
  await ask("2", { thread: "t" });
  expect(await rows("How many heavy parcels?")).toEqual([[1]]);
  expect((await ask("Remember that fresh means in the last 7 days")).message).toContain("moves with today's date");
  expect((await ask("Remember that odd means flurb")).status).toBe("clarify");
  expect(await rows("What do you remember?")).toHaveLength(1);
});

test("the data's own words outrank a definition, when it is given and later", async () => {
  const home = scratchFolder();
  const first = await open({ home });
  for (const word of ["Hamburg", "apple", "weight", "loads", "total"])
    expect((await first.ask(`Remember that '${word}' means over 5 kg`)).status, word).toBe("declined");
  await first.ask(HEAVY);
  await first.close();

  const later = "load,class,weight_kg\nL1,Heavy,10\nL2,Light,9000\nL3,Light,9500\n";
  const { ask } = await open({ home, data: [scratchFile("loads.csv", later)] });
  const answer = await ask("How many heavy loads?");
  expect(answer.data[0].rows).toEqual([[1]]);
  expect(answer.message).toContain('Your definition of "heavy" was not used, because it is also a value of class');
});

async function withModel(replies) {
  const { requests } = await scriptedServer("openai", replies);
  return { requests, ...(await open({ modelName: MODEL_NAMES.openai, planner: "model", cacheSeconds: 0 })) };
}
const define = ["remember_term", { phrase: "heavy", meaning: "over 8,000 kg" }];
const above = (value) => [
  "query",
  { table: "loads", measures: [{ fn: "count" }], filters: [{ column: "weight_kg", op: ">", value }] },
];

test("a model planner is told of the definition, whose figure is the user's and not the model's", async () => {
  const { ask, requests } = await withModel(
    [define, above(8000), above(5000), above(8000)].map((step) => plan([step])),
  );
  await ask(HEAVY);
  const answer = await ask("How many heavy loads?");
  expect(promptOf(requests[1])).toMatch(/Term "heavy" on loads: .*8000/);
  expect(promptOf(requests[1])).not.toContain("remember_term");
  expect([answer.message, answer.assumptions]).toEqual([expect.stringContaining(STATED), []]);

  const astray = await ask("How many heavy loads?");
  expect(astray.message).toContain('does not use your definition of "heavy"');
  expect(astray.message).not.toContain(STATED);
  const other = await ask("How many heavy loads?", { user: "bo" });
  expect(promptOf(requests[3])).not.toContain('Term "heavy"');
  expect(other.assumptions).toMatchObject([{ value: 8000, from: "model" }]);
});

test("a planner cannot define or forget what the user did not ask it to", async () => {
  const unasked = [
    ["remember_term", { phrase: "heavy", meaning: "over 1 kg" }],
    ["forget", { what: "term", term: "heavy" }],
    ["forget", { what: "everything" }],
  ];
  const steps = [define, ...unasked, unasked[2], ["list_memory"]];
  const { ask, rows } = await withModel(steps.map((step) => plan([step])));
  await ask(HEAVY, { thread: "t" });
  for (const _ of unasked)
    expect((await ask("Mean weight of heavy loads over 1 kg", { thread: "t" })).status).toBe("declined");
  expect((await ask("Forget everything")).message).toContain('say "Yes, forget everything"');
  expect(await rows("What do you remember?")).toEqual([["heavy", expect.stringContaining("8,000"), expect.anything()]]);
});
