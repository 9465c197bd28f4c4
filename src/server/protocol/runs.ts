import { type Context, Hono } from "hono";
import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { RunRecord, RunStatus } from "../../../state/run.js";
import type { Env, Served } from "../served.js";
import { ASSISTANT } from "./assistants.js";
import { bodyOf, checked, Flag, Paging, refused, unsupported } from "./checked.js";
import { awaitRun, type Following, STATUSES, streamRun } from "./follow.js";
import { keptOf, Modes, RunBody, runRequestOf } from "./run-request.js";
import { selected } from "./search.js";

const EVERY_STATUS: RunStatus[] = ["pending", "running", "done", "cancelled", "failed"];

const Listing = z.object({ ...Paging, status: z.enum([...Object.values(STATUSES), "timeout"]).optional() });

const Joining = z.object({
  cancel_on_disconnect: Flag,
  stream_mode: Modes.default([]),
  "Last-Event-ID": z.coerce.number().int().min(-1).optional(),
  checkpoint_id: refused("Send Last-Event-ID to skip events"),
});

const Cancelling = z.object({
  wait: Flag,
  action: z.literal("interrupt", 'is "interrupt": rollback is not supported').optional(),
});

function shown(run: RunRecord) {
  const { metadata, multitask_strategy, stream_mode } = keptOf(run);
  const { task, context } = run.request;
  const given = "question" in task ? { input: task.question } : { command: { resume: task.decision } };
  return {
    run_id: run.id,
    thread_id: run.thread,
    assistant_id: ASSISTANT.assistant_id,
    status: STATUSES[run.status],
    metadata,
    multitask_strategy,
    kwargs: { ...given, context, stream_mode },
    created_at: new Date(run.createdAt),
    updated_at: new Date(run.updatedAt),
  };
}

/** Each route stands under a thread, and also without one for stateless runs. */
export function runRoutes(served: Served): Hono<Env> {
  const { runs } = served;

  async function start(context: Context<Env>, { background = false } = {}): Promise<Following> {
    const caller = context.get("caller");
    const thread = context.req.param("thread");
    const body = await bodyOf(context.req, RunBody);
    const stateless = thread === undefined;
    if (stateless && background && body.on_completion === "delete") {
      const advice = "Delete its thread once you have its answer.";
      throw new AssayError("bad_input", unsupported('on_completion "delete" for a background run', advice));
    }
    const run = await runs.start(caller, { ...(await runRequestOf(served, caller, thread, body)), background });
    context.header("content-location", `${stateless ? "" : `/threads/${encodeURIComponent(thread)}`}/runs/${run.id}`);
    const temporary = stateless && body.on_completion !== "keep";
    return { run, cancelOnDisconnect: body.on_disconnect === "cancel", temporary };
  }

  async function named(context: Context<Env>): Promise<RunRecord> {
    const run = await runs.get(context.get("caller"), context.req.param("run") ?? "");
    const thread = context.req.param("thread") ?? run.thread;
    if (thread !== run.thread) throw new AssayError("not_found", `Thread "${thread}" has no run "${run.id}".`);
    return run;
  }

  async function join(context: Context<Env>) {
    const { req } = context;
    const given = { ...req.query(), stream_mode: req.queries("stream_mode") };
    const query = checked(Joining, { ...given, "Last-Event-ID": req.header("last-event-id") || undefined });
    const following = { run: await named(context), cancelOnDisconnect: query.cancel_on_disconnect };
    return { following, after: query["Last-Event-ID"], only: query.stream_mode };
  }

  const routes = new Hono<Env>()
    .post("/", async (context) => context.json(shown((await start(context, { background: true })).run)))
    .post("/stream", async (context) => streamRun(served, context, await start(context), { only: [] }))
    .post("/wait", async (context) => awaitRun(served, context, await start(context)))
    .get("/:run", async (context) => context.json(shown(await named(context))))
    .get("/:run/join", async (context) => awaitRun(served, context, (await join(context)).following))
    .get("/:run/stream", async (context) => {
      const { following, ...resuming } = await join(context);
      return streamRun(served, context, following, resuming);
    })
    .post("/:run/cancel", async (context) => {
      const { wait } = checked(Cancelling, context.req.query());
      const { id } = await named(context);
      await runs.cancel(context.get("caller"), id);
      if (wait) await runs.follow(context.get("caller"), id, { signal: context.req.raw.signal });
      return context.body(null, wait ? 204 : 202);
    });

  return new Hono<Env>()
    .get("/threads/:thread/runs", async ({ req, var: { caller }, json }) => {
      const { status, ...page } = checked(Listing, req.query());
      const { id: thread } = await runs.threads.get(caller.user, req.param("thread"));
      const statuses = EVERY_STATUS.filter((own) => !status || STATUSES[own] === status);
      const found = statuses.length > 0 ? await runs.list(caller, { ...page, thread, statuses }) : [];
      return json(found.map((run) => selected(shown(run), req.queries("select"))));
    })
    .route("/threads/:thread/runs", routes)
    .route("/runs", routes);
}
