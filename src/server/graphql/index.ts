import { Hono } from "hono";
import type { Env, Served } from "../served.js";

/** GraphQL over HTTP, and over server-sent events. Its libraries load with the first request. */
export function graphqlRoutes(served: Served): Hono<Env> {
  const open = async () => (await import("./handler.js")).graphqlHandler(served);
  let handler: ReturnType<typeof open> | undefined;
  return new Hono<Env>().on(["GET", "POST"], "/graphql", async (context) => {
    handler ??= open();
    return (await handler)(context.req.raw, context.get("caller"));
  });
}
