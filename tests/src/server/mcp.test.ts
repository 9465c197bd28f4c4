import { MCPAdapter } from "@langchain/mcp-adapters";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { CHANGE, gate, openYardServer } from "../../support/adapters.js";
import { KEYS } from "../../support/server.js";
import { audited } from "../../support/yard.js";

const headersOf = (user) => ({ authorization: `Bearer ${KEYS[user]}` });

describe.each(["legacy", "auto"])("the official client, negotiating as %s", (mode) => {
  async function connect({ url }, user) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const requestInit = { headers: headersOf(user) };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
    onTestFinished(() => client.close());
    const { tools } = await client.listTools();
    return { tools, call: (name, input, options) => client.callTool({ name, arguments: input }, options) };
  }

  test("writes in its user's name, and with a read key is offered no write and makes none", async () => {
    const server = await openYardServer();
    const [bo, cy] = [await connect(server, "bo"), await connect(server, "cy")];
    expect(bo.tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["ask", "decide", "sql", "database_reset"]),
    );
    expect(cy.tools).toEqual(bo.tools.filter(({ annotations }) => annotations.readOnlyHint));
    const change = { id: "S12", status: "delivered" };
    await expect(cy.call("shipments_update", change)).rejects.toThrow("not found");
    expect((await cy.call("shipments_get", { id: "S12" })).structuredContent.data.status).toBe("pending");
    await bo.call("shipments_update", change);
    expect(await audited(server.runtime.settings.home)).toMatchObject([{ user: "bo", route: "mcp" }]);
  });

  test("asks with progress, follows up, and decides on a change that asking did not make", async () => {
    const server = await openYardServer();
    const [ada, bo] = [await connect(server, "ada"), await connect(server, "bo")];
    const told = [];
    const onprogress = ({ message }) => told.push(message);
    const { structuredContent: first } = await ada.call("ask", { question: "Total weight by crop" }, { onprogress });
    expect(first.table.rows).toContainEqual(["Apples", 320]);
    expect(told).toContain("Step 0 (query) has begun");
    const { thread } = first;
    const second = await ada.call("ask", { question: "Only North", thread });
    expect(JSON.parse(second.content[0].text).table.rows).toContainEqual(["Apples", 120]);
    expect(await ada.call("ask", { question: " " })).toMatchObject({ isError: true });

    const { pending } = (await ada.call("ask", { question: CHANGE, thread })).structuredContent;
    const decision = { thread, id: pending.id, approve: true };
    expect(await bo.call("decide", decision)).toMatchObject({ isError: true });
    expect(await server.statusNow()).toBe("pending");
    expect(ada.tools.find(({ name }) => name === "decide").annotations.destructiveHint).toBe(true);
    expect((await ada.call("decide", decision)).structuredContent.status).toBe("answered");
    expect(await server.statusNow()).toBe("rejected");
  });
});

test("hanging up cancels a question", async () => {
  const held = gate();
  const { send, runs } = await openYardServer({ specialists: [held] });
  const params = { name: "ask", arguments: { question: "Open the gate" } };
  const headers = { accept: "application/json, text/event-stream" };
  const response = await send(
    "POST /mcp",
    { jsonrpc: "2.0", id: 1, method: "tools/call", params },
    { as: "ada", headers },
  );
  await expect.poll(() => held.spy.mock.calls, { timeout: 10_000 }).toHaveLength(1);
  await response.body.cancel();
  const listed = () => runs.list({ user: "ada", role: "write" }, { limit: 5 });
  await expect.poll(listed, { timeout: 10_000 }).toMatchObject([{ status: "cancelled" }]);
});

test("a batch, which would count as one request, is refused", async () => {
  const { send } = await openYardServer();
  const batch = JSON.stringify([1, 2].map((id) => ({ jsonrpc: "2.0", id, method: "tools/list" })));
  const response = await send("POST /mcp", batch, { as: "ada" });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining("not a batch")]);
});

test("LangChain's adapter asks", async () => {
  const { url } = await openYardServer();
  const adapter = new MCPAdapter({ servers: { assay: { url: `${url}/mcp`, headers: headersOf("cy") } } });
  onTestFinished(() => adapter.close());
  const ask = (await adapter.listTools()).find(({ name }) => name.endsWith("ask"));
  const call = { type: "tool_call", id: "1", name: ask.name, args: { question: "How many shipments are there?" } };
  expect(JSON.parse((await ask.invoke(call)).text)).toMatchObject({ status: "answered", table: { rows: [[4]] } });
});
