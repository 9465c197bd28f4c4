import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { load } from "../../services/package.js";
import { type ReadContext, runTool, WASTE_TOOLS } from "../../services/waste/tools/index.js";
import { faultOf } from "../../state/errors.js";
import type { Caller } from "../../state/user.js";

const INSTRUCTIONS =
  "Waste records: facilities, producers, contracts, shipments, and what was found in them. A result whose `complete` is " +
  "false has left records out, so draw no total or rate from it. The analytics tools count every record.";

/** Gives a tool's output both as structured content and as JSON text, and a failure as a result. */
export async function resultOf(work: () => Promise<Record<string, unknown>>): Promise<CallToolResult> {
  try {
    const output = await work();
    return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
  } catch (error) {
    return { content: [{ type: "text", text: faultOf(error).message }], isError: true };
  }
}

/** A server for one connection, over any transport. Writes are made at once, and a reader is offered none. */
export function createMcpServer(context: ReadContext, { user, role }: Caller): McpServer {
  const { version } = load("assay-graph/package.json");
  // Told that the tools never change, a client holds no connection open to hear of it.
  const capabilities = { tools: { listChanged: false } };
  const server = new McpServer({ name: "assay", version }, { instructions: INSTRUCTIONS, capabilities });
  for (const tool of WASTE_TOOLS.filter(({ effect }) => effect === "read" || role === "write")) {
    const { name, description, input: inputSchema, output: outputSchema, effect, destructive = false } = tool;
    const annotations = { readOnlyHint: effect === "read", destructiveHint: destructive, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, outputSchema, annotations }, (input) =>
      resultOf(() => runTool(tool, input, context, { user, route: "mcp" })),
    );
  }
  return server;
}
