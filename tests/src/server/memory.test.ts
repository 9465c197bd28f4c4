import { expect, test } from "vitest";
import { loadSettings } from "../../../services/settings.js";
import { prune } from "../../../services/stores/prune.js";
import { openStorage } from "../../../services/stores/storage.js";
import { scratchFolder } from "../../support/assay.js";
import { openServer, TEAM } from "../../support/server.js";
import { on, run } from "../cli/run.js";

test("each user lists and forgets their own memory, with a read key too, and a thread takes its episodes along", async () => {
  const home = scratchFolder();
  const { send } = await openServer({ serveKeys: TEAM, home });
  const as = (user) => async (request, body) => (await send(request, body, { as: user })).json();
  const [cy, bo] = [as("cy"), as("bo")];
  const questions = async () => (await cy("GET /assay/memory")).questions.map(({ question }) => question);
  await cy("POST /ask", { question: "Remember that heavy means over 100 kg" });
  await cy("POST /ask", { question: "Total weight by crop", thread: "one" });
  await cy("POST /ask", { question: "Total weight of Pears", thread: "two" });
  await cy("POST /ask", { question: "Total weight of Plums", thread: "three" });
  expect(await cy("GET /assay/memory?about=pears")).toMatchObject({
    definitions: [{ phrase: "heavy" }],
    questions: [{ thread: "two", status: "answered", entities: ["harvest", "Pears"] }],
  });
  expect(await bo("GET /assay/memory")).toMatchObject({ definitions: [], questions: [] });
  expect((await bo("DELETE /assay/memory?all=everything")).forgotten).toEqual({ questions: 0, definitions: 0 });
  await bo("DELETE /assay/threads/one");
  expect((await send("DELETE /assay/memory", undefined, { as: "cy" })).status).toBe(400);
  expect(await questions()).toHaveLength(3);

  await cy("DELETE /assay/threads/one");
  await cy("DELETE /assay/memory?about=pears");
  expect((await cy("DELETE /assay/memory?term=heavy")).forgotten.definitions).toBe(1);
  const storage = await openStorage(loadSettings({ home }, {}));
  expect((await prune(storage, { before: Date.now() + 1000 }).finally(storage.close)).threads).toBeGreaterThan(0);
  expect(await questions()).toEqual(["Total weight of Plums"]);
  const query = '{ getMemoryContext(query: "plums") { score request { query response { message } } } }';
  expect((await cy("POST /graphql", { query })).data.getMemoryContext).toEqual([
    { score: 1, request: { query: "Total weight of Plums", response: null } },
  ]);
});

test("assay memory lists and forgets, and wants a yes for everything", async () => {
  const flags = on();
  const memory = (...words) => run(["memory", ...words, ...flags.slice(2)]);
  for (const question of ["Remember that heavy means over 100 kg", "Total weight by crop"])
    await run([question, ...flags]);
  expect((await memory()).out).toMatch(/"heavy" means .*above 100 kg\n.*answered +Total weight by crop/);
  expect((await memory("forget", "heavy")).out).toContain("Forgot 0 questions and 1 definition.");
  expect(await memory("forget", "everything")).toMatchObject({ code: 1, err: expect.stringContaining('"yes"') });
  expect((await memory("forget", "everything", "yes")).out).toContain("Forgot 1 question");
  expect((await memory()).out).toContain("Nothing is remembered.");
});
