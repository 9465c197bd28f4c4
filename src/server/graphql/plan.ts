import type { Runtime } from "../../../services/runtime.js";
import type { Update } from "../../../state/graph-state.js";
import type { Caller } from "../../../state/user.js";
import { buildGraph } from "../../graph.js";

/** Plans with the graph itself, stopped before its first step. It has no checkpointer, so it leaves no thread. */
export function plannerOf(runtime: Runtime) {
  const specialists = runtime.registry.specialists.map(({ name }) => name);
  const graph = buildGraph({ specialists, runtime: async () => runtime });
  return async (query: string, { user, role, channels }: Caller, signal: AbortSignal) => {
    const updates = await graph.stream(
      { query },
      {
        configurable: { user_id: user, role, assay_channels: channels },
        signal,
        interruptAfter: ["supervisor"],
        streamMode: "updates",
      },
    );
    let state: Pick<Update, "course" | "ending"> = {};
    for await (const { recall, supervisor } of updates) state = { ...state, ...recall, ...supervisor };
    const { course, ending } = state;
    const steps = course?.plan.steps.map((step) => ({ ...step, dependsOn: step.depends_on })) ?? [];
    return { planner: course?.planner, steps, message: ending?.message };
  };
}
