import { Hono } from "hono";
import { onFirstUse } from "../../services/on-first-use.js";
import { AssayError } from "../../state/errors.js";
import { bodyOf } from "./request.js";
import type { Env, Served } from "./served.js";

/** MCP over streamable HTTP. Its library loads with the first call. */
export function mcpRoutes(served: Served): Hono<Env> {
  const handler = onFirstUse(async () => (await import("../mcp/http.js")).mcpHandler(served));
  return new Hono<Env>().on(["GET", "POST", "DELETE"], "/mcp", async (context) => {
    const body = await bodyOf(context.req);
    // A batch would pass the rate limit as one request. MCP has had none since its revision of June 2025.
    if (Array.isArray(body)) throw new AssayError("bad_input", "Send one JSON-RPC message at a time, not a batch.");
    return (await handler.get())(context.req.raw, body, context.get("caller"));
  });
}
