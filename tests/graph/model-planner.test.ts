import { describe, expect, test } from "vitest";
import {
  MODEL_NAMES,
  openAssay,
  openWithModel,
  plan,
  promptOf,
  resultOf,
  scriptedServer,
  specialist,
  table,
} from "../support/assay.js";
import { truncated } from "../support/model-server.js";

const total = { table: "harvest", measures: [{ fn: "sum", column: "weight_kg" }] };
const TOTAL = plan([["query", total]]);
const DEAD = [{ status: 503 }, { status: 503 }, { status: 503 }];
const VAGUE = "So how bountiful was it all?";

describe("choosing a planner", () => {
  test("what the rules understand costs no model call", async () => {
    const answer = await (await openWithModel([], { planner: "auto" })).assay.ask("Total weight");
    expect(answer.metadata).toMatchObject({ planner: "rules", model_calls: 0 });
  });

  test("the rest costs one, and the rules can follow it up", async () => {
    const { assay } = await openWithModel([TOTAL], { planner: "auto" });
    const answer = await assay.ask(VAGUE, { thread: "t" });
    expect(answer.metadata).toMatchObject({ planner: "model", model_calls: 1 });
    expect(answer.message).toContain("500");
    expect(resultOf(await assay.ask("split that by field", { thread: "t" })).row_count).toBe(3);
  });

  test("a question asked again is answered from the reply cache", async () => {
    const { assay } = await openWithModel([TOTAL], { cacheSeconds: 60 });
    await assay.ask(VAGUE);
    expect(await assay.ask(VAGUE)).toMatchObject({ status: "answered", metadata: { model_calls: 0 } });
  });
});

test("a plan that could not run is not kept in the cache", async () => {
  const { assay } = await openWithModel([plan([["weigh"]]), plan([["weigh"]]), TOTAL], { cacheSeconds: 60 });
  expect((await assay.ask(VAGUE)).status).toBe("failed");
  expect((await assay.ask(VAGUE)).status).toBe("answered");
});

test("specialists that hang or fail cost only themselves, and their passwords stay hidden", async () => {
  const leak = () => Promise.reject(new Error("no route to db://app:hunter22@127.0.0.1"));
  const specialists = [
    { name: "stuck", description: "", tools: () => new Promise(() => {}) },
    { name: "leaky", description: "", tools: leak, sources: [{ name: "far", version: leak }] },
  ];
  const { assay, requests } = await openWithModel([TOTAL], { specialists, timeoutMs: 4000 });
  const answer = await assay.ask(VAGUE);
  expect(answer.status).toBe("answered");
  expect(promptOf(requests[0])).toMatch(/stuck did not answer/);
  expect(promptOf(requests[0]) + JSON.stringify(answer)).not.toContain("hunter22");
});

describe("when a model is down", () => {
  test.each([
    ["openai", "vertex"],
    ["vertex", "openai"],
  ])("a dead %s falls to %s", async (first, second) => {
    await scriptedServer(first, DEAD);
    await scriptedServer(second, [TOTAL]);
    const assay = await openAssay({ modelName: `${MODEL_NAMES[first]},${MODEL_NAMES[second]}` });
    expect(await assay.ask(VAGUE)).toMatchObject({ status: "answered", metadata: { planner: "model" } });
  });

  test("the rules and the templates still answer, and say so", async () => {
    const answer = await (await openWithModel([...DEAD, ...DEAD], { writer: "model" })).assay.ask("Total weight");
    expect(answer).toMatchObject({ status: "answered", metadata: { planner: "rules" } });
    expect(answer.message).toMatch(/500.*read without a model/s);
  });

  test("a wrong key is named in one line", async () => {
    const answer = await (await openWithModel([{ status: 401 }])).assay.ask(VAGUE);
    expect(answer).toMatchObject({ status: "failed", metadata: { error_code: "bad_key" } });
    expect(answer.message).toMatch(/^[^\n]*OPENAI_API_KEY[^\n]*$/);
  });
});

describe("an invalid plan", () => {
  test("is read through a code fence", async () => {
    const { assay } = await openWithModel([`Here it is:\n\`\`\`json\n${JSON.stringify(TOTAL)}\n\`\`\``]);
    expect((await assay.ask(VAGUE)).status).toBe("answered");
  });

  test.each([
    ["cut off", truncated('{"kind": "plan", "steps": [{"id"')],
    ["of an unknown kind", { ...TOTAL, kind: "answer" }],
    ["given prose for params", { ...TOTAL, steps: [{ id: 0, tool: "query", params: "It is 8,642 kg" }] }],
  ])("that is %s gets one repair, then the rules answer with a label", async (_, reply) => {
    const answer = await (await openWithModel([reply, reply])).assay.ask("Total weight");
    expect(answer).toMatchObject({ status: "answered", metadata: { planner: "rules" } });
    expect(answer.message).toContain("read without a model");
    expect(JSON.stringify(answer)).not.toContain("It is 8");
  });

  test.each([
    ["must be a JSON object", { ...TOTAL, steps: [{ id: 0, tool: "query", params: "the harvest" }] }],
    ['no tool "weigh"', plan([["weigh"]])],
    ["do not fit query", plan([["query", { table: "harvest", limit: "few" }]])],
    ["weight_kg", plan([["query", { ...total, measures: [{ fn: "sum", column: "weigth" }] }]])],
    [
      "cycle",
      plan([
        ["query", total, { depends_on: [1] }],
        ["query", total, { depends_on: [0] }],
      ]),
    ],
    ["depends on step 7", plan([["calculate", { expression: "${step[7].value}" }]])],
    ["malformed reference", plan([["calculate", { expression: "${step[0].rows}" }]])],
    ["limit is 30", plan(Array(31).fill(["query", total]))],
  ])("is repaired from a prompt that names the fault: %s", async (fault, reply) => {
    const { assay, requests } = await openWithModel([reply, TOTAL]);
    expect((await assay.ask(VAGUE)).status).toBe("answered");
    expect(requests[1].messages.at(-1).content).toContain(fault);
  });
});

test("an ambiguous question, no rows, a source that is down and a faulty query are four outcomes", async () => {
  const faulty = plan([["sql", { sql: "SELEC weight FROM harvest" }]]);
  const { assay } = await openWithModel([faulty, faulty]);
  const keyless = await openAssay();
  const source = { name: "scales", version: async () => "1", describe: () => Promise.reject(new Error("no route")) };
  const cutOff = await openAssay({ specialists: [{ name: "scales", description: "", tools: [], sources: [source] }] });
  const answers = [
    await keyless.ask("Total overdue weight"),
    await keyless.ask("List harvests with weight above 9000"),
    await cutOff.ask("Average tare"),
    await assay.ask(VAGUE),
  ];
  expect(answers.map(({ status, metadata }) => [status, metadata.error_code])).toEqual([
    ["clarify", undefined],
    ["answered", undefined],
    ["failed", "unavailable"],
    ["failed", "bad_query"],
  ]);
  expect(answers[0].message).toContain("overdue");
  expect(resultOf(answers[1]).row_count).toBe(0);
});

test("a model's plan or refusal says which source was down", async () => {
  const source = { name: "scales", version: async () => "1", describe: () => Promise.reject(new Error("no route")) };
  const tare = plan([["query", { table: "tares" }]]);
  const replies = [TOTAL, { kind: "decline", message: "There is no tare." }, tare, tare];
  const specialists = [{ name: "scales", description: "", tools: [], sources: [source] }];
  const { assay } = await openWithModel(replies, { specialists });
  for (const status of ["answered", "declined", "failed"]) {
    const warnings = expect.arrayContaining([expect.stringContaining("scales was left out")]);
    expect(await assay.ask(VAGUE)).toMatchObject({ status, warnings });
  }
});

test("the planner is shown no row of a table", async () => {
  const { assay, requests } = await openWithModel([TOTAL]);
  await assay.ask(VAGUE);
  expect(promptOf(requests[0])).toContain("weight_kg");
  expect(requests[0].messages[0].content).not.toMatch(/\b(120|80|65)\b/);
});

describe("of many tools", () => {
  const many = (count, description) =>
    Array.from({ length: count }, (_, index) => specialist(`link${index}`, () => table(["n"], [7]), { description }));

  test("small ones are all shown, though they share no word with the request", async () => {
    const { assay, requests } = await openWithModel([TOTAL], { specialists: many(20, "Follows a link.") });
    await assay.ask(VAGUE);
    expect(requests[0].system.match(/^## link/gm)).toHaveLength(20);
  });

  test("one that was only named is described before it runs", async () => {
    const specialists = many(30, "Follows a link. ".repeat(40));
    const replies = [plan([["link29", { guess: 1 }]]), plan([["link29"]])];
    const { assay, requests } = await openWithModel(replies, { specialists });
    expect((await assay.ask(VAGUE)).status).toBe("answered");
    expect(requests[0].system).toMatch(/^Other tools.*link29/m);
    expect(requests.map((request) => promptOf(request).includes("## link29"))).toEqual([false, true]);
    expect(specialists[29].spy.mock.calls.map(([input]) => input)).toEqual([{}]);
  });
});

describe("several look-ups by one tool", () => {
  const STOCK = { gloves: 120, masks: 45 };
  const steps = Object.keys(STOCK).map((item) => ["stock", { item }]);
  const apart = Object.keys(STOCK).map((text, id) => ({ text, steps: [id] }));
  const labelled = ({ item }) => table(["item", "stock"], [item, STOCK[item]]);

  test("are worded by template", async () => {
    const specialists = [specialist("stock", labelled)];
    const { assay } = await openWithModel([plan(steps, { parts: apart })], { specialists });
    expect((await assay.ask("Gloves and masks?")).message).toMatch(/gloves, the stock is 120\.\s+For masks.* 45\./);
  });

  test.each([
    ["one part needs them both", labelled, [{ text: "gloves and masks", steps: [0, 1] }]],
    ["their rows do not say which is which", ({ item }) => table(["bin", "stock"], ["Top", STOCK[item]]), apart],
  ])("are worded by the model if %s", async (_, run, parts) => {
    const options = { specialists: [specialist("stock", run)], maxRetries: 0 };
    const { assay, requests } = await openWithModel([plan(steps, { parts }), "Gloves: 120. Masks: 45."], options);
    await assay.ask("Gloves and masks?");
    expect(requests[1].system).toContain("You word the answer");
  });
});
