import type { Run } from "../../services/runtime.js";
import type { Assignment, Update } from "../../state/graph-state.js";
import type { Outcomes } from "../../state/turn.js";
import { runStep } from "./run-step.js";

/** For each turn, what stops each of its running chains, so that under `failFast` one can stop the others. */
const running = new Map<string, Set<AbortController>>();

/** Every specialist's node. It runs a chain in order, and leaves what follows a failure to the supervisor. */
export async function runSteps(assignment: Assignment, run: Run): Promise<Update> {
  const turnId = assignment.turn.id;
  const own = new AbortController();
  const chains = running.get(turnId) ?? new Set();
  running.set(turnId, chains.add(own));
  const signal = AbortSignal.any(run.signal ? [run.signal, own.signal] : [own.signal]);
  const outcomes: Outcomes = {};
  try {
    for (const step of assignment.steps) {
      const { id, specialist, params } = step;
      run.progress({ type: "step_start", id, specialist, tool: step.tool, params });
      const known = { ...assignment.outcomes, ...outcomes };
      const outcome = await runStep(step, { ...assignment, outcomes: known }, { ...run, signal });
      outcomes[id] = outcome;
      const { tool, fault, duration_ms, row_count, preview } = outcome;
      const ended = { success: !fault, error: fault?.message, duration_ms, row_count, preview };
      run.progress({ type: "step_end", id, specialist, tool, ...ended });
      if (!fault) continue;
      if (run.settings.failFast) for (const chain of chains) chain.abort();
      break;
    }
  } finally {
    chains.delete(own);
    if (chains.size === 0) running.delete(turnId);
  }
  return { outcomes };
}
