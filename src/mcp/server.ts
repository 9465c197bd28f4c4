import { McpServer } from "@modelcontextprotocol/server";
import { load } from "../../services/package.js";
import type { Runtime } from "../../services/runtime.js";
import { runTool, WASTE_TOOLS } from "../../services/waste/tools/index.js";
import type { Caller } from "../../state/user.js";
import { addProfiles } from "./profiles.js";
import { resultOf } from "./result-of.js";
import type { WhenRoom } from "./run-for.js";
import { addStepTools } from "./step-tools.js";

const INSTRUCTIONS =
  "Waste records: facilities, producers, contracts, shipments, and what was found in them. A result whose `complete` is " +
  "false has left records out, so draw no total or rate from it. The analytics tools count every record. For any other " +
  "table, call overview and then sql.";

/** A server for one connection, over any transport. Writes are made at once, and a reader is offered none. */
export async function createMcpServer(runtime: Runtime, caller: Caller, whenRoom: WhenRoom): Promise<McpServer> {
  const { user, role } = caller;
  const context = { waste: await runtime.waste.own(), now: runtime.now, settings: runtime.settings };
  const { version } = load("assay-graph/package.json");
  // Told that the tools never change, a client holds no connection open to hear of it.
  const capabilities = { tools: { listChanged: false }, prompts: { listChanged: false } };
  const server = new McpServer({ name: "assay", version }, { instructions: INSTRUCTIONS, capabilities });
  for (const tool of WASTE_TOOLS.filter(({ effect }) => effect === "read" || role === "write")) {
    const { name, description, input: inputSchema, output: outputSchema, effect, destructive = false } = tool;
    const annotations = { readOnlyHint: effect === "read", destructiveHint: destructive, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, outputSchema, annotations }, (input) =>
      resultOf(() => runTool(tool, input, context, { user, route: "mcp" })),
    );
  }
  await addStepTools(server, runtime, caller, whenRoom);
  addProfiles(server, runtime, caller, whenRoom);
  return server;
}
