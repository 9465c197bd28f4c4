import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { wasteOverMcp } from "../../examples/waste-over-mcp.mjs";
import { portableSchema } from "../../services/models/portable-schema.js";
import { WASTE_TOOLS } from "../../services/waste/tools/index.js";
import { HARVEST, openAssay, openWithModel, plan, resultOf, scratchFile } from "../support/assay.js";
import { partsServer } from "../support/mcp.js";
import { many, openRecords, READS, USUAL } from "../support/waste-tools.js";

const OTHERS = "overview sql team_members team_manager ask_chat travel_guide country_facts web_search roll".split(" ");
const records = await openRecords();
const flags = ["--home", records.home, "--now", "2025-06-15T12:00", "--time-zone", "Europe/Brussels"];
const server = { command: process.execPath, args: ["--import", "tsx", "src/cli/main.ts", "mcp", ...flags] };
beforeEach(() => records.fill());
afterAll(records.close);

describe("the official client", () => {
  const client = new Client({ name: "test", version: "1" });
  const call = (name, input) => client.callTool({ name, arguments: input });
  let tools = [];
  beforeAll(async () => {
    await client.connect(new StdioClientTransport(server));
    ({ tools } = await client.listTools());
  });
  afterAll(() => client.close());

  test("lists the tools with output schemas, hints and portable parameters", () => {
    expect(WASTE_TOOLS).toHaveLength(51);
    expect(tools.map(({ name }) => name)).toEqual([...WASTE_TOOLS.map(({ name }) => name), ...OTHERS]);
    for (const { name, annotations, inputSchema, outputSchema } of tools) {
      expect(outputSchema.type).toBe("object");
      expect(annotations, name).toMatchObject({
        readOnlyHint: !/_(create|update|delete|reset)$/.test(name),
        destructiveHint: /_(update|delete|reset)$/.test(name),
      });
      expect(Object.keys(portableSchema(inputSchema)?.properties ?? {})).toEqual(Object.keys(inputSchema.properties));
    }
  });

  test.each(READS)("gets from %s what the tool gives in process", async (name, input) => {
    const { structuredContent, content } = await call(name, input);
    expect(structuredContent).toEqual(await records.call(name, input));
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  });

  test.each(Object.entries(USUAL))("writes %s, into the audit log too", async (kind, usual) => {
    const data = { ...usual, id: "new" };
    expect((await call(`${kind}_create`, data)).structuredContent.data).toEqual(data);
    expect(await records.audit.find({}, 1)).toMatchObject([{ action: "create", kind, route: "mcp" }]);
    expect((await call(`${kind}_update`, { id: "new" })).structuredContent.data).toEqual(data);
    if (kind.startsWith("shipment_")) return;
    expect((await call(`${kind}_delete`, { id: "new" })).structuredContent.message).toMatch(/^Deleted/);
    await expect(records.context.waste.get(kind, "new")).rejects.toMatchObject({ code: "not_found" });
  });

  test.each([
    ["shipments_get", { id: "nothing" }, "no shipment"],
    ["shipments_list", { colour: "red" }, "colour"],
    ["facilities_delete", { id: "yard" }, "refers to it"],
    ["database_reset", { confirm: false }, "confirm"],
  ])("is told why %s fails with %j", async (name, input, words) => {
    expect(await call(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(words) }],
    });
  });

  test("resets the store once it confirms", async () => {
    expect((await call("database_reset", { confirm: true })).structuredContent.data.shipments).toBe(1);
    expect((await records.context.waste.counts()).shipments).toBe(0);
  });
});

test("stdout holds nothing but protocol, and the server ends with its input", async () => {
  const child = spawn(server.command, server.args);
  onTestFinished(() => void child.kill());
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const requests = [
    { id: 1, method: "initialize", params },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "shipments_get", arguments: { id: "nothing" } } },
  ];
  const closed = once(child, "close");
  child.stdin.write(`not JSON\n${requests.map((one) => `${JSON.stringify({ jsonrpc: "2.0", ...one })}\n`).join("")}`);
  const ids = [];
  for await (const line of createInterface(child.stdout)) {
    if (ids.push(JSON.parse(line).id) === 2) child.stdin.end();
  }
  expect(ids).toEqual([1, 2]);
  expect(await closed).toEqual([0, null]);
});

describe("the graph, through the LangChain adapter", () => {
  test("answers with no model", async () => {
    await records.fill({ inspections: many(3, (index) => ({ status: index ? "accepted" : "rejected" })) });
    const assay = await openAssay({ specialists: [wasteOverMcp(server)] });
    const answer = await assay.ask("Depot acceptance");
    expect(answer).toMatchObject({ status: "answered", tools_used: ["depot_analytics_facility_performance"] });
    expect(resultOf(answer).rows).toEqual([["yard", "Quay Yard", "Ghent (North)", 4, 3, 1, 0, 75]]);
    expect(answer.message).toContain("75");
  });

  test("runs a model's plan, and calls a cut list partial", async () => {
    await records.fill({ shipments: many(3) });
    const planned = plan([["depot_shipments_list", { status: ["delivered", "pending"], limit: 2 }]]);
    const { assay } = await openWithModel([planned], { specialists: [wasteOverMcp(server)] });
    const answer = await assay.ask("Which shipments has the depot had?");
    expect(answer.status).toBe("partial");
    expect(resultOf(answer).rows.map(([id]) => id)).toEqual(["lot", "n0"]);
  });
});

test("as one of mcpServers it reads --data, and starts none of its own configuration's servers", async () => {
  const parts = partsServer();
  const config = scratchFile("assay.json", JSON.stringify({ mcpServers: { parts: parts.entry } }));
  const args = [...server.args, "--config", config, "--data", scratchFile("harvest.csv", HARVEST)];
  const assay = await openAssay({ mcpServers: { depot: { ...server, args } } });
  const answer = await assay.ask('call depot sql with {"sql": "SELECT sum(weight_kg) AS kg FROM harvest"}');
  expect(resultOf(answer).rows).toEqual([[500]]);
  expect(parts.pids()).toEqual([]);
});
