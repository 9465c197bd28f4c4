import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readRequest } from "../../../../nodes/specialists/memories/request.js";
import { MODEL_NAMES, plan, scratchFolder, scriptedServer } from "../../../support/assay.js";
import { HEAVY, open } from "./open.js";

const HANNOVER = "Total weight in Hannover";

test("questions are recalled by topic and by when they were asked, for their user alone and with no figure", async () => {
  const { ask, rows, recalled, clock } = await open();
  clock.now = "2025-10-28T09:30:00Z";
  await ask(HANNOVER, { thread: "t" });
  await ask("and the average?", { thread: "t" });
  await ask("How many loads in Hannover?", { user: "bo" });
  // Half past midnight on Sunday, in Berlin.
  clock.now = "2025-11-01T23:30:00Z";
  await ask("Total weight in Munich");
  clock.now = "2025-11-03T12:00:00Z";
  await ask("How many loads in Hannover?");

  const answer = await ask("What did I ask about Hannover last week?");
  expect(answer.data[0].rows).toEqual([
    ["2025-10-28T10:30", "and the average?", "answered", expect.stringMatching(/^Average weight.*Hannover/), "exact"],
    ["2025-10-28T10:30", HANNOVER, "answered", null, "exact"],
  ]);
  expect(answer.message).toContain(`On 28 October 2025 at 10:30 you asked "${HANNOVER}".`);
  expect(JSON.stringify([answer.message, answer.data])).not.toMatch(/17,?000|8,?500/);
  expect(await recalled("What did I ask yesterday?")).toEqual(["Total weight in Munich"]);
  expect(await recalled("What did I ask today?")).toEqual(["How many loads in Hannover?"]);
  expect(await rows("Have I asked about Hamburg before?")).toEqual([]);
  expect(await recalled("What have I asked?", { user: "bo" })).toEqual(["How many loads in Hannover?"]);
});

test("a turn is one episode however often it runs, close writes it, and a recall says when there are more", async () => {
  const home = scratchFolder();
  const first = await open({ home });
  for (const _ of [1, 2]) await first.ask(HANNOVER, { assay_run_id: "same" });
  await first.ask("Total weight of flurb", { thread: "t" });
  await first.ask("Pears", { thread: "t" });
  await first.close();
  const { ask, recalled } = await open({ home, memoryItems: 1 });
  expect(await recalled("What was my last question?")).toEqual(["Total weight of Pears"]);
  expect((await ask("What did I ask about weight?")).message).toContain("There are more.");
  expect((await ask("What do you remember?")).message).toContain("I remember 3 of your questions.");
});

test("forgetting empties both stores, and waits for a yes when it is broad", async () => {
  const { ask, recalled, runtime } = await open();
  const [space, index] = [runtime.relationships.space("memory:ada"), runtime.search.space("memory:ada")];
  const hits = async (text) => (await index.search({ text, limit: 5 })).hits.length;
  const topics = async () => (await space.find({ kind: "Topic" })).map(({ name }) => name).sort();
  for (const question of [HANNOVER, "Total weight in Munich", HEAVY]) await ask(question);
  await ask(HANNOVER, { user: "bo" });
  expect([await topics(), await hits("Hannover")]).toEqual([["Hannover", "Munich", "loads"], 1]);

  expect((await ask("Forget what I asked about Hannover")).message).toContain("I forgot 1 question");
  expect([await topics(), await hits("Hannover")]).toEqual([["Munich", "loads"], 0]);
  const thread = "t";
  expect((await ask("Forget everything", { thread })).status).toBe("clarify");
  expect((await ask("no", { thread })).message).toContain("I forgot nothing.");
  await ask("yes", { thread });
  expect(await hits("Munich")).toBe(1);
  await ask("Forget everything", { thread });
  expect((await ask("yes", { thread })).message).toBe("I forgot 1 question and 1 definition.");
  expect([await topics(), await hits("Munich"), await space.count("Thread")]).toEqual([[], 0, 0]);
  expect(await recalled("What did I ask about Hannover?", { user: "bo" })).toEqual([HANNOVER]);
});

test("with an embedder a question is recalled by meaning, but is never forgotten by it", async () => {
  const vector = (text) => (/plums|stone fruit/i.test(text) ? [1, 0, 0] : [0, 1, 0]);
  const embedder = { embedQuery: async (text) => vector(text), embedDocuments: async (texts) => texts.map(vector) };
  const { ask, recalled } = await open({ embedder, minSimilarity: 0.8 });
  for (const question of ["Total weight of Plums", HANNOVER]) await ask(question);
  expect((await ask("Have I asked about stone fruit?")).message).toContain('"Total weight of Plums" (a near match)');
  await ask("Forget what I asked about stone fruit");
  expect(await recalled("What did I ask about stone fruit?")).toEqual(["Total weight of Plums"]);
});

test("a model planner can recall", async () => {
  await scriptedServer("openai", [plan([["recall_questions", { about: "Hannover", from: "2025-11-03" }]])]);
  const { ask, recalled } = await open({ modelName: MODEL_NAMES.openai });
  await ask(HANNOVER);
  expect(await recalled("Jog my memory: was I wondering about Hannover today?")).toEqual([HANNOVER]);
});

const FAULTS = { fails: () => Promise.reject(new Error("disk on fire")), hangs: () => new Promise(() => {}) };

/** The people are in the relationship store too, and their space is left working. */
function broken(store, fault) {
  const space = store.space.bind(store);
  const faulty = new Proxy({}, { get: () => FAULTS[fault] });
  vi.spyOn(store, "space").mockImplementation((name) => (name.startsWith("memory:") ? faulty : space(name)));
}

test.each(Object.keys(FAULTS))(
  "if the search index %s, answers come, and recall goes by exact words",
  async (fault) => {
    const { ask, runtime } = await open({ timeoutMs: 2000 });
    broken(runtime.search, fault);
    expect(await ask(HANNOVER)).toMatchObject({ status: "answered", warnings: [] });
    const { message } = await ask("What did I ask about Hannover?");
    expect(message).toContain(HANNOVER);
    expect(message).toContain("The search index failed");
  },
);

test.each(Object.keys(FAULTS))(
  "if the relationship store %s, answers come with a warning",
  async (fault) => {
    const { ask, runtime } = await open({ timeoutMs: 2000 });
    broken(runtime.relationships, fault);
    for (const _ of [1, 2]) {
      const { status, data, warnings } = await ask(HANNOVER);
      expect([status, data[0].rows]).toEqual(["answered", [[17000]]]);
      expect(warnings).toEqual(["Your own definitions could not be read, so none was used."]);
    }
    expect((await ask(HEAVY)).status).toBe("failed");
  },
  30_000,
);

test("with memory off, nothing is kept", async () => {
  const home = scratchFolder();
  const { ask, close } = await open({ home, memory: false });
  await ask(HANNOVER);
  for (const question of [HEAVY, "What did I ask?"]) expect((await ask(question)).message).toContain("turned off");
  await close();
  expect(["relationships.sqlite", "search.sqlite"].filter((name) => existsSync(join(home, name)))).toEqual([]);
});

test.each([
  "Average memory by server",
  "Show questions by topic",
  "Which questions did Ann ask?",
  "Group means by city",
  "Total weight by means of transport",
  "Count calls as a share of tickets",
  "Delete shipment S4",
  "Clear history entries older than May",
  "Forget it",
  "Forget my last question",
])("%s is left to others", (question) => expect(readRequest(question)).toBeUndefined());

test("a question that was asked back is recalled as such, unless it was about memory", async () => {
  const { ask, rows } = await open();
  for (const question of ["How many flimsy loads in Hannover?", "Forget everything"])
    expect((await ask(question)).status).toBe("clarify");
  expect((await ask("What did I ask about Hannover?")).message).toContain('in Hannover?" (asked back).');
  expect((await rows("What did I ask today?")).map((row) => row.slice(1, 3))).toEqual([
    ["How many flimsy loads in Hannover?", "asked back"],
  ]);
});
