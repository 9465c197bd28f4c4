import type { Answer } from "../../state/answer.js";
import type { State } from "../../state/graph-state.js";
import type { ThreadMemory } from "../../state/turn.js";

const REMEMBERED_TURNS = 5;
const PLAN_CHARACTERS = 1500;

/** What the next turn may build on. Answers are left out, so no text from the data reaches a later plan through it. */
export function remember({ memory, turn, course, outcomes, ending }: State, { status }: Answer): ThreadMemory {
  if (!turn.question) return memory;
  const steps = course?.plan.steps ?? [];
  const planned = JSON.stringify(steps.map(({ tool, params }) => ({ tool, params })));
  const plan = ending?.asked ? `asked back: ${ending.asked.doubt.message}` : planned;
  const entry = { question: course?.question ?? turn.question, plan: plan.slice(0, PLAN_CHARACTERS) };
  const history = [...memory.history, entry].slice(-REMEMBERED_TURNS);
  // After a question back, the reply may still be a follow-up to the last answer.
  if (status === "clarify") return { ...memory, ...course?.subject, asked: ending?.asked, history };
  if (status !== "answered" && status !== "partial") return { query: memory.query, history };
  const step = steps.find(({ id }) => id === course?.plan.result);
  const outcome = step && outcomes[step.id];
  return {
    ...course?.subject,
    history,
    ...(outcome?.evidence && step?.effect !== "write" && step && { result: { step, outcome } }),
  };
}
