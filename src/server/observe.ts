import { Hono, type MiddlewareHandler } from "hono";
import type { Env, Served } from "./served.js";

export function metricsRoutes(_served: Served): Hono<Env> {
  return new Hono<Env>();
}

export function observeRequests(_served: Served): MiddlewareHandler<Env> {
  return (_, next) => next();
}
