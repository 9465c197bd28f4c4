import type { CallToolResult } from "@modelcontextprotocol/server";
import { faultOf } from "../../state/errors.js";

/** Gives a tool's output both as structured content and as JSON text, and a failure as a result. */
export async function resultOf(work: () => Promise<Record<string, unknown>>): Promise<CallToolResult> {
  try {
    const output = await work();
    return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
  } catch (error) {
    return { content: [{ type: "text", text: faultOf(error).message }], isError: true };
  }
}
