import { Send } from "@langchain/langgraph";
import type { Assignment, State } from "../state/graph-state.js";
import { nextWave } from "./waves.js";

export function afterSupervisor({ turn, memory, course, outcomes, pending, ending }: State): string | Send[] {
  if (ending || !course) return "respond";
  if (pending && !pending.approved) return "approval";
  const wave = nextWave(course.plan.steps, outcomes, turn.maxConcurrency);
  if (wave.length === 0) return "analyzer";
  const questions = [...memory.history.map(({ question }) => question), turn.question];
  const typed = questions.join("\n");
  const userWords = course.planner === "model" ? typed : undefined;
  return wave.flatMap((steps) => {
    const assignment: Assignment = { turn, steps, outcomes, typed, userWords, approved: pending?.preview };
    return steps[0] ? [new Send(steps[0].specialist, assignment)] : [];
  });
}
