import { nextWave } from "../../routing/waves.js";
import type { Run } from "../../services/runtime.js";
import { AssayError } from "../../state/errors.js";
import type { State, Update } from "../../state/graph-state.js";
import { READ_ONLY } from "../../state/user.js";
import { awaitingApproval } from "../approval/index.js";
import { answerWithoutProse } from "../respond/answer.js";
import { idempotencyKey, prepareCall, toolFault } from "../steps/prepare-call.js";
import { previewOf } from "../steps/run-step.js";
import { firstPlan } from "./first-plan.js";
import { reasonToReplan, replan } from "./replan.js";
import { endingOf, withSkipped } from "./settle.js";

/** Plans once, and after each wave decides what follows. `afterSupervisor` reads the decision from the state. */
export async function supervise(before: State, run: Run): Promise<Update> {
  if (before.ending) return {};
  const state = before.course ? { ...before } : { ...before, ...(await firstPlan(before, run)) };
  while (state.course && !state.ending) {
    state.outcomes = withSkipped(state.course.plan.steps, state.outcomes, run.settings.failFast);
    if (state.pending && state.outcomes[state.pending.step]) state.pending = null;
    const next = nextWave(state.course.plan.steps, state.outcomes, 1)[0]?.[0];
    if (next && (next.effect !== "write" || state.pending)) break;
    if (next) {
      try {
        if (run.role === "read") throw new AssayError("refused", READ_ONLY);
        const call = await prepareCall(next, state, run);
        const preview = await previewOf(call, run);
        const id = idempotencyKey(state.turn.id, next);
        state.pending = { id, step: next.id, tool: next.tool, params: call.params, preview, approved: false };
        state.answer = await answerWithoutProse(state, awaitingApproval(state.pending), run);
      } catch (error) {
        state.outcomes[next.id] = { tool: next.tool, fault: toolFault(error), duration_ms: 0, retries: 0 };
      }
      continue;
    }
    const reason = await reasonToReplan(state, state.course, run);
    if (!reason) {
      state.ending = endingOf(state.course, state.outcomes);
      break;
    }
    Object.assign(state, await replan(state, state.course, reason, run));
  }
  const { course, outcomes, pending, ending, answer, review } = state;
  return { course, outcomes, pending, ending, answer, review };
}
