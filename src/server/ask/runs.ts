import { type Context, Hono } from "hono";
import { z } from "zod";
import { checked } from "../../../services/waste/tools/tool.js";
import { AssayError } from "../../../state/errors.js";
import { type RunRequest, ThreadName } from "../../../state/run.js";
import { RunContext } from "../../../state/settings.js";
import { bodyOf } from "../request.js";
import type { Env, Served } from "../served.js";
import { streamRun, wantsStream } from "./stream.js";
import { answerOf, awaitRun, turnOf } from "./turn.js";

const MANNER = { context: RunContext.strict().optional(), background: z.boolean().optional() };

const Ask = z.strictObject({
  question: z.string().optional(),
  query: z.string().optional(),
  thread: ThreadName.nullish(),
  ...MANNER,
});
const Decide = z.strictObject({
  approve: z.boolean({ error: "Expected true to make the change, or false to refuse it" }),
  id: z.string().optional(),
  ...MANNER,
});

export function runRoutes({ runs }: Served): Hono<Env> {
  async function reply(context: Context<Env>, request: RunRequest) {
    const caller = context.get("caller");
    const run = await runs.start(caller, request);
    if (wantsStream(context)) return streamRun(context, runs, run);
    if (request.background) return context.json({ run: run.id, thread: run.thread }, 202);
    return context.json(answerOf(await awaitRun(runs, caller, run, { signal: context.req.raw.signal })));
  }

  return new Hono<Env>()
    .post("/ask", async (context) => {
      const { question, query, thread, ...manner } = checked(Ask, (await bodyOf(context.req)) ?? {});
      if ((question === undefined) === (query === undefined)) {
        const message = 'Send one question, as in {"question": "How many rows are there?"}, or as "query".';
        throw new AssayError("bad_input", message);
      }
      const task = { question: { query: question ?? query } };
      return reply(context, { thread: thread ?? undefined, task, ...manner });
    })
    .post("/assay/threads/:thread/decision", async (context) => {
      const { approve, id, ...manner } = checked(Decide, (await bodyOf(context.req)) ?? {});
      return reply(context, { thread: context.req.param("thread"), task: { decision: { approve, id } }, ...manner });
    })
    .get("/assay/runs/:run", async (context) => {
      const run = await runs.get(context.get("caller"), context.req.param("run"));
      return wantsStream(context) ? streamRun(context, runs, run) : context.json(turnOf(run));
    })
    .post("/assay/runs/:run/cancel", async (context) => {
      const caller = context.get("caller");
      const id = context.req.param("run");
      await runs.cancel(caller, id);
      return context.json(turnOf(await runs.follow(caller, id, { signal: context.req.raw.signal })));
    });
}
