import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@langchain/langgraph-sdk";
import { afterAll, beforeAll, expect, test } from "vitest";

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
  const env = { ...process.env, AGENT_HOME: home, AGENT_SPECIALISTS: "examples/stockroom.mjs" };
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
  const apiUrl = `http://127.0.0.1:${port}`;
  client = new Client({ apiUrl, apiKey: null });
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
