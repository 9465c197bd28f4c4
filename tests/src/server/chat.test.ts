import { dirname } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { defineWorkflow } from "../../../src/index.js";
import { ingest } from "../../../src/ingest.js";
import { keepChatFresh } from "../../../src/server/chat-upkeep.js";
import { daily } from "../../../src/server/daily.js";
import { AssayError } from "../../../state/errors.js";
import { redact } from "../../../state/redact.js";
import { gate } from "../../support/adapters.js";
import { openAssay, scratchFile, scratchFolder, specialist, table } from "../../support/assay.js";
import { collect, sdkClient } from "../../support/sdk.js";
import { CHANNEL_KEYS, KEYS, openChatServer, openServer } from "../../support/server.js";

const MCP = { accept: "application/json, text/event-stream" };
const bodyOf = async (reply) => (await reply).json();

/** A tool that notes the channels of each run that calls it. */
function noting(name, effect) {
  const made = specialist(name, async () => table(["carts"], [7]), { effect, preview: async () => name });
  const steps = (params, { firstId }) => [{ id: firstId, tool: name, params }];
  const workflows = [defineWorkflow({ name, triggers: [`${name} the carts`], slots: {}, steps })];
  return Object.assign(made, { workflows, seen: () => made.spy.mock.calls.map(([, { channels }]) => channels) });
}

describe("a key's channels", () => {
  test("reach the tools by every way to start or resume a run, whatever the request says", async () => {
    const [weigh, paint] = [noting("weigh", "read"), noting("paint", "write")];
    const { send, url } = await openServer({ serveKeys: CHANNEL_KEYS, specialists: [weigh, paint] });
    const asBo = (request, body, more) => send(request, body, { as: "bo", ...more });
    const question = "Weigh the carts";
    const sdk = sdkClient(url, KEYS.bo);
    const wider = { assay_channels: ["leads"], channels: ["leads"] };
    const payload = { input: { query: question }, config: { configurable: wider }, metadata: wider };
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "ask", arguments: { question } } };
    const ways = [
      () => asBo("POST /ask", { question }),
      () => asBo("POST /ask", { question, background: true }),
      () => asBo("POST /graphql", { query: `mutation { executeQuery(query: "${question}") { status } }` }),
      () => asBo("POST /graphql", { query: `mutation { startQuery(query: "${question}") { status } }` }),
      async () => (await asBo("POST /mcp", call, { headers: MCP })).text(),
      () => sdk.runs.wait(null, "assay", payload),
      () => collect(sdk.runs.stream(null, "assay", payload)),
      () => sdk.runs.create("queued", "assay", { ...payload, ifNotExists: "create" }),
    ];
    for (const way of ways) await way();
    await expect.poll(weigh.seen, { timeout: 20_000 }).toEqual(ways.map(() => ["eng", "product"]));

    for (const thread of ["a", "b"]) await asBo("POST /ask", { question: "Paint the carts", thread });
    await asBo("POST /assay/threads/a/decision", { approve: true, background: true });
    await sdk.runs.wait("b", "assay", { command: { resume: true }, config: { configurable: wider } });
    await expect.poll(paint.seen, { timeout: 20_000 }).toEqual(Array(2).fill(["eng", "product"]));

    for (const more of [wider, { context: wider }])
      expect((await asBo("POST /ask", { question, ...more })).status).toBe(400);
    weigh.spy.mockClear();
    for (const as of ["ada", "cy"]) await send("POST /ask", { question }, { as });
    expect(weigh.seen()).toEqual([undefined, []]);
  });

  test("stay with a run that another process carries on", async () => {
    const held = gate();
    const settings = { home: scratchFolder(), serveKeys: CHANNEL_KEYS, specialists: [held], drainMs: 1 };
    const seen = () => held.spy.mock.calls.map(([, { channels }]) => channels);
    const first = await openServer(settings);
    await first.send("POST /ask", { question: "Open the gate", background: true }, { as: "cy" });
    await expect.poll(seen, { timeout: 20_000 }).toEqual([[]]);
    await first.close();
    held.release();
    await openServer(settings);
    await expect.poll(seen, { timeout: 20_000 }).toEqual([[], []]);
  });

  test("may hold any sign, and do not keep the key from being hidden", async () => {
    const key = "a:key+with@signs-0123456789";
    const line = (channel) => JSON.stringify({ id: "1", channel, author: "Ada", timestamp: 1.74e9, text: "Hello" });
    const names = ["Sales EU", "c++", "sales", "équipe"];
    const serveKeys = [`di:read@Sales%20EU+c%2B%2B+équipe+absent:${key}`];
    const { send } = await openChatServer({ serveKeys }, scratchFile("chat.jsonl", names.map(line).join("\n")));
    const { channels } = await bodyOf(send("GET /assay/overview", undefined, { headers: { "x-api-key": key } }));
    expect(channels.map(({ name }) => name).sort()).toEqual(["Sales EU", "c++", "équipe"]);
    expect(redact(`It was ${key}`)).toBe("It was [hidden]");
  });
});

test("searches, and to a limited key another channel is as one that does not exist", async () => {
  const { send } = await openChatServer({ serveKeys: CHANNEL_KEYS });
  const search = (query, as = "ada") => send(`GET /assay/search?${query}`, undefined, { as });
  const { hits } = await bodyOf(search("q=Lisbon+venue&limit=2"));
  expect(hits).toMatchObject(Array(2).fill({ channel: "leads", content: expect.stringContaining("Lisbon") }));
  const inProduct = (await bodyOf(search("q=decided&channel=product", "bo"))).hits;
  expect([...new Set(inProduct.map(({ channel }) => channel))]).toEqual(["product"]);
  for (const as of ["bo", "cy"]) expect(await bodyOf(search("q=Lisbon+venue", as))).toEqual({ hits: [], warnings: [] });

  const [hidden, absent] = [await search("q=a&channel=leads", "bo"), await search("q=a&channel=other", "bo")];
  expect([hidden.status, (await hidden.text()).replace("leads", "other")]).toEqual([404, await absent.text()]);
  for (const query of ["", "q=+", "q=a&limit=0", "q=a&limit=101", "q=a&channels=leads"])
    expect([query, (await search(query)).status]).toEqual([query, 400]);
  for (const text of ["2025", "true", '"a OR (b* NEAR', "a, b"])
    expect([text, (await search(`q=${encodeURIComponent(text)}`)).status]).toEqual([text, 200]);
});

test("the wiki is empty before an ingest, follows one by another process, and is refreshed by a writer", async () => {
  let now = new Date("2025-11-03T12:00:00Z");
  const { send, runtime } = await openServer({ serveKeys: [`cy:read:${KEYS.cy}`, CHANNEL_KEYS[0]], now: () => now });
  const get = (path) => send(`GET /assay/wiki${path}`, undefined, { as: "cy" });
  expect(await bodyOf(get(""))).toEqual({ pages: [], refreshedAt: null });

  const other = await openAssay({ home: runtime.settings.home });
  await other.ingest("examples/chat");
  const { pages } = await bodyOf(get(""));
  expect(pages.some(({ path }) => path.includes("/"))).toBe(true);
  for (const { path, title } of pages) {
    expect(await bodyOf(get(`/${encodeURIComponent(path)}`))).toMatchObject({ path, title });
    expect((await bodyOf(get(`/${encodeURI(path)}`))).markdown).toMatch(/^# /m);
  }
  expect((await get("/absent.md")).status).toBe(404);

  now = new Date("2025-11-04T09:00:00Z");
  expect((await send("POST /assay/wiki/refresh", {}, { as: "cy" })).status).toBe(403);
  expect((await bodyOf(send("POST /assay/wiki/refresh", {}, { as: "ada" }))).refreshedAt).toBe(now.toISOString());
  expect((await bodyOf(get(""))).refreshedAt).toBe(now.toISOString());
});

test("a chat store that cannot be read is a problem in the overview, which still has the tables", async () => {
  const home = dirname(scratchFile("chat.sqlite", "This is no database. ".repeat(100)));
  const { send } = await openServer({ home });
  expect(await bodyOf(send("GET /assay/overview"))).toMatchObject({
    tables: [{ name: "harvest" }],
    channels: [],
    problems: [expect.stringContaining("chat.sqlite")],
  });
});

describe("daily", () => {
  afterEach(() => void vi.useRealTimers());
  const from = (time) => vi.useFakeTimers({ now: new Date(time), toFake: ["setTimeout", "clearTimeout", "Date"] });

  function atTwo(runtime) {
    from("2025-11-04T01:59:59Z");
    const stop = keepChatFresh(runtime);
    vi.advanceTimersByTime(1000);
    vi.useRealTimers();
    return stop;
  }

  test("runs once a day at its hour in UTC, until it is stopped", async () => {
    from("2025-03-29T02:00:00.001Z");
    const times = [];
    const stop = daily(2, async () => times.push(new Date().toISOString()));
    await vi.advanceTimersByTimeAsync(2.5 * 86_400_000);
    await stop();
    await vi.advanceTimersByTimeAsync(2 * 86_400_000);
    expect(times).toEqual(["2025-03-30T02:00:00.000Z", "2025-03-31T02:00:00.000Z"]);
  });

  test("the server retries what an ingest still owes the index", async () => {
    const { runtime, send } = await openServer();
    const down = () => {
      throw new AssayError("unavailable", "The index is down.");
    };
    const { warnings } = await ingest({ ...runtime, search: { ...runtime.search, space: down } }, "examples/chat", {});
    expect(warnings.join()).toContain("The search index is behind");
    const found = async () => (await bodyOf(send("GET /assay/search?q=Lisbon"))).hits.length;
    const unfinished = { hits: [], warnings: [expect.stringContaining("An ingest is not finished")] };
    expect(await bodyOf(send("GET /assay/search?q=Lisbon"))).toEqual(unfinished);
    const stop = atTwo(runtime);
    await expect.poll(found, { timeout: 20_000 }).toBeGreaterThan(0);
    await stop();
  });

  test("the server rebuilds the wiki of every key at 02:00", async () => {
    let now = new Date("2025-11-03T12:00:00Z");
    const { runtime, send } = await openChatServer({ serveKeys: CHANNEL_KEYS, now: () => now });
    const refreshed = () =>
      Promise.all(
        ["ada", "bo"].map(async (as) => (await bodyOf(send("GET /assay/wiki", undefined, { as }))).refreshedAt),
      );
    expect(await refreshed()).toEqual(Array(2).fill(now.toISOString()));

    now = new Date("2025-11-04T02:00:00Z");
    const stop = atTwo(runtime);
    await expect.poll(refreshed, { timeout: 20_000 }).toEqual(Array(2).fill(now.toISOString()));
    await stop();
  });
});

test("a message that a tool both quotes and cites is one citation, with its quote", async () => {
  const { send } = await openChatServer();
  const params = { name: "ask_chat", arguments: { question: "What did we decide about the database?" } };
  const reply = await send("POST /mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params }, { headers: MCP });
  const { citations, passages } = JSON.parse(/\{.*\}/.exec(await reply.text())[0]).result.structuredContent;
  expect(passages.length).toBeGreaterThan(0);
  expect(citations).toMatchObject(passages.map(({ id, text }) => ({ id, quote: text })));
});
