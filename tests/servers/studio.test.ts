import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "@langchain/langgraph";
import { RemoteGraph } from "@langchain/langgraph/remote";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../support/assay.js";
import { collect, dataOf, sdkClient, stall } from "../support/sdk.js";
import { spawnServer } from "../support/server.js";

const AGENT_SPECIALISTS = "examples/stockroom.mjs,tests/support/stall.mjs";
const home = mkdtempSync(join(tmpdir(), "assay-studio-"));
let server;
let client;

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

beforeAll(async () => {
  const port = await freePort();
  const args = ["scripts/studio.mjs", "--no-browser", "--no-reload", "--host", "127.0.0.1", "--port", String(port)];
  const env = { ...process.env, AGENT_HOME: home, AGENT_SPECIALISTS };
  server = spawn(process.execPath, args, { env, detached: true });
  let log = "";
  await new Promise((resolve, reject) => {
    const read = (chunk) => {
      log += chunk;
      if (log.includes("Server running")) resolve(undefined);
    };
    for (const stream of [server.stdout, server.stderr]) stream.on("data", read);
    server.on("exit", () => reject(new Error(`The dev server stopped:\n${log}`)));
  });
  client = sdkClient(`http://127.0.0.1:${port}`);
}, 120_000);

afterAll(async () => {
  process.kill(-server.pid);
  await once(server, "exit");
  rmSync(home, { recursive: true, force: true });
});

async function run(thread, payload) {
  const events = [];
  const streamMode = ["updates", "values", "custom", "messages-tuple"];
  for await (const event of client.runs.stream(thread, "assay", { ...payload, streamMode })) events.push(event);
  const of = (kind) => events.filter(({ event }) => event === kind).map(({ data }) => data);
  expect(of("error")).toEqual([]);
  const { answer } = of("values").findLast((values) => values.answer);
  return { answer, nodes: of("updates").flatMap(Object.keys), progress: of("custom"), messages: of("messages") };
}

const assistantId = async () => (await client.assistants.search({ graphId: "assay" }))[0].assistant_id;

test("the specialists are nodes of the graph", async () => {
  const { nodes, edges } = await client.assistants.getGraph(await assistantId());
  for (const target of ["db", "calculator", "dice", "stockroom"]) {
    expect(nodes.map(({ id }) => id)).toContain(target);
    expect(edges).toContainEqual(expect.objectContaining({ source: "supervisor", target, conditional: true }));
  }
});

test("the ingest graph reads the home's exports folder, and no path that a request names", async () => {
  const input = { path: "examples/chat" };
  await expect(client.runs.wait(null, "ingest", { input })).rejects.toThrow("Put a chat export in");
  cpSync("examples/chat", join(home, "exports/slack"), { recursive: true });
  const { summary } = await client.runs.wait(null, "ingest", { input: {} });
  expect(summary).toMatchObject({ skipped: 0, pending: [], warnings: [] });
  expect(summary.added).toBeGreaterThan(20);
});

test("the schemas enable the Chat tab, list the run's settings, and take no internal state", async () => {
  const schemas = await client.assistants.getSchemas(await assistantId());
  expect(Object.keys(schemas.input_schema.properties).sort()).toEqual(["messages", "query"]);
  for (const schema of [schemas.input_schema, schemas.state_schema]) {
    expect(schema.properties.messages).toMatchObject({ langgraph_type: "messages" });
  }
  const settings = Object.keys((schemas.context_schema ?? schemas.config_schema).properties);
  expect(settings).toEqual(expect.arrayContaining(["format", "tone", "maxLength", "qualityThreshold"]));
  expect(settings.join(" ")).not.toMatch(/home|data|model/i);
});

test("a run streams its nodes, its progress and only the checked text, and takes a follow-up", async () => {
  const { thread_id } = await client.threads.create();
  const say = (content) =>
    run(thread_id, { input: { messages: [{ role: "user", content }] }, context: { format: "markdown" } });
  const { answer, nodes, progress, messages } = await say("How many facilities are there?");
  expect(nodes).toEqual([
    "recall",
    "supervisor",
    "waste",
    "supervisor",
    "analyzer",
    "summarizer",
    "verifier",
    "respond",
  ]);
  expect(progress).toContainEqual(expect.objectContaining({ type: "step_end", specialist: "waste", success: true }));
  expect(messages.map(([message]) => message.content)).toEqual([answer.message]);
  expect(answer.message).toContain("**5**");
  expect((await say("multiply that by 3")).answer.message).toContain("**15**");
});

test("a write interrupts the run, and a command resumes it", async () => {
  const { thread_id } = await client.threads.create();
  await run(thread_id, { input: { query: "Restock 40 gloves" } });
  const { tasks } = await client.threads.getState(thread_id);
  expect(tasks[0].interrupts[0].value.preview).toBe("Add 40 gloves to the 120 in stock.");
  const { answer, nodes } = await run(thread_id, { command: { resume: { approve: true } } });
  expect(nodes).toContain("stockroom");
  expect(answer).toMatchObject({ status: "answered", message: expect.stringContaining("160") });
});

test("a caller's own request_id does not make a second write count as made, and role only takes rights away", async () => {
  const { thread_id } = await client.threads.create();
  const config = { configurable: { request_id: "the-same", role: "admin" } };
  for (const stock of ["10", "12"]) {
    await run(thread_id, { input: { query: "Restock 2 goggles" }, config });
    expect((await run(thread_id, { command: { resume: true }, config })).answer.message).toContain(stock);
  }
  const reading = { input: { query: "Restock 2 goggles" }, config: { configurable: { role: "read" } } };
  expect((await run(thread_id, reading)).answer.message).toContain("can only read");
});

const gist = ({ answer }) => answer && [answer.status, answer.message];
const names = (events) => events.map(({ event }) => event);

/** What a client can tell of a server, without ids and times. */
async function scenario(client) {
  const { assistants, threads, runs } = client;
  const [{ assistant_id }] = await assistants.search({ graphId: "assay" });
  const seen = {
    assistant_id,
    graph: await assistants.getGraph("assay"),
    schemas: await assistants.getSchemas(assistant_id),
    subgraphs: await assistants.getSubgraphs("assay"),
  };
  const { thread_id: thread, status: fresh } = await threads.create();
  const status = async () => (await threads.get(thread)).status;
  const stream = (payload) => collect(runs.stream(thread, "assay", payload));

  const messages = [{ role: "user", content: "How many facilities are there?" }];
  const first = await stream({ input: { messages }, streamMode: ["values", "updates", "messages-tuple", "messages"] });
  seen.stream = {
    events: names(first),
    nodes: dataOf(first, "updates").flatMap(Object.keys),
    text: dataOf(first, "messages").map(([{ type, content }]) => [type, content]),
    whole: dataOf(first, "messages/complete").map((added) => added.map(({ content }) => content)),
    answer: gist(dataOf(first, "values").at(-1)),
    statuses: [fresh, first.at(-1).data.status, await status()],
  };

  const followUp = { input: { query: "multiply that by 3" }, context: { format: "markdown" } };
  const waited = await runs.wait(thread, assistant_id, followUp);
  seen.followUp = { answer: gist(waited), fields: Object.keys(waited).sort() };

  const asked = await stream({ input: { query: "Restock 5 masks" }, streamMode: ["values", "updates"] });
  const { next, tasks } = await threads.getState(thread);
  const [{ id, value }] = tasks[0].interrupts;
  seen.interrupt = { events: names(asked), next, preview: value.preview, status: await status() };
  const resumed = await stream({ command: { resume: { [id]: "yes" } }, streamMode: ["values", "tasks"] });
  seen.resume = { events: names(resumed), answer: gist(dataOf(resumed, "values").at(-1)), status: await status() };
  const stopped = await runs.wait(thread, "assay", { input: { query: "Restock 6 masks" } });
  const refusal = await runs.wait(thread, "assay", { command: { resume: "yes please" } });
  seen.refusal = { preview: stopped.__interrupt__[0].value.preview, answer: gist(refusal) };

  const inStock = { input: { query: "How many masks are in stock?" }, streamMode: ["values", "debug", "checkpoints"] };
  const { run_id } = await runs.create(thread, "assay", { ...inStock, streamResumable: true });
  const answer = gist(await runs.join(thread, run_id));
  const replayed = await collect(runs.joinStream(thread, run_id, { lastEventId: "-1" }));
  seen.background = {
    answer,
    events: names(replayed),
    debug: dataOf(replayed, "debug").map(({ type, payload }) => [type, Object.keys(payload).sort()]),
  };

  const history = await threads.getHistory(thread, { limit: 100 });
  seen.history = history.map(({ next, metadata, values }) => [metadata.step, next, gist(values)]);

  const stalled = await stall(client, thread);
  const during = [await status(), (await runs.get(thread, stalled)).status];
  await runs.cancel(thread, stalled, true);
  const after = gist(await runs.wait(thread, "assay", { input: { query: "What is 6 * 7?" } }));
  const all = (await runs.list(thread)).sort((a, b) => a.run_id.localeCompare(b.run_id));
  seen.cancel = { during, after, runs: all.map(({ status }) => status) };

  const remote = new RemoteGraph({ graphId: "assay", client });
  const config = { configurable: { thread_id: crypto.randomUUID() } };
  const updates = await collect(await remote.stream({ query: "What is 2 + 3?" }, config));
  const pause = await remote.invoke({ query: "Restock 1 masks" }, config).catch((error) => error);
  seen.remote = {
    stateless: gist(await remote.invoke({ query: "What is 2 + 2?" })),
    nodes: updates.flatMap(Object.keys),
    pause: [pause.name, (await remote.getState(config)).next],
    resumed: gist(await remote.invoke(new Command({ resume: { approve: true } }), config)),
  };
  return seen;
}

test("the SDK and RemoteGraph get the same from assay serve as from the dev server", async () => {
  const { url } = spawnServer(["--port", "0", "--home", scratchFolder()], { AGENT_SPECIALISTS });
  const [official, own] = await Promise.all([scenario(client), url.then(sdkClient).then(scenario)]);
  expect(own).toEqual(official);
  expect(own).toMatchObject({
    stream: { statuses: ["idle", "success", "idle"] },
    followUp: { answer: ["answered", expect.stringContaining("**15**")] },
    interrupt: { next: ["approval"], status: "interrupted" },
    resume: { answer: ["answered", expect.stringContaining("50")], status: "idle" },
    refusal: { answer: ["declined", expect.any(String)] },
    background: { answer: ["answered", expect.stringContaining("50")] },
    cancel: { during: ["busy", "running"], runs: [...Array(7).fill("success"), "interrupted", "success"] },
    remote: { pause: ["GraphInterrupt", ["approval"]], resumed: ["answered", expect.stringContaining("51")] },
  });
});
