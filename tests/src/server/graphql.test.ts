import { setTimeout as sleep } from "node:timers/promises";
import { getIntrospectionQuery } from "graphql/index.js";
import { createClient } from "graphql-sse";
import { expect, onTestFinished, test } from "vitest";
import { CHANGE, gate, openYardServer } from "../../support/adapters.js";
import { KEYS } from "../../support/server.js";

async function open(options) {
  const server = await openYardServer(options);
  const as = (user) => async (query, variables) =>
    (await server.send("POST /graphql", { query, variables }, { as: user })).json();
  function subscribe(user, requestId) {
    const headers = { authorization: `Bearer ${KEYS[user]}` };
    const client = createClient({ url: `${server.url}/graphql`, headers, retryAttempts: 0 });
    onTestFinished(() => client.dispose());
    const query = `subscription { queryProgress(requestId: "${requestId}") { requestId phase progress message timestamp } }`;
    return client.iterate({ query });
  }
  return { ...server, ada: as("ada"), bo: as("bo"), cy: as("cy"), subscribe };
}

const EXECUTE = `mutation ($query: String!, $userId: String) { executeQuery(query: $query, userId: $userId) {
  requestId thread status message toolsUsed data analysis pending { id }
  metadata { requestId totalDurationMs timestamp error } } }`;
const START = 'mutation { startQuery(query: "Open the gate") { requestId } }';
const refusal = (code) => ({ errors: [{ extensions: { code } }] });

test("a query is answered, and shows in its own user's history, memory and metrics alone", async () => {
  const { ada, bo } = await open();
  const { executeQuery } = (await ada(EXECUTE, { query: "Total weight by crop", userId: "ada" })).data;
  const { requestId, message } = executeQuery;
  expect(executeQuery).toMatchObject({ toolsUsed: ["query"], metadata: { requestId, error: false } });
  expect(executeQuery.data[0].rows).toContainEqual(["Apples", 320]);
  await ada(EXECUTE, { query: "How many shipments are there?" });
  await ada(EXECUTE, { query: " " });

  const past = `{ getRequest(requestId: "${requestId}") { userId status response { message } }
    getRequestHistory(limit: 2) { query }
    getMemoryContext(query: "How many crops are there?") { score request { query } }
    getMetrics { totalRequests successfulRequests failedRequests } }`;
  expect((await ada(past)).data).toEqual({
    getRequest: { userId: "ada", status: "done", response: { message } },
    getRequestHistory: [{ query: " " }, { query: "How many shipments are there?" }],
    getMemoryContext: [{ score: 1, request: { query: "Total weight by crop" } }],
    getMetrics: { totalRequests: 3, successfulRequests: 2, failedRequests: 1 },
  });
  expect(await bo('{ getRequestHistory(userId: "ada") { query } }')).toMatchObject(refusal("refused"));
  expect(await bo(EXECUTE, { query: "Total weight by crop", userId: "ada" })).toMatchObject(refusal("refused"));
  expect(await bo("{ getRequestHistory(limit: 101) { query } }")).toMatchObject(refusal("bad_input"));
  expect((await bo(past)).data).toEqual({
    getRequest: null,
    getRequestHistory: [],
    getMemoryContext: [],
    getMetrics: { totalRequests: 0, successfulRequests: 0, failedRequests: 0 },
  });
});

test("a started query is followed live to its end, by its own user alone", async () => {
  const held = gate();
  const { ada, subscribe } = await open({ specialists: [held] });
  const { requestId } = (await ada(START)).data.startQuery;
  expect((await subscribe("bo", requestId).next()).value).toMatchObject(refusal("not_found"));
  for await (const { data } of subscribe("ada", requestId)) if (data.queryProgress.phase === "executing") break;
  const seen = [];
  for await (const { data } of subscribe("ada", requestId)) {
    seen.push(`${data.queryProgress.phase} ${data.queryProgress.progress}`);
    if (data.queryProgress.phase === "executing") held.release();
  }
  expect(seen).toEqual(["planning 0", "executing 0", "executing 50", "verifying 50", "completed 100"]);
});

test("a started query is cancelled by its own user alone", async () => {
  const { ada, bo, subscribe } = await open({ specialists: [gate()] });
  const { requestId } = (await ada(START)).data.startQuery;
  const cancel = `mutation { cancelQuery(requestId: "${requestId}") }`;
  expect(await bo(cancel)).toMatchObject(refusal("not_found"));
  expect(await ada(cancel)).toEqual({ data: { cancelQuery: true } });
  const phases = [];
  for await (const { data } of subscribe("ada", requestId)) phases.push(data.queryProgress.phase);
  expect(phases.at(-1)).toBe("cancelled");
});

test("a plan is given with no step run and nothing kept", async () => {
  const held = gate();
  held.release();
  const { ada, runs, statusNow } = await open({ specialists: [held] });
  const query =
    "mutation ($text: String!) { planQuery(query: $text) { planner message steps { tool effect dependsOn } } }";
  const plan = async (text) => (await ada(query, { text })).data.planQuery;
  const steps = [{ tool: "gate", effect: "read", dependsOn: [] }];
  expect(await plan("Open the gate")).toEqual({ planner: "rules", message: null, steps });
  expect((await plan(CHANGE)).steps).toMatchObject([{ effect: "write" }]);
  expect(await plan("Total zorbs by crop")).toMatchObject({ steps: [], message: expect.stringContaining("zorbs") });
  expect(await plan("")).toMatchObject({ steps: [], message: expect.stringContaining("empty") });
  expect(held.spy).not.toHaveBeenCalled();
  expect(await statusNow()).toBe("pending");
  expect(await runs.threads.list("ada", { limit: 1 })).toEqual([]);
});

test("a plan waits for room as a run does", async () => {
  const held = gate();
  const { ada, bo } = await open({ specialists: [held], maxRuns: 1 });
  await ada(START);
  await expect.poll(() => held.spy.mock.calls.length, { timeout: 60_000 }).toBe(1);
  const planned = bo('mutation { planQuery(query: "Open the gate") { planner } }');
  expect(await Promise.race([planned, sleep(500, "waiting")])).toBe("waiting");
  held.release();
  expect(await planned).toEqual({ data: { planQuery: { planner: "rules" } } });
});

test("a change is made only by its own user's decision, and never with a read key", async () => {
  const { ada, bo, cy, statusNow } = await open();
  const { thread, pending } = (await ada(EXECUTE, { query: CHANGE })).data.executeQuery;
  const decide = `mutation { decideQuery(thread: "${thread}", pendingId: "${pending.id}", approve: true) { status } }`;
  expect((await cy(EXECUTE, { query: CHANGE })).data.executeQuery.message).toContain("can only read");
  expect(await cy(decide)).toMatchObject(refusal("refused"));
  expect(await bo(decide)).toMatchObject(refusal("not_found"));
  expect(await statusNow()).toBe("pending");
  expect((await ada(decide)).data.decideQuery.status).toBe("answered");
  expect(await statusNow()).toBe("rejected");
});

test("one request cannot do the work of many, nor a GET that of a mutation, on either transport", async () => {
  const { ada, send } = await open();
  const one = 'executeQuery(query: "Total weight by crop") { status }';
  const aliases = Array.from({ length: 11 }, (_, index) => `a${index}: getMetrics { uptime }`).join(" ");
  for (const accept of ["application/json", "text/event-stream"]) {
    const options = { as: "ada", headers: { accept } };
    for (const [query, words] of [
      [`mutation { a: ${one} b: ${one} }`, "one mutation"],
      [`mutation { ...both } fragment both on Mutation { a: ${one} ... { b: ${one} } }`, "one mutation"],
      [`{ ${aliases} }`, "10 aliases"],
      [`{ ${"getMetrics { uptime } ".repeat(300)} }`, "1000 tokens"],
      ["{ nothing }", "Cannot query field"],
    ])
      expect(await (await send("POST /graphql", { query }, options)).text()).toContain(words);
    const path = `/graphql?${new URLSearchParams({ query: `mutation { ${one} }` })}`;
    expect((await send(`GET ${path}`, undefined, options)).status).toBe(405);
  }
  expect((await ada("{ getMetrics { totalRequests } }")).data.getMetrics.totalRequests).toBe(0);
  expect((await ada(getIntrospectionQuery())).data.__schema.subscriptionType.name).toBe("Subscription");
});

test("a subscription that asks for no stream is told to", async () => {
  const { send } = await open();
  const query = 'subscription { queryProgress(requestId: "any") { phase } }';
  const headers = { accept: "application/graphql-response+json" };
  const response = await send("POST /graphql", { query }, { as: "ada", headers });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining("text/event-stream")]);
});
