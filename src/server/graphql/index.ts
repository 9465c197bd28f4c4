import { Hono } from "hono";
import { onFirstUse } from "../../../services/on-first-use.js";
import type { Env, Served } from "../served.js";

/** GraphQL over HTTP, and over server-sent events. Its libraries load with the first request. */
export function graphqlRoutes(served: Served): Hono<Env> {
  const handler = onFirstUse(async () => (await import("./handler.js")).graphqlHandler(served));
  return new Hono<Env>().on(["GET", "POST"], "/graphql", async (context) => {
    return (await handler.get())(context.req.raw, context.get("caller"));
  });
}
