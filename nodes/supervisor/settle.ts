import type { Fault } from "../../state/errors.js";
import type { CheckedPlan, CheckedStep } from "../../state/plan.js";
import type { Doubt } from "../../state/reading.js";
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
export function endingOf({ plan, general, question, jobs = [] }: Course, outcomes: Outcomes): Ending | null {
  const succeeded = (id: number) => Boolean(outcomes[id]?.evidence);
  const together = jobs.flatMap(({ steps }) => steps);
  const doubts = together.flatMap(({ id, asksBack }) => (asksBack && outcomes[id]?.fault) || []);
  const doubt = doubts.map((fault) => endingFor(fault, question)).find(({ status }) => status === "clarify");
  if (doubt) return doubt;
  if (together.some(({ id }) => succeeded(id))) return null;
  if (jobs.length > 0 && !plan.steps.some(({ id }) => succeeded(id))) return nothingFound(plan, outcomes);
  if (general || plan.parts.some(({ steps }) => steps.length > 0 && steps.every(succeeded))) return null;
  const asked = plan.parts.flatMap(({ steps }) => steps);
  const cause = causeOf(asked, plan.steps, outcomes);
  const ending = endingFor(cause ?? { code: "declined", message: "No step could answer that." }, question);
  const done = plan.steps.filter(({ id }) => succeeded(id));
  const changed = done.some(({ effect }) => effect === "write");
  return changed || (ending.status === "failed" && done.length > 0) ? null : ending;
}

/** Names every source that failed, and not only the first. */
function nothingFound({ parts, steps }: CheckedPlan, outcomes: Outcomes): Ending {
  const faults = [
    ...parts.flatMap(({ cause }) => cause ?? []),
    ...steps.flatMap(({ id }) => outcomes[id]?.fault ?? []),
  ];
  const causes = faults.filter(({ code }) => code !== "skipped" && code !== "cancelled");
  const warnings = [...new Set(causes.map(({ message }) => message))];
  // A lone step that declines has not failed.
  if (steps.length === 1 && causes.every(({ code }) => code === "declined") && causes.length > 0)
    return { status: "declined", message: warnings.join(" ") };
  const message = ["I could not answer any part of this.", ...warnings].join(" ");
  return { status: "failed", code: causes[0]?.code ?? "cancelled", message, warnings };
}

/** An option takes the place of the words in doubt, or is added at the end if the question does not hold them. */
function doubtAbout({ message, alternatives }: Fault, question: string): Doubt {
  if (!alternatives) return { message };
  const { words, options, lead } = alternatives;
  const at = words ? question.toLowerCase().lastIndexOf(words.toLowerCase()) : -1;
  const close = question.replace(/[?.!]$/, "").length;
  const span = words && at >= 0 ? { start: at, end: at + words.length } : { start: close, end: close };
  const added = at >= 0 ? "" : ` ${lead} `;
  const choices = options.map((label) => ({
    label,
    question: question.slice(0, span.start) + added + label + question.slice(span.end),
  }));
  return { message, span, choices, ...(added && { lead }) };
}

export function endingFor(fault: Fault, question: string): Ending {
  const { code, message } = fault;
  if (code === "unclear" || code === "not_found")
    return { status: "clarify", message, asked: { question, doubt: doubtAbout(fault, question) } };
  if (code === "declined" || code === "refused" || code === "conflict") return { status: "declined", message };
  const lead = { bad_query: "The query was faulty. ", unavailable: "A source is not answering. " };
  return {
    status: "failed",
    code,
    message: (code === "bad_query" || code === "unavailable" ? lead[code] : "") + message,
    ...(["unavailable", "timeout", "bad_key"].includes(code) && { warnings: [message] }),
  };
}
