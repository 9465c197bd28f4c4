import type { RunnableConfig } from "@langchain/core/runnables";
import { NIL } from "@langchain/core/utils/uuid";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { AssayGraph } from "../../graph.js";
import { type Identity, identity } from "../../turns.js";
import type { Env, Served } from "../served.js";
import { ASSISTANT } from "./assistants.js";
import { bodyOf, checked, Metadata, Paging } from "./checked.js";
import { JSON_TYPE, publicJson } from "./public-json.js";

/** Only the id is kept: the thread is always the one in the path. */
export const Checkpoint = z
  .object({
    checkpoint_id: z.guid().nullish(),
    checkpoint_ns: z.literal("", "must be empty, since the graph has no subgraphs").nullish(),
  })
  .transform(({ checkpoint_id }) => ({ checkpoint_id: checkpoint_id ?? undefined }));

const Before = z.union([
  z.guid(),
  z.object({ configurable: Checkpoint }).transform(({ configurable }) => configurable.checkpoint_id),
  Checkpoint.transform(({ checkpoint_id }) => checkpoint_id),
]);

const At = z.object({ checkpoint: Checkpoint.optional() });
/** PostgreSQL cannot compare JSON that holds a NUL. */
const Filter = Metadata.refine((filter) => !JSON.stringify(filter).includes("\\u0000"), "cannot hold a NUL character");
const History = At.extend({ limit: Paging.limit, before: Before.optional(), metadata: Filter.optional() });

/** LangGraph's own server, on a copy of the graph that can read one thread of one user and nothing else. */
async function embedded({ graph, runtime }: Served, { thread_id }: Identity) {
  const { createEmbedServer } = await import("@langchain/langgraph-api/experimental/embed");
  const own = ({ configurable }: RunnableConfig) => ({
    configurable: { thread_id, checkpoint_id: configurable?.checkpoint_id },
  });
  const readers: Pick<AssayGraph, "getState" | "getStateHistory"> = {
    getState: (config, options) => graph.getState(own(config), options),
    getStateHistory: (config, options) => graph.getStateHistory(own(config), options),
  };
  const readOnly = () => Promise.reject(new AssayError("internal", "The embedded server may only read."));
  return createEmbedServer({
    graph: { [ASSISTANT.graph_id]: Object.assign(graph.withConfig({}), readers) },
    checkpointer: runtime.storage.checkpointer,
    threads: { get: async () => ({ thread_id, metadata: ASSISTANT }), set: readOnly, delete: readOnly },
  }).onError((error) => {
    throw error;
  });
}

export function stateRoutes(served: Served): Hono<Env> {
  async function read(context: Context<Env, "/threads/:thread">, route: "state/checkpoint" | "history", body: object) {
    const where = identity(context.req.param("thread"), context.get("caller").user);
    await served.runs.threads.get(where.user_id, where.thread);
    const server = await embedded(served, where);
    // It takes only a UUID for a thread, whereas Assay's may have any name.
    const init = { method: "POST", headers: JSON_TYPE, body: JSON.stringify(body) };
    const reply = await server.request(`/threads/${NIL}/${route}`, init);
    if (!reply.ok) throw new AssayError("internal", `The thread could not be read: ${await reply.text()}`);
    return context.body(publicJson(await reply.json(), where), 200, JSON_TYPE);
  }

  return new Hono<Env>()
    .get("/threads/:thread/state/:checkpoint_id?", (context) =>
      read(context, "state/checkpoint", { checkpoint: checked(Checkpoint, context.req.param()) }),
    )
    .post("/threads/:thread/state/checkpoint", async (context) =>
      read(context, "state/checkpoint", await bodyOf(context.req, At)),
    )
    .post("/threads/:thread/history", async (context) => read(context, "history", await bodyOf(context.req, History)));
}
