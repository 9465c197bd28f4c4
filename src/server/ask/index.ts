import { Hono } from "hono";
import type { Env, Served } from "../served.js";

export function askRoutes(_served: Served): Hono<Env> {
  return new Hono<Env>();
}
