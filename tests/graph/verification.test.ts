import { describe, expect, test } from "vitest";
import { AssayError } from "../../src/index.js";
import { HARVEST, openWithModel, plan, promptOf, resultOf, scratchFile, specialist } from "../support/assay.js";

const sum = [{ fn: "sum", column: "weight_kg" }];
const BY_CROP = plan([["query", { table: "harvest", measures: sum, groupBy: [{ column: "crop" }] }]]);
const TRUE = "Apples lead with 320 kg, ahead of pears with 145 kg.";
const FALSE = "Apples lead with 777 kg, ahead of pears with 145 kg.";
const written = (replies, options = {}) => openWithModel(replies, { writer: "model", ...options });

/** Everything that a client of the graph can see of one run. */
async function streamed({ graph }, query) {
  const config = { configurable: { thread_id: "t" }, streamMode: ["updates", "values", "messages", "custom"] };
  const chunks = [];
  for await (const chunk of await graph.stream({ query }, config)) chunks.push(chunk);
  const of = (wanted) => chunks.filter(([mode]) => mode === wanted).map(([, chunk]) => chunk);
  return {
    text: JSON.stringify(chunks),
    nodes: of("updates").flatMap(Object.keys),
    answer: of("values").at(-1).answer,
  };
}

describe.each(["openai", "vertex"])("through the %s client", (provider) => {
  test("an invented figure is failed, goes back through the supervisor, and is corrected", async () => {
    const { assay, requests } = await written([BY_CROP, FALSE, TRUE], { provider });
    const { text, nodes, answer } = await streamed(assay, "Which crop did best?");
    expect(nodes.join(" ")).toContain("verifier retry supervisor analyzer summarizer verifier respond");
    expect(requests[2].messages.at(-1).content).toContain('"777" is not supported');
    expect(answer.message).toContain(TRUE);
    expect(answer).toMatchObject({ quality: { verdict: "pass", retries: 1 }, metadata: { model_calls: 3 } });
    expect(answer.metadata.tokens).toEqual({ input: 33, output: 21 });
    expect(text).not.toContain("777 kg");
  });

  test("a model that never corrects it ends in the template's answer", async () => {
    const drafts = [777, 778, 779].map((figure) => `Apples lead with ${figure} kg.`);
    const answer = await (await written([BY_CROP, ...drafts], { provider })).assay.ask("Which crop did best?");
    expect(answer).toMatchObject({ status: "answered", quality: { verdict: "pass", retries: 2 } });
    expect(answer.message).toContain("320");
    expect(answer.message).not.toContain("77");
    expect(answer.warnings.join(" ")).toContain("template");
  });
});

describe("the retry loop", () => {
  test("ends when a second draft repeats the first", async () => {
    const { assay } = await written([BY_CROP, FALSE, FALSE], { maxRetries: 5 });
    expect((await assay.ask("Which crop did best?")).quality.retries).toBe(1);
  });

  test("fetches what the writer says is missing", async () => {
    const count = plan([["query", { table: "harvest", measures: [{ fn: "count" }] }]], { firstId: 1 });
    const parts = [
      { text: "crops", steps: [0] },
      { text: "count", steps: [1] },
    ];
    const replies = [BY_CROP, `${TRUE}\nNEED: the count of pickings`, { ...count, parts }, `${TRUE} The count is 5.`];
    const { assay, requests } = await written(replies);
    const answer = await assay.ask("Best crop, and the count of pickings?");
    expect(promptOf(requests[2])).toContain("still lacks this: the count of pickings");
    expect(answer).toMatchObject({ status: "answered", quality: { retries: 1 } });
    expect(answer.message).toContain("The count is 5.");
  });

  test("does not roll dice again", async () => {
    const { assay: keyless } = await openWithModel([], { planner: "auto" });
    const [{ tool, params }] = (await keyless.ask("roll 5d1000")).metadata.steps;
    const rolls = [];
    const draft = (text) => (request) => rolls.push(request.messages[0].content) && text;
    const steps = [
      [tool, params],
      ["query", { table: "harvest", measures: sum }],
    ];
    const { assay } = await written([plan(steps), draft("It is 123,456."), draft("It is 123,457.")], { maxRetries: 1 });
    const answer = await assay.ask("roll 5d1000 and weigh the harvest");
    expect(rolls[1]).toBe(rolls[0]);
    expect(answer.metadata.steps).toHaveLength(2);
  });

  test("starts each turn of a thread afresh", async () => {
    const total = plan([["query", { table: "harvest", measures: sum }]]);
    const { assay } = await written([BY_CROP, FALSE, TRUE, total, "It weighs 320 kg.", "The total weight is 500 kg."]);
    const first = await assay.ask("Which crop did best?", { thread: "t" });
    const second = await assay.ask("And all of it?", { thread: "t" });
    expect(second.message).toBe("The total weight is 500 kg.");
    expect(second.data.map(({ rows }) => rows)).toEqual([[[500]]]);
    expect(second).toMatchObject({ quality: { retries: 1 }, metadata: { model_calls: 3 } });
    expect(second.metadata.request_id).not.toBe(first.metadata.request_id);
  });

  test("takes its limit from the run's context", async () => {
    const { assay } = await written([BY_CROP, FALSE]);
    expect((await assay.ask("Which crop did best?", { context: { maxRetries: 0 } })).message).toContain("320");
  });
});

describe("large results", () => {
  const shipments = (count) =>
    specialist("shipments", () => {
      const rows = Array.from({ length: count }, (_, index) => [`S${index}`, 1000 + (index % 7)]);
      return { table: { columns: [{ name: "shipment" }, { name: "weight", unit: "kg" }], rows } };
    });

  test("100,000 rows keep every prompt small, and their total exact", async () => {
    const steps = [["shipments"], ["calculate", { expression: "sum(${step[0].data.*.weight})" }]];
    const replies = [plan(steps), "The shipments weigh 100,299,995 kg in all."];
    const { assay, requests } = await written(replies, { specialists: [shipments(100_000)] });
    const answer = await assay.ask("What do the shipments weigh?");
    expect(resultOf(answer).rows[0]).toContain(100_299_995);
    expect(answer.quality).toMatchObject({ verdict: "pass", retries: 0 });
    for (const request of requests) expect(promptOf(request).length).toBeLessThan(15_000);
    expect(answer.data[0].rows).toHaveLength(200);
    expect((await assay.table(answer.data[0].id)).rows).toHaveLength(100_000);
  });

  test("the size of a preview is not the size of the result", async () => {
    const replies = [plan([["shipments"]]), "There are 30 shipments.", "There are 1,234 shipments."];
    const answer = await (await written(replies, { specialists: [shipments(1234)] })).assay.ask("List the shipments");
    expect(answer.message).toContain("1,234");
    expect(answer.quality.retries).toBe(1);
  });
});

describe("what a model cannot bring in", () => {
  const gauge = specialist("gauge", () => Promise.reject(new AssayError("unavailable", "The gauge is down.")));

  test.each([
    ["as a reason to decline", { kind: "decline", message: "It is usually about 21.75 degrees." }],
    ["as general knowledge", { kind: "general", message: "About 21.75 degrees." }],
  ])("a figure for a source that is down, %s", async (_, reply) => {
    const { assay } = await written([plan([["gauge"]]), reply], { specialists: [gauge] });
    const { text, answer } = await streamed(assay, "What is the average temperature?");
    expect(answer).toMatchObject({ status: "failed", metadata: { error_code: "unavailable" } });
    expect(text).not.toContain("21.75");
  });

  test("a figure in prose about a source that is down, even in the stream", async () => {
    const replies = [plan([["gauge"], ["query", { table: "harvest", measures: sum }]]), { kind: "decline" }];
    const draft = "The total weight is 500 kg, at an average of 21.75 degrees.";
    const { assay } = await written([...replies, draft, draft], { specialists: [gauge] });
    const { text, answer } = await streamed(assay, "Total weight and average temperature?");
    expect(answer.status).toBe("partial");
    expect(text).not.toContain("21.75");
  });

  test.each([
    ["an expression", "calculate", { expression: "500 * 4.25" }, 4.25],
    ["SQL", "sql", { sql: "SELECT 42 AS answer" }, 42],
    ["SQL text", "sql", { sql: "SELECT sum(weight_kg) * '2000'::INT AS worth FROM harvest" }, 2000],
    ["an SQL sum", "sql", { sql: "SELECT sum(weight_kg) + 100 AS worth FROM harvest" }, 100],
    ["an SQL default", "sql", { sql: "SELECT lag(weight_kg, 9, 4217) OVER () AS worth FROM harvest LIMIT 1" }, 4217],
    ["a result's name", "calculate", { expression: "500 + 500", name: "we lost 77 kg" }, 77],
    ["a price that is a bare number of the question", "calculate", { expression: "500 * 500 USD/kg" }, 500],
    ["an SQL alias", "sql", { sql: 'SELECT sum(weight_kg) AS "weight, up 87%," FROM harvest' }, 87],
  ])("a constant in %s, unless it is listed as its assumption", async (_, tool, params, value) => {
    const answer = await (await openWithModel([plan([[tool, params]])])).assay.ask("What are 500 worth?");
    expect(answer.assumptions).toMatchObject([{ value, from: "model" }]);
    expect(answer.message).toContain("the model assumed");
    expect(answer.figures.at(-1).source.assumed).toBe(true);
  });

  test("an assumption, however short the answer must be", async () => {
    const { assay } = await openWithModel([plan([["calculate", { expression: "500 * 2.75" }]])], { maxLength: 40 });
    expect((await assay.ask("What are 500 worth?")).message).toContain("the model assumed");
  });

  test("a number of the question, or a limit of its own, stated as a result", async () => {
    const message = "Yes, the total weight is 900 kg.";
    const total = plan([["query", { table: "harvest", measures: sum, limit: 4217 }]], { message });
    const { assay } = await written([total, message, "It is 500 kg, in 4,217 crates."], { maxRetries: 1 });
    expect((await assay.ask("Is the total weight 900 kg?")).message).toBe("The total weight is 500 kg.");
  });

  test("a figure in the name that it gives a measure", async () => {
    const measures = [{ ...sum[0], as: "weight, up 87% on last year," }];
    const { assay } = await openWithModel([plan([["query", { table: "harvest", measures }]])]);
    const { message } = await assay.ask("How did the harvest go?");
    expect(message).toContain("500 kg");
    expect(message).not.toContain("87");
  });

  test("a citation that is not in the evidence", async () => {
    const passages = [{ id: "p1", title: "Storing apples", text: "Apples keep best in the cold." }];
    const library = specialist("library", () => ({ passages }));
    const drafts = ["Keep them cold [p1], see doi:10.1234/made.up.", "Keep them cold [p1]."];
    const { assay } = await written([plan([["library"]]), ...drafts, { score: 9 }], { specialists: [library] });
    const answer = await assay.ask("How do I store apples?");
    expect(answer).toMatchObject({ message: "Keep them cold [p1].", citations: [{ id: "p1" }], quality: { score: 9 } });
  });
});

describe("a weak model's draft", () => {
  const [BY_EACH, IN_MONTH] = ["Total weight by crop", "Total weight in September 2025"];

  test("is replaced if it only looks like an answer, and kept if it is one", async () => {
    const drafts = [
      [BY_EACH, "There are 3 rows.", false],
      [BY_EACH, "It is the total weight for Plums.", false],
      [BY_EACH, `# Request\n${BY_EACH}\n\n# Results\n${TRUE}`, false],
      [BY_EACH, "Apples,F5,777777 and pears with 145 kg.", false],
      [BY_EACH, "Apples weighed 320 kg, in batch 4471.", false],
      [BY_EACH, "Apples weighed 320 kg in 2019.", false],
      [IN_MONTH, "The total weight on 3 September 2025 was 400 kg.", false],
      [IN_MONTH, "That would be 1 person for each field.", false],
      ["Total weight of pears", "You asked about pears.", false],
      ["How many rows weighed over 900 kg?", "Thank you for asking.", false],
      ["How many rows weighed over 900 kg?", "It does not provide any information about how many did.", false],
      ["How many rows weighed over 900 kg?", "The results don't say.", false],
      [BY_EACH, "Apples come first, then pears, then plums.", true],
      [IN_MONTH, "September 2025, in Q3, came to 400 kg.", true],
      ["Total weight by field", "Field S14 leads with 235 kg.", true],
      ["Which day had the highest total weight?", "On September 2, 2025 it was 280 kg.", true],
      ["How many rows weighed over 900 kg?", "None did.", true],
    ];
    const replies = drafts.map(([, draft]) => draft);
    const data = [scratchFile("harvest.csv", HARVEST.replaceAll("South", "S14"))];
    const { assay } = await written(replies, { data, planner: "rules", maxRetries: 0, cacheSeconds: 0 });
    for (const [question, draft, kept] of drafts) {
      const { status, message } = await assay.ask(question);
      expect({ draft, status, kept: message.includes(draft) }).toEqual({ draft, status: "answered", kept });
    }
  });

  test("is told which date the results lack", async () => {
    const drafts = ["It was 400 kg on 3 September.", "It was 400 kg."];
    const { assay, requests } = await written(drafts, { planner: "rules" });
    expect((await assay.ask(IN_MONTH)).message).toBe(drafts[1]);
    expect(requests[1].messages.at(-1).content).toContain('"3 September" is not in the results.');
  });
});

describe("general questions", () => {
  const GENERAL = { kind: "general" };

  test("are judged, and labelled as unchecked", async () => {
    const answer = await (await openWithModel([GENERAL, "Rotting leaves.", { score: 8 }])).assay.ask(
      "What is compost?",
    );
    expect(answer).toMatchObject({ status: "answered", quality: { score: 8 } });
    expect(answer.message).toMatch(/^Rotting leaves\..*not been checked/s);
  });

  test.each([
    ["does not parse", "Looks great to me!"],
    ["is low", { score: 3, faults: ["It is wrong."] }],
  ])("get no answer when the judge's reply %s", async (_, verdict) => {
    const { assay } = await openWithModel([GENERAL, "A cheese.", verdict], { maxRetries: 0 });
    const answer = await assay.ask("What is compost?");
    expect(answer).toMatchObject({ status: "declined", quality: { verdict: "fail" } });
    expect(answer.message).not.toContain("cheese");
  });

  test("never reach the judge with a figure, which it could not lift", async () => {
    const { assay } = await openWithModel([GENERAL, "It takes 90 days."], { maxRetries: 0 });
    expect((await assay.ask("How long does compost take?")).message).not.toContain("90");
  });
});
