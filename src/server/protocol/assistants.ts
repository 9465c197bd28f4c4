import { createRequire } from "node:module";
import { v5 as uuid } from "@langchain/core/utils/uuid";
import { Hono } from "hono";
import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { Env, Served } from "../served.js";
import { bodyOf, Metadata, Paging } from "./checked.js";
import { holds, selected } from "./search.js";

const GRAPH_ID = "assay";
/** LangGraph's own server derives an assistant's id from its graph's name in this namespace. */
const NAMESPACE = "6ba7b821-9dad-11d1-80b4-00c04fd430c8";
export const ASSISTANT = { graph_id: GRAPH_ID, assistant_id: uuid(GRAPH_ID, NAMESPACE) };

export function demandAssistant(id: string): void {
  if (!Object.values(ASSISTANT).includes(id))
    throw new AssayError("not_found", `There is no assistant "${id}". Use "${GRAPH_ID}".`);
}

const Search = z.strictObject({
  ...Paging,
  graph_id: z.string().optional(),
  name: z.string().default(""),
  metadata: Metadata.optional(),
  select: z.array(z.string()).optional(),
  sort_by: z.string().optional(),
  sort_order: z.string().optional(),
});

const versionOf = (name: string) => String(createRequire(import.meta.url)(`${name}/package.json`).version);

/** There is one assistant, and it is the same for every user. */
export function assistantRoutes({ graph }: Served): Hono<Env> {
  const started = new Date();
  const assistant = {
    ...ASSISTANT,
    name: GRAPH_ID,
    description: null,
    version: 1,
    config: {},
    context: {},
    metadata: { created_by: "system" },
    created_at: started,
    updated_at: started,
  };
  const matching = ({ graph_id = GRAPH_ID, name, metadata }: z.infer<typeof Search>) =>
    graph_id === GRAPH_ID && GRAPH_ID.includes(name.toLowerCase()) && holds(assistant.metadata, metadata)
      ? [assistant]
      : [];
  const parts = {
    "": async () => assistant,
    "/graph": async () => (await graph.getGraphAsync()).toJSON(),
    "/subgraphs/:namespace?": async () => ({}),
    "/schemas": async () => {
      const { getRuntimeGraphSchema } = await import("@langchain/langgraph-api/schema");
      const { input, output, state, config } = (await getRuntimeGraphSchema(graph)) ?? {};
      const settings = { config_schema: config, context_schema: config };
      return { graph_id: GRAPH_ID, input_schema: input, output_schema: output, state_schema: state, ...settings };
    },
  };

  const app = new Hono<Env>()
    .get("/info", (context) =>
      context.json({
        version: versionOf("@langchain/langgraph-api"),
        langgraph_js_version: versionOf("@langchain/langgraph"),
        context: "js",
        flags: { assistants: true, crons: false, langsmith: false },
      }),
    )
    .post("/assistants/count", async (context) => context.json(matching(await bodyOf(context.req, Search)).length))
    .post("/assistants/search", async (context) => {
      const search = await bodyOf(context.req, Search);
      const page = matching(search).slice(search.offset);
      return context.json(page.map((found) => selected(found, search.select)));
    });
  for (const [path, read] of Object.entries(parts)) {
    app.get(`/assistants/:assistant${path}`, async (context) => {
      demandAssistant(context.req.param("assistant") ?? "");
      return context.json(await read());
    });
  }
  return app;
}
