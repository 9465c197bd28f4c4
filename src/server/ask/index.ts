import { Hono } from "hono";
import type { Env, Served } from "../served.js";
import { overview } from "./overview.js";
import { resultRoutes } from "./results.js";
import { runRoutes } from "./runs.js";
import { threadRoutes } from "./threads.js";

/** `POST /ask`, and the routes under `/assay` that the page uses. */
export function askRoutes(served: Served): Hono<Env> {
  return new Hono<Env>()
    .route("/", runRoutes(served))
    .route("/assay/threads", threadRoutes(served))
    .route("/assay/results", resultRoutes(served))
    .get("/assay/overview", async (context) => context.json(await overview(served.runtime, context.get("caller"))));
}
