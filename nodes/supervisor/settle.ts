import type { Fault } from "../../state/errors.js";
import type { CheckedStep } from "../../state/plan.js";
import type { Course, Ending, Outcomes } from "../../state/turn.js";

/** Gives an outcome to each step that can no longer run, so that every step ends with exactly one. */
export function withSkipped(steps: CheckedStep[], known: Outcomes, failFast: boolean): Outcomes {
  const outcomes = { ...known };
  const stopAll = failFast && Object.values(known).some(({ fault }) => fault);
  for (const { id, tool, depends_on } of steps) {
    if (outcomes[id] || !(stopAll || depends_on.some((other) => outcomes[other]?.fault))) continue;
    const message = stopAll ? "Skipped, because another step failed." : "Skipped, because a step that it needs failed.";
    outcomes[id] = { tool, fault: { code: "skipped", message }, duration_ms: 0, retries: 0 };
  }
  return outcomes;
}

/** The failure that the others follow from: that of one of `ids`, of a step that they need, or else of any step. */
export function causeOf(ids: number[], steps: CheckedStep[], outcomes: Outcomes): Fault | undefined {
  const involved = new Set(ids);
  for (const step of steps.toReversed()) if (involved.has(step.id)) for (const id of step.depends_on) involved.add(id);
  const faultsOf = (ids: number[]) => ids.flatMap((id) => outcomes[id]?.fault ?? []);
  const own = faultsOf([...involved]);
  if (own.length === 0) return undefined;
  const all = [...own, ...faultsOf(steps.map(({ id }) => id))];
  return all.find(({ code }) => code !== "skipped" && code !== "cancelled") ?? own[0];
}

/** Null while the results leave something to say. */
export function endingOf({ plan, general, question }: Course, outcomes: Outcomes): Ending | null {
  const succeeded = (id: number) => Boolean(outcomes[id]?.evidence);
  if (general || plan.parts.some(({ steps }) => steps.length > 0 && steps.every(succeeded))) return null;
  const asked = plan.parts.flatMap(({ steps }) => steps);
  const cause = causeOf(asked, plan.steps, outcomes);
  const ending = endingFor(cause ?? { code: "declined", message: "No step could answer that." }, question);
  const done = plan.steps.filter(({ id }) => succeeded(id));
  const changed = done.some(({ effect }) => effect === "write");
  return changed || (ending.status === "failed" && done.length > 0) ? null : ending;
}

export function endingFor({ code, message }: Fault, question: string): Ending {
  if (code === "unclear" || code === "not_found")
    return { status: "clarify", message, asked: { question, doubt: { message } } };
  if (code === "declined" || code === "refused" || code === "conflict") return { status: "declined", message };
  const lead = { bad_query: "The query was faulty. ", unavailable: "A source is not answering. " };
  return {
    status: "failed",
    code,
    message: (code === "bad_query" || code === "unavailable" ? lead[code] : "") + message,
  };
}
