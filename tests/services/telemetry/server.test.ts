import { expect, onTestFinished, test, vi } from "vitest";
import { AssayError } from "../../../src/index.js";
import { plan, scratchFile, scriptedServer, specialist, table } from "../../support/assay.js";
import { lineages, startCollector } from "../../support/collector.js";
import { KEYS, openServer, TEAM } from "../../support/server.js";

const exported = vi.hoisted(() => []);
vi.mock(import("../../../services/telemetry/exporter.js"), async (original) => {
  const { exportTo } = await original();
  // Only a collector of the test's own is ever called.
  return { exportTo: (url, report) => exported.push(url) && url.includes("127.0.0.1") && exportTo(url, report) };
});

const question = "Total weight by crop";
const ada = { as: "ada" };

function captureLog() {
  const lines = [];
  const spy = vi.spyOn(process.stderr, "write").mockImplementation((text) => lines.push(JSON.parse(text)) > 0);
  onTestFinished(() => spy.mockRestore());
  return lines;
}

/** Gives the series of one metric, by their labels' values. */
async function scrape({ send }) {
  const text = await (await send("GET /metrics", undefined, ada)).text();
  return (name) => {
    const series = [...text.matchAll(new RegExp(`^${name}(?:\\{(.*)\\})? (\\S+)$`, "gm"))];
    return Object.fromEntries(
      series.map(([, labels = "", value]) => [labels.replace(/\w+=|"/g, "").replaceAll(",", " "), Number(value)]),
    );
  };
}

test("metrics count every call, token, fallback, retry and score exactly", async () => {
  const fallback = JSON.stringify({ tool: "spare", params: {} });
  const unknown = { status: 404 };
  const replies = [
    { status: 503 },
    plan([["main", {}, { fallback }]]),
    unknown,
    "The level is 777.",
    "The level is 3.",
  ];
  await scriptedServer("openai", replies);
  const main = specialist("main", () => Promise.reject(new AssayError("unavailable", "It is down.")));
  const server = await openServer({
    ...{ modelName: "openai:small,openai:large", planner: "model", writer: "model", cacheSeconds: 0 },
    specialists: [main, specialist("spare", () => table(["level"], [3]))],
    prices: { "openai:small": { input: 2, output: 10 } },
  });
  const answer = await (await server.send("POST /ask", { question: "What is the level?" })).json();
  expect(answer).toMatchObject({ status: "answered", quality: { retries: 1 } });

  const metric = await scrape(server);
  const calls = { recall: 1, supervisor: 3, main: 1, analyzer: 2, summarizer: 2, verifier: 2, retry: 1, respond: 1 };
  expect(metric("assay_node_duration_seconds_count")).toEqual(calls);
  expect(metric("assay_node_calls_total")).toMatchObject({ "supervisor ok": 3, "main ok": 1 });
  expect(metric("assay_tool_calls_total")).toEqual({ "main main error": 1, "main spare ok": 1 });
  expect(metric("assay_model_calls_total")).toEqual({
    "openai:small supervisor ok": 1,
    "openai:small summarizer error": 1,
    "openai:large summarizer ok": 1,
    "openai:small summarizer ok": 1,
  });
  expect(metric("assay_model_tokens_total")).toEqual({
    "openai:small supervisor input": 11,
    "openai:small supervisor output": 7,
    "openai:large summarizer input": 11,
    "openai:large summarizer output": 7,
    "openai:small summarizer input": 11,
    "openai:small summarizer output": 7,
  });
  const cost = expect.closeTo(0.000092, 12);
  expect(metric("assay_model_cost_total")).toEqual({
    "openai:small supervisor": cost,
    "openai:small summarizer": cost,
  });
  expect(metric("assay_fallbacks_total")).toEqual({ "tool main": 1, "model summarizer": 1 });
  expect(metric("assay_retries_total")).toEqual({ "model supervisor": 1, "tool main": 2, "answer retry": 1 });
  expect(metric("assay_draft_score_count")).toEqual({ "": 2 });
  expect(metric("assay_answer_score_sum")).toEqual({ "": answer.quality.score });
  expect(metric("assay_runs_total")).toEqual({ answered: 1 });
  expect(metric("process_resident_memory_bytes")[""]).toBeGreaterThan(0);
});

test("a reply from the cache costs nothing", async () => {
  await scriptedServer("openai", [plan([["gauge"]])]);
  const specialists = [specialist("gauge", () => table(["level"], [3]))];
  const server = await openServer({ modelName: "openai:small", planner: "model", specialists });
  for (const _ of [1, 2]) await server.send("POST /ask", { question: "What is the level?" });
  const metric = await scrape(server);
  expect(metric("assay_model_calls_total")).toEqual({
    "openai:small supervisor ok": 1,
    "openai:small supervisor cached": 1,
  });
  expect(metric("assay_model_tokens_total")["openai:small supervisor input"]).toBe(11);
  expect(metric("assay_model_cost_total")).toEqual({});
});

test("requests are counted by pattern, behind the key, and by each server for itself", async () => {
  const [server, other] = [await openServer({ serveKeys: TEAM }), await openServer()];
  for (const name of ["one", "two"]) {
    await server.send(`GET /assay/threads/${name}`, undefined, ada);
    await server.send(`GET /nowhere/${name}`, undefined, ada);
  }
  const refused = await server.send("GET /metrics");
  expect(refused.headers.get("x-request-id")).toMatch(/^[\da-f-]{36}$/);
  expect((await scrape(server))("assay_http_requests_total")).toEqual({
    "GET /assay/threads/:thread 404": 2,
    "GET unmatched 404": 2,
    "GET /metrics 401": 1,
  });
  expect((await scrape(other))("assay_http_requests_total")).toEqual({});
});

test("a request, its run, its answer and its trace are tied together, also for runs that wait their turn", async () => {
  const lines = captureLog();
  const { url, spans } = await startCollector();
  const server = await openServer({ serveKeys: TEAM, logLevel: "info", otlpUrl: url });
  const asked = ["a", "b"].map(async (digit) => {
    const [request_id, trace_id] = [`proxy-${digit}`, digit.repeat(32)];
    const headers = { "x-request-id": request_id, traceparent: `00-${trace_id}-${"1".repeat(16)}-01` };
    const reply = await server.send("POST /ask", { question, thread: "t" }, { ...ada, headers });
    expect(reply.headers.get("x-request-id")).toBe(request_id);
    return { request_id, trace_id, run: (await reply.json()).metadata.request_id };
  });
  const replies = await Promise.all(asked);
  await server.close();

  for (const { run, ...ids } of replies) {
    const usual = { ...ids, level: "info", user: "ada" };
    expect(lines.filter(({ request_id }) => request_id === ids.request_id)).toMatchObject([
      { ...usual, msg: "run", run_id: run, answer_id: run, thread: "t", status: "answered" },
      { ...usual, msg: "request", method: "POST", route: "/ask", status: 200 },
    ]);
    const trace = spans.filter(({ traceId }) => traceId === ids.trace_id);
    expect(trace).toHaveLength(11);
    expect(lineages(trace)).toContain("POST /ask > invoke_agent assay > node db > execute_tool query");
    expect(trace.find(({ name }) => name === "POST /ask").parentSpanId).toBe("1".repeat(16));
  }
  expect(lines).toHaveLength(4);
  expect(JSON.stringify([lines, spans])).not.toMatch(/crop|Apples|0123456789abcdef/);
});

test("a cancelled run is no failure", async () => {
  await scriptedServer("openai", [plan([["slow"]])]);
  const slow = specialist("slow", () => new Promise(() => {}));
  const server = await openServer({ modelName: "openai:small", planner: "model", specialists: [slow] });
  const { run } = await (await server.send("POST /ask", { question: "Wait", background: true })).json();
  await vi.waitUntil(() => slow.spy.mock.calls.length, { timeout: 20_000 });
  await server.send(`POST /assay/runs/${run}/cancel`);
  const metric = await scrape(server);
  expect(metric("assay_runs_total")).toEqual({ cancelled: 1 });
  expect(metric("assay_tool_calls_total")).toEqual({ "slow slow cancelled": 1 });
});

test.each([
  ["info", undefined],
  ["debug", "No row 'Apples' for [hidden] [hidden] [hidden] [hidden] at mongodb://app:[hidden]@db/waste"],
])("at level %s an error's message is %s", async (logLevel, message) => {
  const lines = captureLog();
  const config = scratchFile("assay.config.json", JSON.stringify({ influxToken: "token-from-the-file" }));
  const wasteApiKey = "key-from-the-code";
  const { url } = await startCollector();
  const otlpUrl = url.replace("//", "//app:long%2Fpassword@");
  const server = await openServer({ serveKeys: TEAM, logLevel, config, wasteApiKey, otlpUrl });
  const secrets = `${KEYS.bo} token-from-the-file ${wasteApiKey} long/password at mongodb://app:p@ss@db/waste`;
  vi.spyOn(server.runs, "start").mockRejectedValue(new TypeError(`No row 'Apples' for ${secrets}`));
  const reply = await server.send("POST /ask", { question }, { ...ada, headers: { "x-request-id": KEYS.ada } });

  const request_id = reply.headers.get("x-request-id");
  expect(lines).toMatchObject([
    { level: "error", request_id, msg: "A request failed", error: { code: "internal", type: "TypeError" } },
    { level: "error", request_id, msg: "request", status: 500 },
  ]);
  expect(lines[0].error.message).toBe(message);
  expect(lines[0].error.stack).toContain("server.test.ts");
  expect(JSON.stringify(lines)).not.toMatch(/0123456789abcdef|from-the|password/);
  expect(JSON.stringify(lines).includes("Apples")).toBe(logLevel === "debug");
});

test("a collector that refuses spans is reported, and offline one elsewhere gets none", async () => {
  const lines = captureLog();
  const { url } = await startCollector({ status: 400 });
  exported.length = 0;
  for (const otlpUrl of [url, "http://collector.invalid"]) {
    const server = await openServer({ logLevel: "error", otlpUrl, offline: true });
    expect((await (await server.send("POST /ask", { question })).json()).status).toBe("answered");
    await server.close();
  }
  expect(exported).toEqual([url]);
  expect(lines).toMatchObject([
    { msg: "Spans were not exported", error: { cause: "400" } },
    { msg: "Spans were not exported", error: { message: "otlpUrl is not on this machine, and Assay is offline." } },
  ]);
});
