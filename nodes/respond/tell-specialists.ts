import type { Run } from "../../services/runtime.js";
import type { Answer } from "../../state/answer.js";
import type { State } from "../../state/graph-state.js";
import type { EndedTurn } from "../../state/specialist.js";

/** Hands the turn to each specialist that remembers turns, and waits for none. */
export function tellSpecialists({ turn, course, memory }: State, { status, interpretation }: Answer, run: Run): void {
  if (!course) return;
  const { id, user, thread, timestamp } = turn;
  const ended: EndedTurn = {
    ...{ id, user, thread, timestamp, status, interpretation },
    question: course.question,
    steps: course.plan.steps,
    followsOthers: memory.history.length > 0,
  };
  for (const specialist of run.registry.specialists.filter(({ remember }) => remember)) {
    const tell = async () => specialist.remember?.(ended);
    tell().catch((error) => run.telemetry.error("A turn could not be remembered", error));
  }
}
