import { Hono } from "hono";
import { z } from "zod";
import { type Forgetting, memoryOf } from "../../services/memory/index.js";
import { overviewOf } from "../../services/memory/overview.js";
import { AssayError } from "../../state/errors.js";
import type { Caller } from "../../state/user.js";
import { queryOf } from "./request.js";
import type { Env, Served } from "./served.js";

const Words = z.string().trim().min(1).max(500).optional();
const Listing = z.strictObject({ about: Words, limit: z.number().int().min(1).max(1000).default(50) });
const Target = z.strictObject({
  term: Words,
  about: Words,
  all: z.enum(["questions", "definitions", "everything"]).optional(),
});

function forgettingOf({ term, about, all }: z.infer<typeof Target>): Forgetting {
  const named: Forgetting[] = [
    ...(term ? [{ what: "term" as const, term }] : []),
    ...(about ? [{ what: "questions" as const, about }] : []),
    ...(all ? [{ what: all }] : []),
  ];
  if (named[0] && named.length === 1) return named[0];
  const choices = "term=WORD, about=TOPIC, or all=questions, definitions or everything";
  throw new AssayError("bad_input", `Say what to forget, with one of ${choices}.`);
}

/** A key of either role may use these, since they change only its own user's memory. */
export function memoryRoutes({ runtime }: Served): Hono<Env> {
  const memory = memoryOf(runtime);
  return new Hono<Env>()
    .get("/assay/memory", async (context) => {
      const wanted = queryOf(context.req, Listing);
      return context.json(await overviewOf(memory, context.get("caller").user, wanted));
    })
    .delete("/assay/memory", async (context) => {
      const target = forgettingOf(queryOf(context.req, Target));
      return context.json({ success: true, forgotten: await memory.forget(context.get("caller").user, target) });
    });
}

export async function forgetThread({ runtime }: Pick<Served, "runtime">, { user }: Caller, thread: string) {
  if (runtime.settings.memory === true) await memoryOf(runtime).forget(user, { what: "thread", thread });
}

/** Its episodes go even if the thread has already gone, so that a request which failed halfway can be repeated. */
export function deleteThread(served: Served, caller: Caller, thread: string): Promise<void> {
  return served.runs.removeThread(caller, thread).finally(() => forgetThread(served, caller, thread));
}
