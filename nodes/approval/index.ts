import { interrupt } from "@langchain/langgraph";
import type { State, Update } from "../../state/graph-state.js";
import { decisionIn } from "../../state/run.js";
import type { Approval, Ending } from "../../state/turn.js";

export const MAYBE_MADE = "The approved change may have been made, so check before asking for it again.";

/** Stops the run at a write, until it is resumed with `{ approve }`. */
export function askApproval({ pending }: State): Update {
  if (!pending) return {};
  const { id, step, tool, params, preview } = pending;
  const request = { id, tool, params, preview, reply: 'Resume with {"approve": true} or {"approve": false}.' };
  let decision = decisionIn(interrupt(request), id);
  // A reply that names another write decides nothing about this one.
  while (decision.id !== id) decision = decisionIn(interrupt(request), id);
  if (decision.approve) return { pending: { ...pending, approved: true }, answer: null };
  const fault = { code: "refused" as const, message: "The change was refused, so it was not made." };
  return { pending: null, answer: null, outcomes: { [step]: { tool, fault, duration_ms: 0, retries: 0 } } };
}

/** With no checkpointer a run cannot be resumed, so it ends here with the write undone. */
export function withholdApproval({ pending }: State): Update {
  return { ending: pending && awaitingApproval(pending) };
}

export function awaitingApproval({ preview }: Approval): Ending {
  return { status: "needs_approval", message: `This change needs your approval: ${preview}` };
}
