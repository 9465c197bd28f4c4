import { randomUUID } from "node:crypto";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { Registry } from "prom-client";
import { logs } from "../../services/telemetry/logs.js";
import { metrics } from "../../services/telemetry/metrics.js";
import { redact } from "../../state/redact.js";
import type { Env, Served } from "./served.js";

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

export function metricsRoutes({ runtime }: Served): Hono<Env> {
  const registry = new Registry();
  runtime.telemetry.listen(metrics(registry, runtime.settings));
  return new Hono<Env>().get("/metrics", async (context) =>
    context.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  );
}

/** Starts the server's log, and gives each request an id and a span. */
export function observeRequests({ runtime: { telemetry, settings } }: Served): MiddlewareHandler<Env> {
  telemetry.listen(logs(settings));
  return async (context, next) => {
    const { req } = context;
    const requestId = idOf(req.header("x-request-id"));
    context.set("requestId", requestId);
    const origin = { requestId, traceparent: req.header("traceparent") };
    const method = METHODS.includes(req.method) ? req.method : "_OTHER";
    await telemetry.observe({ kind: "request", method, route: routeOf(context), origin }, next, () => {
      const httpStatus = context.res.status;
      const cancelled = context.error && req.raw.signal.aborted;
      const outcome = cancelled ? "cancelled" : httpStatus >= 500 ? "error" : httpStatus >= 400 ? "declined" : "ok";
      return { httpStatus, outcome, user: context.get("caller")?.user };
    });
    context.res.headers.set("x-request-id", requestId);
  };
}

/** A proxy's id is kept, so that its log and this one agree. */
function idOf(given = ""): string {
  return /^[\w.-]{1,100}$/.test(given) && redact(given) === given ? given : randomUUID();
}

/** The pattern, since a path holds what the caller wrote. It is known even if a check refuses the request. */
function routeOf(context: Context<Env>): string {
  return matchedRoutes(context).find(({ path }) => !path.endsWith("*"))?.path ?? "unmatched";
}
