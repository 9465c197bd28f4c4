import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { openYardServer } from "../../../support/adapters.js";
import { openAssay, resultOf } from "../../../support/assay.js";
import { KEYS } from "../../../support/server.js";

/** A server of before July 2026, which keeps sessions and forgets them when it restarts. */
async function sessionServer() {
  const [sessions, calls] = [new Set(), []];
  const tools = [
    { name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
    { name: "order", inputSchema: { type: "object" } },
  ];
  const server = createServer(async (request, response) => {
    let session = request.headers["mcp-session-id"];
    if (request.method === "DELETE") sessions.delete(session);
    if (request.method !== "POST") return response.writeHead(request.method === "GET" ? 405 : 200).end();
    const { id, method, params } = await json(request);
    if (method === "initialize") {
      session = randomUUID();
      sessions.add(session);
    }
    if (!sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") calls.push(params.name);
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "s", version: "1" },
      },
      "tools/list": { tools },
      "tools/call": { content: [{ type: "text", text: "Done." }] },
    }[method];
    response.writeHead(200, { "content-type": "application/json", "mcp-session-id": session });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, sessions, calls, stop };
}

test("after a restart a read and a write each arrive once, and close leaves no session", async () => {
  const { url, sessions, calls } = await sessionServer();
  const assay = await openAssay({ mcpServers: { shop: { type: "http", url, trust: true } }, offline: true });
  for (const tool of ["look", "look", "order"]) {
    sessions.clear();
    expect((await assay.ask(`call shop ${tool}`)).message).toContain("Done.");
  }
  expect([calls, sessions.size]).toEqual([["look", "look", "order"], 1]);
  await assay.close();
  expect(sessions.size).toBe(0);
});

test("a server that has gone is named", async () => {
  const { url, stop } = await sessionServer();
  const assay = await openAssay({ mcpServers: { shop: { url } } });
  await assay.ask("call shop look");
  stop();
  const answer = await assay.ask("call shop look; total weight");
  expect(answer).toMatchObject({ status: "partial", message: expect.stringContaining("shop could not be reached") });
});

test("offline forbids an address that is not loopback", async () => {
  const fetched = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No request may be made"));
  onTestFinished(() => fetched.mockRestore());
  const assay = await openAssay({ mcpServers: { shop: { url: "https://shop.invalid/mcp" } }, offline: true });
  expect((await assay.ask("call shop look")).message).toContain("because Assay is offline");
  expect(fetched).not.toHaveBeenCalled();
});

test("another Assay is a server, with a key from a variable", async () => {
  const url = `${(await openYardServer()).url}/mcp`;
  vi.stubEnv("DEPOT_PASS", KEYS.cy);
  onTestFinished(() => void vi.unstubAllEnvs());
  const headers = { Authorization: "Bearer ${DEPOT_PASS}" };
  const assay = await openAssay({ mcpServers: { depot: { url, headers }, locked: { url } } });
  const cut = await assay.ask('call depot shipments_list with {"limit": 3}');
  expect([cut.status, resultOf(cut).row_count, resultOf(cut).complete]).toEqual(["partial", 3, false]);
  expect((await assay.ask("What tools does locked have?")).message).toContain("locked refused the key");
});
