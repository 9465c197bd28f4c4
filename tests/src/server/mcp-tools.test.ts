import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { PROFILES } from "../../../services/research/profiles.js";
import { gate, openYardServer } from "../../support/adapters.js";
import { MODEL_NAMES, scriptedServer } from "../../support/assay.js";
import { partsServer } from "../../support/mcp.js";
import { KEYS, openServer, TEAM } from "../../support/server.js";

async function connect({ url }, user) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${KEYS[user]}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  async function call(name, input) {
    const { structuredContent, content } = await client.callTool({ name, arguments: input });
    return structuredContent ?? content[0].text;
  }
  return { client, tools, call };
}

test("SQL has a step's guard, says when rows are left out, and reads only the caller's uploads", async () => {
  const parts = partsServer();
  const server = await openYardServer({ mcpServers: { parts: { ...parts.entry, trust: true } } });
  await server.runtime.uploads.add("ada", "kilns.csv", [Buffer.from("kiln,litres\nOld,300\nNew,450\n")]);
  const [ada, cy] = [await connect(server, "ada"), await connect(server, "cy")];
  expect((await ada.call("overview", { table: "kilns" })).table.rows.map(([name]) => name)).toEqual(["kiln", "litres"]);
  const sql = "SELECT sum(litres) AS litres FROM kilns";
  expect(await ada.call("sql", { sql })).toMatchObject({ table: { rows: [[750]] }, complete: true });
  expect(await cy.call("sql", { sql })).toMatch(/kilns/);
  expect(await cy.call("sql", { sql: "DELETE FROM harvest" })).toMatch(/SELECT/);
  expect(await cy.call("sql", { query: "SELECT 1" })).toMatch(/do not fit sql/);
  const many = await cy.call("sql", {
    sql: "SELECT a.crop FROM harvest a, harvest b, harvest c, harvest d, harvest e",
  });
  expect([many.table.rows.length, many.table.row_count, many.complete]).toEqual([1000, 3125, false]);
  expect((await cy.call("roll", { dice: 2, throws: 3 })).table.row_count).toBe(3);
  expect(await cy.call("roll", { sides: 1 })).toContain("from 2 to 1000");
  const reads = ({ tools }) => tools.find(({ name }) => name === "ask").annotations.readOnlyHint;
  expect([reads(ada), reads(cy), parts.pids()]).toEqual([false, true, []]);
});

test("a step and a generated text wait for room as a run does", async () => {
  const held = gate();
  await scriptedServer("openai", ["Clay meets fire."]);
  const settings = { specialists: [held], maxRuns: 1, modelName: MODEL_NAMES.openai, writer: "template" };
  const { call } = await connect(await openYardServer(settings), "ada");
  const asked = call("ask", { question: "Open the gate" });
  await expect.poll(() => held.spy.mock.calls.length, { timeout: 60_000 }).toBe(1);
  const waiting = [call("roll", { throws: 3 }), call("generate", { request: "Kilns" })];
  expect(await Promise.race([...waiting, sleep(500, "waiting")])).toBe("waiting");
  held.release();
  expect(await Promise.all([asked, ...waiting])).toMatchObject([
    { status: "answered" },
    { table: { row_count: 3 } },
    { text: "Clay meets fire." },
  ]);
});

test("the team, travel and search tools answer or say what they lack", async () => {
  const { call, tools } = await connect(await openServer({ data: [], offline: true, serveKeys: TEAM }), "cy");
  expect((await call("team_members", { person: "Raj", depth: 1 })).table.rows.flat()).toContain("Priya Nair");
  expect((await call("team_manager", { person: "Priya" })).table.rows.flat()).toContain("Raj Mehta");
  expect((await call("travel_guide", { place: "Udaipur" })).table.row_count).toBeGreaterThan(0);
  expect(JSON.stringify(await call("country_facts", { country: "Peru" }))).toContain("Lima");
  expect(await call("web_search", { query: "kilns" })).toContain("AGENT_TAVILY_KEY");
  expect(tools.filter(({ name }) => name === "cypher" || name === "generate")).toEqual([]);
});

test("the profiles are prompts, and with a model a tool whose text is labelled", async () => {
  const { requests } = await scriptedServer("openai", ["Clay meets fire."]);
  const { client, call } = await connect(await openYardServer({ modelName: MODEL_NAMES.openai }), "cy");
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(["general", "summarize", "explain", "creative"]);
  const { messages } = await client.getPrompt({ name: "explain", arguments: { request: "Kilns" } });
  expect(messages.map(({ content }) => content.text)).toEqual([PROFILES.explain.system, "Kilns"]);
  const { label, system } = PROFILES.creative;
  expect(await call("generate", { profile: "creative", request: "A kiln" })).toEqual({
    text: "Clay meets fire.",
    label,
  });
  expect(requests[0].system).toBe(system);
});
