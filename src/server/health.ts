import { Hono } from "hono";
import type { Env, Served } from "./served.js";

/** `/health` says that the process lives, and `/ready` that it can take a question. `/ok` is LangGraph's. */
export function healthRoutes({ runtime, runs }: Served): Hono<Env> {
  const probe = runtime.storage.db.selectFrom("threads").select("id").limit(1);
  return new Hono<Env>()
    .get("/ok", (context) => context.json({ ok: true }))
    .get("/health", (context) => context.json({ success: true, status: "ok", timestamp: runtime.now() }))
    .get("/ready", async (context) => {
      const stores = await probe.execute().catch((error) => runtime.telemetry.error("The storage is down", error));
      const status = runs.accepting ? (stores ? "ready" : "storage unreachable") : "stopping";
      return context.json({ success: status === "ready", status }, status === "ready" ? 200 : 503);
    });
}
