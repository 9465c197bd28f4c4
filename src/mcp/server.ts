import { McpServer } from "@modelcontextprotocol/server";
import { load } from "../../services/package.js";
import { type ReadContext, runTool, WASTE_TOOLS } from "../../services/waste/tools/index.js";
import { faultOf } from "../../state/errors.js";

const INSTRUCTIONS =
  "Waste records: facilities, producers, contracts, shipments, and what was found in them. A result whose `complete` is " +
  "false has left records out, so draw no total or rate from it. The analytics tools count every record.";

/** A server for one connection, over any transport. Writes are made at once, in the name of `user`. */
export function createMcpServer(context: ReadContext, user: string): McpServer {
  const { version } = load("assay-graph/package.json");
  const server = new McpServer({ name: "assay", version }, { instructions: INSTRUCTIONS });
  for (const tool of WASTE_TOOLS) {
    const { name, description, input: inputSchema, output: outputSchema, effect, destructive = false } = tool;
    const annotations = { readOnlyHint: effect === "read", destructiveHint: destructive, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, outputSchema, annotations }, async (input) => {
      try {
        const output = await runTool(tool, input, context, { user, route: "mcp" });
        return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
      } catch (error) {
        return { content: [{ type: "text", text: faultOf(error).message }], isError: true };
      }
    });
  }
  return server;
}
