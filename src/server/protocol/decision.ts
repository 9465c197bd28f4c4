import { z } from "zod";
import { Pending } from "../../../state/answer.js";
import { AssayError } from "../../../state/errors.js";
import { type Decision, decisionIn } from "../../../state/run.js";
import type { AssayGraph } from "../../graph.js";
import type { Identity } from "../../turns.js";

const ByInterrupt = z.record(z.string().regex(/^[0-9a-f]{32}$/), z.unknown());

/** `resume` is a reply, or a map from the id of the waiting interrupt to one. */
export async function decisionOf(graph: AssayGraph, configurable: Identity, resume: unknown): Promise<Decision> {
  const replies = Object.entries(ByInterrupt.safeParse(resume).data ?? {});
  const [first] = replies;
  if (!first) return decisionIn(resume);
  const { tasks } = await graph.getState({ configurable });
  const waiting = tasks.flatMap(({ interrupts }) => interrupts);
  const stale = replies.find(([key]) => !waiting.some(({ id }) => id === key));
  if (stale) {
    const message = `Interrupt ${stale[0]} is not waiting on thread "${configurable.thread}". Read the thread's state for the one that is.`;
    throw new AssayError("bad_input", message);
  }
  return decisionIn(first[1], Pending.parse(waiting[0]?.value).id);
}
