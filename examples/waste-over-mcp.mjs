// A specialist whose tools come from an MCP server, here `assay mcp`. It needs `npm install @langchain/mcp-adapters`.
// The setting `mcpServers` (docs/mcp.md) does this with no code. Write your own to add workflows, as this one does.
//   const assay = await createAssay({ specialists: [wasteOverMcp({ command: "assay", args: ["mcp"] })] });
//   await assay.ask("Depot acceptance");
import { MCPAdapter } from "@langchain/mcp-adapters";
import { AssayError, defineTool, defineWorkflow } from "assay-graph";
import { z } from "zod";

function tableOf(data) {
  const records = [data].flat();
  const names = [...new Set(records.flatMap(Object.keys))];
  const cell = (value = null) => (value !== null && typeof value === "object" ? JSON.stringify(value) : value);
  return { columns: names.map((name) => ({ name })), rows: records.map((row) => names.map((name) => cell(row[name]))) };
}

const adapted = (tool) =>
  defineTool({
    name: tool.name,
    description: tool.description,
    input: z.fromJSONSchema(tool.schema),
    effect: "read",
    untrusted: true,
    async run(args, { signal, idempotencyKey: id }) {
      // Only a call in this form gives the structured result, as an artifact.
      const reply = await tool.invoke({ type: "tool_call", id, name: tool.name, args }, { signal });
      if (reply.status === "error") throw new AssayError("bad_query", reply.text);
      const { data, complete } = reply.artifact.find(({ type }) => type === "mcp_structured_content").data;
      return { table: tableOf(data), complete };
    },
  });

// A model plans from the tools alone. The workflow lets one request work without one.
const acceptance = defineWorkflow({
  name: "depot acceptance",
  triggers: ["depot acceptance"],
  slots: {},
  steps: (params, { firstId }) => [{ id: firstId, tool: "depot_analytics_facility_performance", params }],
});

/** `server` is how to start the MCP server: `{ command, args }`. Only the tools that it marks read-only are taken. */
export function wasteOverMcp(server) {
  const adapter = new MCPAdapter({ servers: { depot: server } });
  return {
    name: "depot",
    description: "The waste records of another site.",
    tools: async () =>
      (await adapter.listTools()).filter((tool) => tool.metadata.annotations.readOnlyHint).map(adapted),
    workflows: [acceptance],
    close: () => adapter.close(),
  };
}
