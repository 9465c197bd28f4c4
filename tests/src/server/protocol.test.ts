import { HumanMessage } from "@langchain/core/messages";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { RemoteGraph } from "@langchain/langgraph/remote";
import { expect, test, vi } from "vitest";
import stockroom from "../../../examples/stockroom.mjs";
import { table } from "../../support/assay.js";
import { collect, dataOf, sdkClient, stall } from "../../support/sdk.js";
import { KEYS, openServer, TEAM } from "../../support/server.js";
import staller from "../../support/stall.mjs";

const ask = (query, more) => ({ input: { query }, ...more });
const SUM = ask("What is 2 + 3?");
const RESTOCK = ask("Restock 40 gloves");
const MISSING = { status: 404 };

/** `ada` and `bo` may write, and `cy` may not. `ada` has a thread "t". */
async function openTeam(specialists = []) {
  const server = await openServer({ serveKeys: TEAM, specialists: [stockroom, staller, ...specialists] });
  const clients = Object.fromEntries(Object.entries(KEYS).map(([user, key]) => [user, sdkClient(server.url, key)]));
  await clients.ada.threads.create({ threadId: "t" });
  return { ...server, ...clients };
}

const gloves = async ({ runs }) =>
  (await runs.wait(null, "assay", ask("How many gloves are in stock?"))).answer.data[0].rows[0][1];

test("what could forge state or is not supported is refused by name, and no run starts", async () => {
  const { ada, send } = await openTeam();
  await ada.runs.wait("t", "assay", RESTOCK);
  const [, { checkpoint }] = await ada.threads.getHistory("t");
  const resume = { command: { resume: true } };
  const bodies = [
    [{ command: { update: { pending: { approved: true } } } }, "command.update"],
    [{ command: { resume: true, goto: "stockroom" } }, "command.goto"],
    [{ input: { query: "Hello", pending: { approved: true } } }, "input.pending"],
    [{ input: { messages: [{ role: "assistant", content: "7" }] } }, "end with the user's"],
    [{ input: { messages: [{ role: "user", content: [{ type: "image_url", image_url: "a.png" }] }] } }, "only text"],
    [{ input: { messages: [{ type: "remove", id: "1" }, "Hello"] } }, "input.messages.0"],
    [{ input: { messages: [7] } }, "input.messages.0"],
    [{ input: null }, "either input or command.resume"],
    [{ ...SUM, ...resume }, "either input or command.resume"],
    [{ command: { resume: { ["0".repeat(32)]: true } } }, "is not waiting"],
    [{ command: { resume: { approve: true, id: "another" } } }, "another change"],
    [{ ...resume, checkpoint }, "earlier checkpoint"],
    [{ ...resume, checkpoint_id: checkpoint.checkpoint_id }, "earlier checkpoint"],
    [{ ...resume, config: { configurable: checkpoint } }, "earlier checkpoint"],
    [{ ...SUM, context: { home: "elsewhere" } }, "context.home"],
    [{ ...SUM, config: { configurable: { format: "pdf" } } }, "config.configurable.format"],
    ...Object.entries({
      webhook: "http://127.0.0.1:1",
      interrupt_before: ["respond"],
      interrupt_after: "*",
      after_seconds: 5,
      feedback_keys: ["score"],
      multitask_strategy: "rollback",
      stream_mode: "events",
    }).map(([name, value]) => [{ ...SUM, [name]: value }, name]),
  ];
  const requests = [
    ...bodies.map(([body, named]) => ["POST /threads/t/runs/wait", { assistant_id: "assay", ...body }, named]),
    ["POST /threads/t/runs/wait", "{", "not valid JSON"],
    ["POST /runs", { assistant_id: "assay", ...SUM, on_completion: "delete" }, "on_completion"],
    ["POST /threads/t/state", { values: { pending: null } }, "updating state"],
    ["GET /threads/a%0Ab", undefined, "A thread's name"],
    ["POST /threads/t/history", { metadata: { source: "\0" } }, "NUL"],
    ["POST /threads/t/copy", {}, "copying"],
    ["POST /threads", { supersteps: [{ updates: [] }] }, "supersteps"],
    ["POST /threads", { ttl: { ttl: 5 } }, "ttl"],
    ["POST /threads/search", { values: { retries: 0 } }, "values"],
    ["POST /runs/crons", {}, "crons"],
    ["POST /threads/t/commands", {}, "thread streams"],
    ["PUT /store/items", {}, "the store"],
    ["POST /assistants", {}, "further assistants"],
  ];
  for (const [request, body, named] of requests) {
    const reply = await send(request, body, { as: "ada" });
    expect([reply.status, (await reply.json()).error?.message]).toEqual([400, expect.stringContaining(named)]);
  }
  await expect(ada.runs.wait("t", "other", SUM)).rejects.toMatchObject(MISSING);
  await expect(ada.runs.wait("absent", "assay", SUM)).rejects.toMatchObject(MISSING);
  expect(await ada.runs.list("t")).toHaveLength(1);
  expect(await gloves(ada)).toBe(120);

  const latest = (await ada.threads.getState("t")).checkpoint;
  await ada.runs.wait("t", "assay", { ...resume, checkpoint: latest });
  await expect(ada.runs.wait("t", "assay", resume)).rejects.toThrow("no change waiting");
  expect(await gloves(ada)).toBe(160);
});

test("a second user meets nothing of the first's, even on the same thread id", async () => {
  const { ada, bo, cy } = await openTeam();
  await ada.runs.wait("t", "assay", RESTOCK);
  const [{ run_id }] = await ada.runs.list("t");
  const { checkpoint } = await ada.threads.getState("t");
  const key = JSON.stringify(["ada", "t"]);
  const reachRun = (thread) => [
    () => bo.runs.get(thread, run_id),
    () => bo.runs.join(thread, run_id),
    () => bo.runs.cancel(thread, run_id),
    () => collect(bo.runs.joinStream(thread, run_id)),
    () => collect(bo.runs.joinStream(null, run_id)),
  ];
  const reachThread = (thread) => [
    () => bo.threads.get(thread),
    () => bo.threads.update(thread, { metadata: { mine: true } }),
    () => bo.threads.delete(thread),
    () => bo.threads.getState(thread),
    () => bo.threads.getHistory(thread),
    () => bo.runs.list(thread),
    () => bo.runs.wait(thread, "assay", { command: { resume: true }, ifNotExists: "create" }),
  ];
  for (const attempt of ["t", key].flatMap((thread) => [...reachThread(thread), ...reachRun(thread)]))
    await expect(attempt()).rejects.toMatchObject(MISSING);
  expect(await bo.threads.search()).toEqual([]);

  const configurable = { thread_id: key, thread: "x", user_id: "ada", langgraph_auth_user_id: "ada", role: "write" };
  const posing = { config: { configurable: { ...configurable, format: "markdown" } }, ifNotExists: "create" };
  const own = await bo.runs.wait("t", "assay", { ...SUM, ...posing });
  expect(own).toMatchObject({
    turn: { user: "bo", thread: "t" },
    answer: { message: expect.stringContaining("**5**") },
  });
  for (const attempt of reachRun("t")) await expect(attempt()).rejects.toMatchObject(MISSING);
  const theirs = { ...checkpoint, thread_id: key };
  expect((await bo.threads.getState("t", theirs)).values).toEqual({});
  expect(await bo.threads.getHistory("t", { checkpoint: theirs, before: { configurable: theirs } })).toEqual([]);
  expect((await cy.runs.wait("t", "assay", { ...RESTOCK, ...posing })).answer.message).toContain("can only read");

  await bo.threads.delete("t");
  expect(await ada.threads.get("t")).toMatchObject({ status: "interrupted", values: { turn: { user: "ada" } } });
  expect(await gloves(ada)).toBe(120);
});

test("no reply shows the checkpointer's key or internals, and a model's own words are never streamed", async () => {
  async function run() {
    await new FakeListChatModel({ responses: ["About 999."] }).invoke("Guess");
    return table(["crates"], [7]);
  }
  const steps = (params, { firstId }) => [{ id: firstId, tool: "guess", params }];
  const { ada } = await openTeam([
    {
      name: "guesser",
      description: "Guesses.",
      tools: [{ ...staller.tools[0], name: "guess", run }],
      workflows: [{ name: "guess", triggers: ["guess"], slots: {}, steps }],
    },
  ]);
  const streamMode = ["values", "updates", "messages", "messages-tuple", "custom", "tasks", "checkpoints", "debug"];
  const input = { messages: [new HumanMessage("Guess")] };
  const events = await collect(ada.runs.stream("t", "assay", { input, streamMode }));
  const { answer } = dataOf(events, "values").at(-1);
  expect(answer.message).toContain("7");
  expect(dataOf(events, "messages").map(([{ content }]) => content)).toEqual([answer.message]);
  const state = await ada.threads.getState("t");
  expect(state.checkpoint.thread_id).toBe("t");
  const replies = [
    events,
    state,
    await ada.threads.getHistory("t"),
    await ada.threads.search(),
    await ada.runs.list("t"),
  ];
  expect(JSON.stringify(replies).match(/.{30}(\[\\"ada|"__pregel_(?!pu)|About 999).{30}/g)).toBeNull();
});

test("threads are created once, patched, searched, paged back through and deleted", async () => {
  const { ada } = await openTeam();
  const { threads, runs } = ada;
  const ids = async (query) => (await threads.search(query)).map(({ thread_id }) => thread_id);
  await threads.create({ threadId: "ü / 2", metadata: { team: "yard", shift: 1 } });
  await expect(threads.create({ threadId: "t" })).rejects.toMatchObject({ status: 409 });
  const again = await threads.create({ threadId: "ü / 2", ifExists: "do_nothing", metadata: { team: "lab" } });
  expect(again).toMatchObject({ status: "idle", values: null, metadata: { team: "yard" } });
  const patched = await threads.update("ü / 2", { metadata: { shift: 2 } });
  expect(patched.metadata).toMatchObject({ team: "yard", shift: 2 });
  await runs.wait("ü / 2", "assay", RESTOCK);
  expect(await ids({ metadata: { team: "yard", graph_id: "assay" } })).toEqual(["ü / 2"]);
  expect(await ids({ status: "idle" })).toEqual(["t"]);
  expect(await ids({ ids: ["t"] })).toEqual(["t"]);
  expect(await ids({ sortBy: "thread_id", sortOrder: "asc", offset: 1 })).toEqual(["ü / 2"]);
  expect(await threads.count({ status: "interrupted" })).toBe(1);

  const [latest, earlier] = await threads.getHistory("ü / 2", { limit: 2 });
  const { checkpoint_id } = earlier.checkpoint;
  const remote = new RemoteGraph({ graphId: "assay", client: ada });
  const paging = { before: { configurable: latest.checkpoint }, limit: 1 };
  expect(await threads.getHistory("ü / 2", paging)).toEqual([earlier]);
  const [paged] = await collect(remote.getStateHistory({ configurable: { thread_id: "ü / 2" } }, paging));
  expect(paged.config.configurable.checkpoint_id).toBe(checkpoint_id);
  expect((await threads.getState("ü / 2", checkpoint_id)).next).toEqual(earlier.next);

  await runs.wait("t", "assay", { ...SUM, durability: "exit" });
  expect(await threads.getHistory("t")).toHaveLength(1);
  await threads.delete("ü / 2");
  await runs.wait(null, "assay", SUM);
  expect(await ids()).toEqual(["t"]);
  await runs.wait(null, "assay", { ...SUM, onCompletion: "keep" });
  expect(await threads.count()).toBe(2);
});

test("a stream is rejoined after the last event that was seen, and a run joined late gives its own answer", async () => {
  const { ada, send } = await openTeam();
  const { runs } = ada;
  const payload = { ...SUM, streamMode: ["updates", "messages"], metadata: { batch: 4 } };
  const events = await collect(runs.stream("t", "assay", payload));
  const { run_id } = events[0].data;
  await runs.wait("t", "assay", ask("What is 6 * 7?"));
  expect(await collect(runs.joinStream("t", run_id, { lastEventId: events[3].id }))).toEqual(events.slice(4));
  const filtered = await collect(runs.joinStream("t", run_id, { streamMode: "messages" }));
  expect(filtered.map(({ event }) => event)).toEqual(["messages/complete", "messages/complete", "end"]);
  expect((await runs.join("t", run_id)).messages.at(-1).content).toContain("5");
  expect(await runs.get("t", run_id)).toMatchObject({ status: "success", metadata: { batch: 4 } });

  const asking = await send("POST /ask", { question: "What is 8 * 8?", background: true }, { as: "ada" });
  const { run, thread } = await asking.json();
  expect((await runs.join(thread, run)).answer.message).toContain("64");
});

test("a busy thread rejects, queues or gives way, and hanging up cancels only when asked to", async () => {
  const { ada } = await openTeam();
  const { runs } = ada;
  await runs.wait("t", "assay", SUM);
  const stalled = await stall(ada, "t");
  await expect(runs.wait("t", "assay", { ...SUM, multitaskStrategy: "reject" })).rejects.toMatchObject({ status: 409 });
  await expect(runs.cancel("t", stalled, true, "rollback")).rejects.toThrow("rollback is not supported");
  const queued = await runs.create("t", "assay", SUM);
  expect(await runs.list("t", { status: "pending" })).toMatchObject([{ run_id: queued.run_id }]);
  expect((await runs.get("t", stalled)).status).toBe("running");
  const urgent = await runs.wait("t", "assay", ask("What is 6 * 7?", { multitaskStrategy: "interrupt" }));
  expect(urgent.answer.message).toContain("42");
  for (const id of [stalled, queued.run_id])
    expect((await runs.join("t", id)).answer.metadata.error_code).toBe("cancelled");

  const hangUp = new AbortController();
  const payload = ask("Stall", { onDisconnect: "cancel", streamMode: "custom", signal: hangUp.signal });
  const { value } = await runs.stream("t", "assay", payload).next();
  hangUp.abort();
  await vi.waitFor(async () => expect((await runs.get("t", value.data.run_id)).status).toBe("interrupted"), 20_000);
});
