import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openAssay, openWithModel, plan, promptOf, resultOf, scratchFile } from "../../../support/assay.js";
import { PARTS_SERVER, partsServer } from "../../../support/mcp.js";

const STOCK = "call parts stock";
const ORDER = 'call parts order with {"part": "bolt"}';
const TOKEN = "a-secret-of-the-parts-server";

async function open(entry = {}, options = {}) {
  const server = partsServer(entry);
  return { ...server, assay: await openAssay({ mcpServers: { parts: server.entry }, ...options }) };
}

function stub(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe("the configuration", () => {
  test.each([
    [{ "my files": { command: "x" } }, /mcpServers.my files.*rename it/],
    [{ parts: {} }, /either a "command"/],
    [{ parts: { command: "x", type: "sse" } }, /goes with a "command"/],
    [{ parts: { url: "ftp://127.0.0.1" } }, /starts with http/],
    [{ parts: { command: "x", trust: "order" } }, /list of tool names/],
  ])("%j is refused", (mcpServers, message) => expect(openAssay({ mcpServers })).rejects.toThrow(message));

  test("may use a name that Assay has, without taking its place", async () => {
    const { graph } = await openAssay({ mcpServers: { weather: { command: "x" }, memory: { command: "x" } } });
    expect(Object.keys(graph.nodes)).toEqual(expect.arrayContaining(["weather", "weather-mcp", "memory-mcp"]));
  });

  test("comes from a file, and a disabled server gets no node", async () => {
    const mcpServers = { parts: { ...partsServer().entry, autoApprove: [] }, "not on": { disabled: true } };
    const assay = await openAssay({ config: scratchFile("assay.json", JSON.stringify({ mcpServers })) });
    expect(resultOf(await assay.ask(STOCK)).rows.flat()).toEqual(["bolt", 12, "nut", 30]);
    expect(Object.keys((await assay.graph.getGraphAsync()).nodes)).not.toContain("not on");
  });

  test("gives a child its own secrets and none of Assay's, and no answer repeats them", async () => {
    stub({ OPENAI_API_KEY: "assays-own-key", PARTS_PASS: TOKEN });
    const env = { API_TOKEN: "${PARTS_PASS}", REGION: "${PARTS_REGION:-north}" };
    const { assay } = await open({ env });
    const { columns, rows } = resultOf(await assay.ask("call parts environment"));
    const given = Object.fromEntries(columns.map(({ name }, index) => [name, rows[0][index]]));
    expect(given).toMatchObject({ API_TOKEN: "[hidden]", REGION: "north" });
    expect(Object.keys(given)).not.toContain("OPENAI_API_KEY");
    expect((await assay.ask("call parts fail")).message).toContain("No access with [hidden]");
    const crashing = await open({ env: { ...env, MODE: "crash" } });
    expect((await crashing.assay.ask(STOCK)).message).toContain("the token [hidden] has expired");
  });

  test.each([
    [{ command: "assay-has-no-such-command" }, "there is no command assay-has-no-such-command"],
    [{ env: { API_TOKEN: "${PARTS_UNSET}" } }, "needs the variable PARTS_UNSET"],
    [{ cwd: "no/such/folder" }, "cwd of the MCP server parts does not exist"],
  ])("%j costs only that server's part of a request", async (entry, cause) => {
    const { assay } = await open(entry);
    const answer = await assay.ask(`${STOCK}; total weight`);
    expect(answer).toMatchObject({ status: "partial", message: expect.stringContaining(cause) });
    expect(answer.message).toContain("500");
  });
});

test("a tool that is not read-only waits unless it is trusted, and a read key runs neither", async () => {
  const { assay, calls } = await open({ trust: ["order"] });
  expect((await assay.ask('call parts cancel with {"id": 1}')).status).toBe("needs_approval");
  const asReader = { configurable: { thread_id: "reader", role: "read" } };
  expect((await assay.graph.invoke({ query: ORDER }, asReader)).answer.message).toContain("can only read");
  expect(calls()).toEqual([]);
  expect((await assay.ask(ORDER, { thread: "t" })).message).toContain("Ordered.");
  await assay.ask("again", { thread: "t" });
  expect(calls()).toEqual(["order"]);
});

describe("a server that", () => {
  test("restarts is connected to again, but a tool that has stopped being read-only is not called", async () => {
    const { assay, pids, calls, log } = await open();
    await assay.ask(STOCK);
    process.kill(pids()[0], "SIGKILL");
    expect((await assay.ask(STOCK)).status).toBe("answered");
    writeFileSync(`${log}.changed`, "");
    process.kill(pids()[1], "SIGKILL");
    expect((await assay.ask(STOCK)).message).toContain("so it was not called");
    expect((await assay.ask(STOCK)).status).toBe("needs_approval");
    expect(calls()).toEqual(["stock", "stock"]);
  });

  test.each([false, true])("dies during a write is not sent it again (trusted: %s)", async (trust) => {
    const { assay, calls } = await open({ trust });
    const asked = await assay.ask("call parts die", { thread: "t" });
    const answer = trust ? asked : await assay.resume("t", { approve: true });
    expect(answer.message).toMatch(/parts stopped during the call.* may have/);
    expect(calls()).toEqual(["die"]);
  });

  test("freezes is replaced", async () => {
    const { assay, calls, running } = await open({}, { timeoutMs: 6000 });
    const stopping = new AbortController();
    const frozen = assay.ask("call parts freeze", { signal: stopping.signal }).catch(() => {});
    await expect.poll(calls, { timeout: 20_000 }).toEqual(["freeze"]);
    stopping.abort();
    await frozen;
    expect((await assay.ask(STOCK)).status).toBe("answered");
    expect(running()).toHaveLength(1);
  }, 30_000);

  test("is not named is not started, not even by another specialist's tools", async () => {
    const { assay, pids } = await open({ env: { MODE: "mute" } });
    for (const question of ["Total weight by crop", "Roll a die", "Who reports to Raj?"]) await assay.ask(question);
    expect(pids()).toEqual([]);
  });

  test("never answers does not stop a model's plan, and ends with Assay", async () => {
    const { entry, running, pids } = partsServer({ env: { MODE: "mute" } });
    const { assay, requests } = await openWithModel([plan([["roll"]])], {
      mcpServers: { parts: entry },
      timeoutMs: 4000,
    });
    expect((await assay.ask("Chance it")).status).toBe("answered");
    expect(promptOf(requests[0])).toContain("The parts specialist is unavailable");
    await expect.poll(pids, { timeout: 20_000 }).toHaveLength(1);
    await assay.close();
    expect(running()).toEqual([]);
  }, 30_000);

  test("ignores SIGTERM, under a shell, does not outlive close", async () => {
    const shell = { command: "sh", args: ["-c", '"$0" "$1"; true', process.execPath, PARTS_SERVER] };
    const { assay, running } = await open({ ...shell, env: { MODE: "stubborn" } });
    await assay.ask(STOCK);
    expect(running()).toHaveLength(1);
    await assay.close();
    expect(running()).toEqual([]);
  });
});

test("50 runs with failures and aborts leave no process after close", async () => {
  const { assay, calls, pids, running } = await open({ trust: true });
  for (let run = 0; run < 50; run++) {
    const tool = run % 20 === 19 ? "die" : ["stock", "fail", "wait"][run % 3];
    const stopping = new AbortController();
    const asked = assay.ask(`call parts ${tool}`, { signal: stopping.signal }).catch(() => {});
    await expect.poll(calls, { timeout: 20_000, interval: 5 }).toHaveLength(run + 1);
    if (tool === "wait") stopping.abort();
    await asked;
  }
  expect(pids()).toHaveLength(3);
  expect(running()).toHaveLength(1);
  await assay.close();
  expect(running()).toEqual([]);
}, 90_000);

test.each(["openai", "vertex"])("a schema with const and oneOf reaches %s only as text", async (provider) => {
  const mcpServers = { parts: partsServer().entry };
  const params = { kind: "box", size: "small" };
  const planned = plan([["parts__shape", { kind: "bag" }]]);
  const repaired = plan([["parts__shape", params], ["parts__stock"]], { parts: [{ text: "stock", steps: [1] }] });
  const { assay, requests } = await openWithModel([planned, repaired, "There are 12 bolts."], {
    provider,
    mcpServers,
    maxRetries: 0,
  });
  const answer = await assay.ask("Shape a small box, and give the stock of parts");
  expect(answer.metadata.steps).toMatchObject([{ params, success: true }, { success: true }]);
  expect(promptOf(requests[0])).toContain('{ kind: "box", size?: number | "small" | "large" }');
  expect(JSON.stringify(requests[0].schema)).not.toMatch(/"(const|oneOf)"/);
});
