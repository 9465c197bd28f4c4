import { Hono } from "hono";
import type { Env, Served } from "./served.js";

export function pageRoutes(_served: Served): Hono<Env> {
  return new Hono<Env>();
}
