import { parse } from "csv-parse/sync";
import { readSheet } from "read-excel-file/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CHANGE, gate, openYardServer } from "../../support/adapters.js";
import { resultOf, scratchFile } from "../../support/assay.js";
import { openServer, TEAM } from "../../support/server.js";

const STREAM = { accept: "text/event-stream" };
const json = async (response) => (await response).json();
const eventsOf = (text) =>
  [...text.matchAll(/^event: (.*)\ndata: (.*)$/gm)].map(([, event, data]) => ({ event, data: JSON.parse(data) }));

describe("POST /ask", () => {
  test("answers, follows up, and keeps the thread's turns in order", async () => {
    const { send } = await openServer();
    const first = await json(send("POST /ask", { query: "Total weight by crop", thread: "a/b c" }));
    const second = await json(send("POST /ask", { question: "Only North", thread: "a/b c" }));
    expect(resultOf(first).rows).toContainEqual(["Apples", 320]);
    expect(resultOf(second).rows).toContainEqual(["Apples", 120]);

    const path = `/assay/threads/${encodeURIComponent("a/b c")}`;
    expect(await json(send(`GET ${path}`))).toMatchObject({
      thread: { id: "a/b c", title: "Total weight by crop", busy: false },
      turns: [
        { run: first.metadata.request_id, status: "done", question: "Total weight by crop", answer: first },
        { question: "Only North" },
      ],
      earlier: false,
    });
    expect(await json(send(`GET ${path}?limit=1`))).toMatchObject({ turns: [{ answer: second }], earlier: true });
    expect((await send(`DELETE ${path}`)).status).toBe(200);
    expect(await json(send("GET /assay/threads"))).toEqual({ threads: [] });
    expect((await send(`GET /assay/results/${first.result}`)).status).toBe(404);
  });

  test("says what is wrong with a request, and starts nothing", async () => {
    const { send } = await openServer();
    const question = "How many rows?";
    for (const [body, words] of [
      [undefined, "Send one question"],
      ["{", "not valid JSON"],
      ["[]", "expected object"],
      [{ question, query: question }, "Send one question"],
      [{ question: 7 }, "question: "],
      [{ question, user: "bo" }, "Unknown parameter user"],
      [{ question, context: { home: "elsewhere" } }, "home"],
      [{ question, context: { maxRetries: 99 } }, "context.maxRetries"],
      [{ question, thread: "a\nb" }, "no line break"],
    ]) {
      const response = await send("POST /ask", body);
      expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(words)]);
    }
    expect((await send("GET /assay/threads?limit=0")).status).toBe(400);
    expect(await json(send("GET /assay/threads"))).toEqual({ threads: [] });
  });

  test("a stream outlives its client, is kept alive, and is joined again from its first event", async () => {
    const held = gate();
    const { send } = await openServer({ specialists: [held] });
    vi.useFakeTimers({ toFake: ["setInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const response = await send("POST /ask", { question: "Open the gate" }, { headers: STREAM });
    expect(response.headers.get("x-accel-buffering")).toBe("no");
    let text = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes("\n: keep-alive\n")) break;
      if (text.includes("step_start")) vi.advanceTimersByTime(15_000);
    }
    const [{ data }] = eventsOf(text);
    const joined = await send(`GET /assay/runs/${data.run}`, undefined, { headers: STREAM });
    held.release();
    const events = eventsOf(await joined.text());
    expect(events.slice(0, 3)).toEqual(eventsOf(text));
    expect(events.at(-1)).toMatchObject({ event: "answer", data: { status: "answered" } });
    expect(held.spy).toHaveBeenCalledOnce();
  });

  test("hanging up on a plain request cancels its run", async () => {
    const held = gate();
    const { send } = await openServer({ specialists: [held] });
    const client = new AbortController();
    const asked = send("POST /ask", { question: "Open the gate", thread: "t" }, { signal: client.signal });
    await expect.poll(() => held.spy.mock.calls, { timeout: 10_000 }).toHaveLength(1);
    client.abort();
    await expect(asked).rejects.toThrow();
    const turns = async () => (await json(send("GET /assay/threads/t"))).turns;
    await expect.poll(turns, { timeout: 10_000 }).toMatchObject([{ status: "cancelled" }]);
  });

  test("hanging up on a decision does not", async () => {
    const held = gate({ effect: "write", preview: () => "Open it." });
    const { send } = await openServer({ specialists: [held] });
    await send("POST /ask", { question: "Open the gate", thread: "t" });
    const client = new AbortController();
    const decided = send("POST /assay/threads/t/decision", { approve: true }, { signal: client.signal });
    await expect.poll(() => held.spy.mock.calls, { timeout: 10_000 }).toHaveLength(1);
    client.abort();
    await expect(decided).rejects.toThrow();
    const turns = async () => (await json(send("GET /assay/threads/t"))).turns;
    expect((await turns())[1].status).toBe("running");
    held.release();
    await expect.poll(turns, { timeout: 10_000 }).toMatchObject([{}, { answer: { status: "answered" } }]);
  });

  test("a background run is accepted at once, and only its owner cancels it", async () => {
    const { send } = await openServer({ specialists: [gate()], serveKeys: TEAM });
    const response = await send("POST /ask", { question: "Open the gate", background: true }, { as: "ada" });
    const { run, thread } = await response.json();
    expect(response.status).toBe(202);
    expect((await send(`POST /assay/runs/${run}/cancel`, undefined, { as: "bo" })).status).toBe(404);
    const turn = await json(send(`POST /assay/runs/${run}/cancel`, undefined, { as: "ada" }));
    expect(turn).toMatchObject({ run, thread, status: "cancelled", answer: { metadata: { error_code: "cancelled" } } });
  });
});

test("a change waits for its own user's decision, and a read key makes none", async () => {
  const { send, statusNow } = await openYardServer();
  const ask = (as) => json(send("POST /ask", { question: CHANGE, thread: "t" }, { as }));
  const decide = (as, body) => send("POST /assay/threads/t/decision", body, { as });
  const { pending } = await ask("ada");
  expect((await ask("cy")).message).toContain("can only read");
  expect((await decide("cy", { approve: true })).status).toBe(403);
  expect((await decide("bo", { approve: true, id: pending.id })).status).toBe(404);
  expect((await decide("ada", { approve: "false" })).status).toBe(400);
  expect((await decide("ada", { approve: true, id: "another" })).status).toBe(400);
  expect(await statusNow()).toBe("pending");
  expect(await json(decide("ada", { approve: true, id: pending.id }))).toMatchObject({ status: "answered" });
  expect(await statusNow()).toBe("rejected");
  const { turns } = await json(send("GET /assay/threads/t", undefined, { as: "ada" }));
  expect(turns).toMatchObject([{ question: CHANGE }, { decision: { approve: true, id: pending.id } }]);
});

test("a second user finds nothing of the first's", async () => {
  const { send } = await openServer({ serveKeys: TEAM });
  const { result, metadata } = await json(send("POST /ask", { question: "Total weight", thread: "t" }, { as: "ada" }));
  for (const request of [
    `GET /assay/runs/${metadata.request_id}`,
    `GET /assay/results/${result}`,
    `GET /assay/results/${result}/download`,
    "GET /assay/threads/t",
    "DELETE /assay/threads/t",
  ]) {
    expect((await send(request, undefined, { as: "bo", headers: STREAM })).status, request).toBe(404);
    expect((await send(request, undefined, { as: "ada" })).status, request).toBe(200);
  }
});

test("a result is paged and downloaded whole, and a formula in it stays text", async () => {
  const lines = Array.from({ length: 250 }, (_, index) => `=1+${index},${index}`);
  const { send } = await openServer({ data: [scratchFile("crates.csv", ["label,weight_kg", ...lines].join("\n"))] });
  const { result } = await json(send("POST /ask", { question: "Total weight by label" }));
  const page = await json(send(`GET /assay/results/${result}?offset=240&limit=20`));
  expect([page.rows.length, page.row_count]).toEqual([10, 250]);

  const csv = await send(`GET /assay/results/${result}/download?format=csv`);
  expect(csv.headers.get("content-disposition")).toMatch(/^attachment; filename="result-[\w-]+\.csv"$/);
  const rows = parse(await csv.text());
  expect(rows).toHaveLength(251);
  expect(rows).toContainEqual(["'=1+249", "249"]);
  const xlsx = await send(`GET /assay/results/${result}/download?format=xlsx`);
  expect(await readSheet(Buffer.from(await xlsx.arrayBuffer()))).toContainEqual(["=1+249", 249]);
  expect((await send(`GET /assay/results/${result}/download?format=pdf`)).status).toBe(400);
});

test.each([
  ["a file", {}, false],
  ["the sample", { data: [] }, true],
])("every question that the overview offers on %s is answered", async (_, options, sample) => {
  const { send } = await openServer({ ...options, serveKeys: TEAM });
  const overview = await json(send("GET /assay/overview", undefined, { as: "cy" }));
  expect(overview).toMatchObject({ user: "cy", role: "read", sample, model: false, problems: [] });
  expect(overview.tables.flatMap(({ columns }) => columns)).toContain(sample ? "carrier" : "crop");
  expect(overview.suggestions.length).toBeGreaterThan(4);
  for (const question of overview.suggestions)
    expect((await json(send("POST /ask", { question }, { as: "cy" }))).status, question).toBe("answered");
});
