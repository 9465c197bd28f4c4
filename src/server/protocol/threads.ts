import { v7 as uuid } from "@langchain/core/utils/uuid";
import { Hono } from "hono";
import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import { ThreadName, type ThreadRecord } from "../../../state/run.js";
import type { Caller } from "../../../state/user.js";
import { plain } from "../../runs/attempt.js";
import { identity } from "../../turns.js";
import { deleteThread } from "../memory.js";
import type { Env, Served } from "../served.js";
import { ASSISTANT } from "./assistants.js";
import { bodyOf, Metadata, Paging, refused } from "./checked.js";
import { holds, selected } from "./search.js";

const EVERY = { limit: 2 ** 31 - 1 };

const Patch = z.strictObject({ metadata: Metadata.default({}), ttl: refused("Prune old threads instead") });

const Create = Patch.extend({
  thread_id: ThreadName.default(() => uuid()),
  if_exists: z.enum(["raise", "do_nothing"]).default("raise"),
  supersteps: refused("Only a run writes a thread's state"),
});

const Search = z.strictObject({
  ...Paging,
  ids: z.array(z.string()).optional(),
  metadata: Metadata.optional(),
  status: z.enum(["idle", "busy", "interrupted", "error"]).optional(),
  sort_by: z.enum(["thread_id", "created_at", "updated_at"]).default("created_at"),
  sort_order: z.enum(["asc", "desc"]).default("desc"),
  select: z.array(z.string()).optional(),
});
type Search = z.infer<typeof Search>;

const headOf = ({ id, metadata, createdAt, updatedAt }: ThreadRecord) => ({
  thread_id: id,
  metadata: { ...metadata, ...ASSISTANT },
  created_at: new Date(createdAt),
  updated_at: new Date(updatedAt),
});

/** The embedded server's routes for these drop `if_exists`, `ids` and `status`, and would add nothing else. */
export function threadRoutes(served: Served): Hono<Env> {
  const { graph, runs } = served;
  const { threads } = runs;

  async function shown(caller: Caller, record: ThreadRecord) {
    const { values, tasks, createdAt } = await graph.getState({ configurable: identity(record.id, caller.user) });
    const [latest] = await runs.list(caller, { thread: record.id, limit: 1 });
    const waiting = tasks.filter(({ interrupts }) => interrupts.length > 0);
    const resting = waiting.length > 0 ? "interrupted" : latest?.status === "failed" ? "error" : "idle";
    return {
      ...headOf(record),
      status: record.busy ? "busy" : resting,
      values: createdAt ? plain(values) : null,
      interrupts: Object.fromEntries(waiting.map(({ id, interrupts }) => [id, interrupts])),
    };
  }
  const current = async (caller: Caller, id: string) => shown(caller, await threads.get(caller.user, id));

  /** A thread's state is read only if the search is by status, and only until `enough` are found. */
  async function matching(caller: Caller, { ids, metadata, status, sort_by, sort_order }: Search, enough: number) {
    const all = (await threads.list(caller.user, EVERY)).map((record) => ({ record, head: headOf(record) }));
    all.sort(({ head: a }, { head: b }) => Number(a[sort_by] > b[sort_by]) - Number(a[sort_by] < b[sort_by]));
    const found: ThreadRecord[] = [];
    for (const { record, head } of sort_order === "asc" ? all : all.toReversed()) {
      if (found.length === enough) break;
      if (!holds(head.metadata, metadata) || (ids && !ids.includes(record.id))) continue;
      if (!status || (await shown(caller, record)).status === status) found.push(record);
    }
    return found;
  }

  return new Hono<Env>()
    .post("/threads", async ({ req, var: { caller }, json }) => {
      const { thread_id, metadata, if_exists } = await bodyOf(req, Create);
      if (!(await threads.find(caller.user, thread_id))) await threads.save(caller.user, thread_id, { metadata });
      else if (if_exists === "raise")
        throw new AssayError("conflict", `Thread "${thread_id}" exists. Use it, or set if_exists to "do_nothing".`);
      return json(await current(caller, thread_id));
    })
    .post("/threads/search", async ({ req, var: { caller }, json }) => {
      const search = await bodyOf(req, Search);
      const page = (await matching(caller, search, search.offset + search.limit)).slice(search.offset);
      return json(await Promise.all(page.map(async (record) => selected(await shown(caller, record), search.select))));
    })
    .post("/threads/count", async ({ req, var: { caller }, json }) =>
      json((await matching(caller, await bodyOf(req, Search), EVERY.limit)).length),
    )
    .get("/threads/:thread", async ({ req, var: { caller }, json }) => json(await current(caller, req.param("thread"))))
    .patch("/threads/:thread", async ({ req, var: { caller }, json }) => {
      const patch = await bodyOf(req, Patch);
      const { id, metadata } = await threads.get(caller.user, req.param("thread"));
      await threads.save(caller.user, id, { metadata: { ...metadata, ...patch.metadata } });
      return json(await current(caller, id));
    })
    .delete("/threads/:thread", async ({ req, var: { caller }, body }) => {
      await deleteThread(served, caller, req.param("thread"));
      return body(null, 204);
    });
}
