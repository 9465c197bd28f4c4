// An MCP server on stdio that misbehaves on request. It notes each start and call in the file LOG.
// MODE is "mute" (never answers), "crash" (fails to start) or "stubborn" (outlives its input, and ignores SIGTERM).
import { appendFileSync, existsSync } from "node:fs";
import { createInterface } from "node:readline";

const { LOG, MODE, API_TOKEN } = process.env;
const note = (entry) => appendFileSync(LOG, `${JSON.stringify(entry)}\n`);
const text = (text) => ({ content: [{ type: "text", text }] });
let frozen = MODE === "mute";

const READS = {
  stock: () => text('{"items": [{"part": "bolt", "count": 12}, {"part": "nut", "count": 30}]}'),
  echo: (reply) => ({ content: [], ...reply }),
  environment: () => text(JSON.stringify(process.env)),
  fail: () => ({ ...text(`No access with ${API_TOKEN}`), isError: true }),
  wait: () => {},
  freeze: () => {
    frozen = true;
  },
  shape: () => text("shaped"),
};
const WRITES = { order: () => text("Ordered."), cancel: () => text("Cancelled."), die: () => process.exit(1) };
const SCHEMAS = {
  order: { properties: { part: { type: "string" } }, required: ["part"] },
  shape: {
    properties: { kind: { const: "box" }, size: { oneOf: [{ type: "number" }, { enum: ["small", "large"] }] } },
    required: ["kind"],
  },
  cancel: { properties: { id: { not: { const: 0 } } } },
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "parts", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.keys({ ...READS, ...WRITES }).map((name) => ({
      name,
      description: `The ${name} tool.`,
      inputSchema: { type: "object", ...SCHEMAS[name] },
      ...(name in READS && !existsSync(`${LOG}.changed`) && { annotations: { readOnlyHint: true } }),
    })),
  }),
  "tools/call": ({ name, arguments: input }) => {
    note({ call: name });
    return (READS[name] ?? WRITES[name])(input);
  },
};

note({ pid: process.pid });
if (MODE === "crash") throw new Error(`the token ${API_TOKEN} has expired`);
if (MODE === "stubborn") process.on("SIGTERM", () => {});
if (MODE) setTimeout(() => process.exit(), 60_000);
console.log("A banner, which is no message");
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const result = !frozen && id !== undefined && METHODS[method](params);
  if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
