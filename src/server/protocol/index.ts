import { Hono } from "hono";
import { AssayError } from "../../../state/errors.js";
import { ThreadName } from "../../../state/run.js";
import type { Env, Served } from "../served.js";
import { assistantRoutes } from "./assistants.js";
import { checked, unsupported } from "./checked.js";
import { runRoutes } from "./runs.js";
import { stateRoutes } from "./state.js";
import { threadRoutes } from "./threads.js";

/** The rest of the protocol: methods, paths, what they are called, and what to do instead. */
const REFUSED: [string[], string[], string, string][] = [
  [["POST", "PATCH"], ["/threads/:thread/state"], "updating state", "Only a run writes a thread's state."],
  [["POST"], ["/threads/:thread/copy"], "copying a thread", "A copy could replay an approval. Start a new thread."],
  [["POST"], ["/threads/prune"], "pruning by request", "Delete each thread."],
  [["ALL"], ["/runs/crons/*", "/threads/:thread/runs/crons"], "crons", "Start the run from your own scheduler."],
  [["POST"], ["/runs/batch", "/runs/cancel"], "batches of runs", "Send a request for each run."],
  [["DELETE"], ["/threads/:thread/runs/:run"], "deleting a run", "Cancel it, or delete its thread."],
  [["ALL"], ["/threads/:thread/stream/*", "/threads/:thread/commands"], "thread streams", "Stream each run."],
  [["ALL"], ["/store/*"], "the store", "The graph keeps nothing there."],
  [["PATCH", "DELETE"], ["/assistants/:assistant"], "changing assistants", "Give each run its context."],
  [["POST"], ["/assistants", "/assistants/:assistant/:version"], "further assistants or versions", 'Use "assay".'],
];

/** The LangGraph server protocol, for `@langchain/langgraph-sdk` and `RemoteGraph`. */
export function protocolRoutes(served: Served): Hono<Env> {
  const app = new Hono<Env>().use("/threads/:thread/*", ({ req }, next) => {
    checked(ThreadName, req.param("thread"));
    return next();
  });
  for (const [methods, paths, what, advice] of REFUSED) {
    app.on(methods, paths, () => {
      throw new AssayError("bad_input", unsupported(what, advice));
    });
  }
  for (const routes of [assistantRoutes, threadRoutes, stateRoutes, runRoutes]) app.route("/", routes(served));
  return app;
}
