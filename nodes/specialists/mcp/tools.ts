import { z } from "zod";
import type { ServerTool } from "../../../services/mcp/connection.js";
import type { Link } from "../../../services/mcp/link.js";
import { AssayError } from "../../../state/errors.js";
import type { McpServer } from "../../../state/mcp-servers.js";
import { defineTool, type Tool, type ToolContext } from "../../../state/specialist.js";
import { READ_ONLY } from "../../../state/user.js";
import { listingOf, prefixOf } from "./names.js";
import { toResult } from "./to-result.js";

const DESCRIPTION_CHARACTERS = 600;
const QUOTED_CHARACTERS = 400;
const RUNS = { read: "reads", write: "needs approval", once: "trusted" };

const Arguments = z.looseObject({});
const made = new WeakMap<ServerTool[], Tool[]>();

const oneLine = (text: string, most: number) => text.replace(/\s+/g, " ").trim().slice(0, most);

function effectOf({ name, readOnly }: ServerTool, { trust }: McpServer): Tool["effect"] {
  if (readOnly) return "read";
  return (Array.isArray(trust) ? trust.includes(name) : trust) ? "once" : "write";
}

export async function toolsOf(name: string, server: McpServer, link: Link): Promise<Tool[]> {
  const listed = await link.tools();
  const tools = made.get(listed) ?? [
    listing(name, server, listed),
    ...listed.map((tool) => adapt(name, tool, effectOf(tool, server), link)),
  ];
  made.set(listed, tools);
  return tools;
}

function adapt(server: string, tool: ServerTool, effect: Tool["effect"], link: Link): Tool {
  const common = {
    name: prefixOf(server) + tool.name,
    description: oneLine(tool.description, DESCRIPTION_CHARACTERS),
    input: inputOf(tool),
    untrusted: true,
    async run(input: unknown, { signal, role, idempotencyKey }: ToolContext) {
      if (effect !== "read" && role === "read") throw new AssayError("refused", READ_ONLY);
      const reply = await link.call(tool, input, signal);
      if (!reply.failed) return toResult(reply, { server, tool: tool.name, key: idempotencyKey });
      const said = oneLine(reply.texts.join(" "), QUOTED_CHARACTERS);
      throw new AssayError("declined", `${tool.name} failed on the MCP server ${server}, which said: "${said}"`);
    },
  };
  if (effect !== "write") return { ...common, effect };
  // Every argument is shown whole, and as JSON, so that no part of one can pass for another.
  const preview = (input: unknown) => {
    const lines = Object.entries(Arguments.parse(input)).map(
      ([name, value]) => `\n- ${name}: ${JSON.stringify(value)}`,
    );
    return `Call ${tool.name} on the MCP server ${server}${lines.length > 0 ? `, with:${lines.join("")}` : "."}`;
  };
  return { ...common, effect, preview };
}

/** A server would pass over a misspelt argument, and so answer another question. */
function inputOf({ schema }: ServerTool): z.ZodType {
  const composed = ["allOf", "anyOf", "oneOf", "$ref", "patternProperties"].some((keyword) => keyword in schema);
  const closed = !composed && Object.keys(schema.properties ?? {}).length > 0;
  try {
    return z.fromJSONSchema(closed ? { additionalProperties: false, ...schema } : schema);
  } catch {
    // zod lacks some of JSON Schema. The adapter checks all of it before a call is sent.
    return Arguments.meta({ properties: schema.properties, required: schema.required });
  }
}

function listing(name: string, server: McpServer, listed: ServerTool[]): Tool {
  const parametersOf = ({ schema: { properties, required } }: ServerTool) =>
    Object.keys(properties ?? {}).map((key) => ([required].flat().includes(key) ? key : `${key}?`));
  return defineTool({
    name: listingOf(name),
    description: `Lists the tools of the MCP server ${name}.`,
    input: z.strictObject({}),
    effect: "read",
    analyses: true,
    untrusted: true,
    suits: (topic) => /\b(tools?|mcp)\b/i.test(topic),
    run: () => ({
      table: {
        columns: ["tool", "parameters", "runs", "description"].map((name) => ({ name })),
        rows: listed.map((tool) => [
          tool.name,
          parametersOf(tool).join(", "),
          RUNS[effectOf(tool, server)],
          oneLine(tool.description, DESCRIPTION_CHARACTERS),
        ]),
      },
      interpretation: `The tools of the MCP server ${name}`,
      source: name,
    }),
  });
}
