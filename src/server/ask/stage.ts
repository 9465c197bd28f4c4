import type { Progress } from "../../../state/progress.js";

interface Stage {
  phase: "planning" | "executing" | "writing" | "verifying" | "retrying";
  message: string;
}

/** An event in words, for clients that show progress without knowing its kinds. */
export function stageOf(event: Progress): Stage {
  switch (event.type) {
    case "load":
      return { phase: "planning", message: `${event.source}: ${event.stage}` };
    case "plan":
      return { phase: "planning", message: `Planned: ${event.steps.map(({ tool }) => tool).join(", ") || "no steps"}` };
    case "step_start":
      return { phase: "executing", message: `Step ${event.id} (${event.tool}) has begun` };
    case "step_end": {
      const outcome = event.success ? "is done" : `failed: ${event.error}`;
      return { phase: "executing", message: `Step ${event.id} (${event.tool}) ${outcome}` };
    }
    case "model": {
      const phases = {
        planner: "planning",
        tool: "executing",
        vision: "executing",
        writer: "writing",
        judge: "verifying",
      } as const;
      return { phase: phases[event.role], message: `${event.model} ${event.error ? "failed" : "replied"}` };
    }
    case "verdict":
      return { phase: "verifying", message: `The draft scored ${event.score}: ${event.verdict}` };
    case "retry":
      return { phase: "retrying", message: `Retry ${event.retries}` };
  }
}
