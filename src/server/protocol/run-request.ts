import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { RunRecord, RunRequest, StreamMode } from "../../../state/run.js";
import { RunContext } from "../../../state/settings.js";
import type { Caller } from "../../../state/user.js";
import { identity } from "../../turns.js";
import type { Served } from "../served.js";
import { demandAssistant } from "./assistants.js";
import { Metadata, refused, unsupported } from "./checked.js";
import { decisionOf } from "./decision.js";
import { Input } from "./question.js";
import { Checkpoint } from "./state.js";

const Mode = z.enum(["values", "updates", "messages", "messages-tuple", "custom", "tasks", "checkpoints", "debug"]);
export type Mode = z.infer<typeof Mode>;
export const Modes = z.preprocess((given) => [given].flat(), z.array(Mode));

/** The protocol's `messages` is worked out from the graph's `values`. */
const graphMode = (mode: Mode): StreamMode =>
  mode === "messages" ? "values" : mode === "messages-tuple" ? "messages" : mode;

const WHEN_BUSY = { enqueue: "wait", reject: "reject", interrupt: "cancel" } as const;

/** What only this protocol reads of a run. The defaults serve the runs that came in by another route. */
const Kept = z.object({
  metadata: Metadata.default({}),
  stream_mode: Modes.default([]).transform((modes): Mode[] => (modes.length > 0 ? modes : ["values"])),
  multitask_strategy: z
    .enum(["enqueue", "reject", "interrupt"], 'is "enqueue", "reject" or "interrupt": rollback is not supported')
    .default("enqueue"),
});
export const keptOf = ({ request }: RunRecord) => Kept.parse(request.metadata?.langgraph ?? {});

const FORGES = "Only the graph writes its state and picks its next node";
const PAUSES = "A run pauses only for the approval of a change";

export const RunBody = z.strictObject({
  ...Kept.shape,
  assistant_id: z.string(),
  input: Input.optional(),
  command: z
    .strictObject({
      lg_name: z.string().optional(),
      resume: z.unknown().optional(),
      update: refused(FORGES).nullable(),
      goto: refused(FORGES).nullable(),
    })
    .optional(),
  context: RunContext.strict().optional(),
  /** Parsing drops all else, such as what a parent graph hands down. */
  config: z.object({ configurable: RunContext.extend({ checkpoint_id: z.string().nullish() }).nullish() }).optional(),
  checkpoint: Checkpoint.optional(),
  checkpoint_id: z.string().optional(),
  checkpoint_during: z.boolean().default(true),
  durability: z.enum(["exit", "async", "sync"]).optional(),
  if_not_exists: z.enum(["reject", "create"]).default("reject"),
  on_disconnect: z.enum(["cancel", "continue"]).default("continue"),
  on_completion: z.enum(["delete", "keep"]).optional(),
  // There are no subgraphs, every stream can be resumed, and every resume is strict.
  stream_subgraphs: z.boolean().optional(),
  stream_resumable: z.boolean().optional(),
  strict_resume: z.boolean().optional(),
  after_seconds: z.literal(0, "is not supported. Start the run when it is due").optional(),
  interrupt_before: refused(PAUSES),
  interrupt_after: refused(PAUSES),
  webhook: refused("Join the run to learn of its end"),
});
export type RunBody = z.infer<typeof RunBody>;

/** With no `thread`, the run is stateless. */
export async function runRequestOf(
  served: Served,
  { user }: Caller,
  thread: string | undefined,
  body: RunBody,
): Promise<RunRequest> {
  const { stream_mode, multitask_strategy, metadata } = body;
  demandAssistant(body.assistant_id);
  if (thread !== undefined && body.if_not_exists === "reject") await served.runs.threads.get(user, thread);
  const { checkpoint_id, ...settings } = body.config?.configurable ?? {};
  for (const id of [checkpoint_id, body.checkpoint_id, body.checkpoint?.checkpoint_id])
    if (id) await demandLatest(served, user, thread, id);
  return {
    thread,
    task: await taskOf(served, user, thread, body),
    context: { ...settings, ...body.context },
    whenBusy: WHEN_BUSY[multitask_strategy],
    // `join` gives the run's own last values, which the thread may have left behind by then.
    modes: [...new Set<StreamMode>(["values", ...stream_mode.map(graphMode)])],
    durability: body.durability ?? (body.checkpoint_during ? "async" : "exit"),
    metadata: { langgraph: { stream_mode, multitask_strategy, metadata } },
  };
}

async function taskOf({ graph }: Served, user: string, thread: string | undefined, { input, command }: RunBody) {
  const resume = command?.resume ?? undefined;
  if (input && resume === undefined) return { question: input };
  if (input || resume === undefined) throw new AssayError("bad_input", "Give either input or command.resume.");
  if (thread === undefined) throw new AssayError("bad_input", "command.resume needs the thread that is waiting.");
  return { decision: await decisionOf(graph, identity(thread, user), resume) };
}

/** A run from an earlier checkpoint could replay an approval. Chat clients name the latest one, which is harmless. */
async function demandLatest({ graph, runs }: Served, user: string, thread: string | undefined, id: string) {
  if (thread !== undefined && !(await runs.threads.get(user, thread)).busy) {
    const { config } = await graph.getState({ configurable: identity(thread, user) });
    if (config.configurable?.checkpoint_id === id) return;
  }
  const message = unsupported("a run from an earlier checkpoint", "Leave out checkpoint and checkpoint_id.");
  throw new AssayError("bad_input", message);
}
