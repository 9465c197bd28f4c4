import { Hono } from "hono";
import { z } from "zod";
import { deleteThread } from "../memory.js";
import { queryOf } from "../request.js";
import type { Env, Served } from "../served.js";
import { turnOf } from "./turn.js";

const paging = (usual: number) =>
  z.strictObject({
    limit: z.number().int().min(1).max(1000).default(usual),
    offset: z.number().int().min(0).default(0),
  });
const Threads = paging(50);
const Turns = paging(200);

export function threadRoutes(served: Served): Hono<Env> {
  const { runs } = served;
  return new Hono<Env>()
    .get("/", async (context) => {
      const page = queryOf(context.req, Threads);
      return context.json({ threads: await runs.threads.list(context.get("caller").user, page) });
    })
    .get("/:thread", async (context) => {
      const caller = context.get("caller");
      const { limit, offset } = queryOf(context.req, Turns);
      const thread = await runs.threads.get(caller.user, context.req.param("thread"));
      const latest = await runs.list(caller, { thread: thread.id, limit: limit + 1, offset });
      const turns = latest.slice(0, limit).reverse().map(turnOf);
      return context.json({ thread, turns, earlier: latest.length > limit });
    })
    .delete("/:thread", async (context) => {
      await deleteThread(served, context.get("caller"), context.req.param("thread"));
      return context.json({ success: true });
    });
}
