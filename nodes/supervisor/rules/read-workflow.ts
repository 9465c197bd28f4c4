import type { Run } from "../../../services/runtime.js";
import type { Assumption } from "../../../state/evidence.js";
import type { Plan, Step } from "../../../state/plan.js";
import type { Doubt } from "../../../state/reading.js";
import type { Job, Subject } from "../../../state/turn.js";
import type { SlotDoubt, WorkflowContext } from "../../../state/workflow.js";
import { matchWorkflow } from "./match-workflow.js";

/** Without such a word, a request means the opposite. */
const NEGATION = /\b(?:no|not|non|never|neither|nor|without|except|excl\w*|but|unless|ignor\w*)\b|n['’]t\b/i;

export type PartContext = Pick<WorkflowContext, "firstId" | "previous">;

export interface PartReading extends Plan {
  notes: string[];
  assumptions: Assumption[];
  subject: Subject;
  job?: Job;
}

export interface PartDoubt {
  doubt: Doubt;
  /** Some word of the question means something here. */
  familiar: boolean;
  /** Questions about the same table, to offer when the doubt has no choices. */
  nearby?: string[];
  /** Set when a workflow took the question and lacks only a slot. */
  subject?: Subject;
  /** The request is one workflow's from end to end, so its sentences must not be read one by one. */
  indivisible?: boolean;
}

/** A request of one part. The answer speaks of the steps `shown`, and the last step gives the result. */
export function plainly(text: string, steps: Step[], shown: number[]): Omit<PartReading, "subject"> {
  return { steps, result: steps.at(-1)?.id ?? null, parts: [{ text, steps: shown }], notes: [], assumptions: [] };
}

/** The first workflow that takes the request. A `nearMiss` is one that would have, but for a word. */
export async function readAsWorkflow(
  text: string,
  subject: Subject,
  context: PartContext,
  { data, settings, now, registry, channels }: Run,
  again?: "lastResort" | "beforeSample",
): Promise<PartReading | PartDoubt | { nearMiss: Doubt } | undefined> {
  const known = {
    data,
    settings,
    now: now(),
    timeZone: settings.timeZone,
    query: subject.query,
    channels,
    ...(again && { [again]: true }),
  };
  let nearMiss: Doubt | undefined;
  for (const workflow of registry.specialists.flatMap(({ workflows }) => workflows ?? [])) {
    if (again && !workflow[again]) continue;
    const previous = subject.workflow?.name === workflow.name ? subject.workflow.slots : undefined;
    const indivisible = Boolean(workflow.confirms);
    const asking = ({ doubt, forModel }: SlotDoubt, slots = (indivisible && previous) || {}): PartDoubt => {
      const kept = forModel ? {} : { workflow: { name: workflow.name, slots } };
      return { doubt, familiar: true, indivisible, subject: { query: subject.query, ...kept } };
    };
    const match = await matchWorkflow(workflow, text, known, previous);
    if (!match) continue;
    if ("doubt" in match) return asking(match);
    const { slots, assumptions, leftover, leftoverAt = 0, ask } = match;
    if (leftover) {
      const message = `I don't understand "${leftover}" in this request.`;
      const span = { start: leftoverAt, end: leftoverAt + leftover.length };
      const rest = `${text.slice(0, span.start).trimEnd()} ${text.slice(span.end).trimStart()}`;
      const question = rest.replace(/ (?=[,.?!])/g, "").trim();
      const choices = NEGATION.test(leftover) ? [] : [{ label: "leave it out", question }];
      const advice = `${message} Give another word for it${choices.length > 0 ? ', or say "leave it out"' : ""}.`;
      if (indivisible) return asking({ doubt: { message: advice, span, choices }, forModel: true });
      nearMiss ??= { message };
      continue;
    }
    if (ask) return asking({ doubt: { message: ask, span: { start: text.length, end: text.length } } }, slots);
    const values = { ...Object.fromEntries(assumptions.map(({ name, value }) => [name, value])), ...slots };
    const planned = await workflow.steps(values, { ...context, request: text, settings, data });
    if (!planned) continue;
    if ("doubt" in planned) return asking(planned, slots);
    const query = workflow.about ? workflow.about(values) : subject.query;
    const own = { query, workflow: { name: workflow.name, slots } };
    if (Array.isArray(planned)) {
      const shown = finalSteps(planned).sort((a, b) => a - b);
      return { ...plainly(text, planned, shown), assumptions, subject: own };
    }
    const { steps, result, parts, notes = [], interpretation, commentary } = planned;
    const named = steps.map(({ id, name, asksBack }) => ({ id, name, asksBack }));
    return {
      steps: steps.map(({ name, asksBack, ...step }) => step),
      result,
      parts,
      notes,
      assumptions: [...assumptions, ...(planned.assumptions ?? [])],
      subject: own,
      job: { workflow: workflow.name, slots: values, steps: named, interpretation, commentary },
    };
  }
  return nearMiss && { nearMiss };
}

/** The steps that no other step builds on. */
export function finalSteps(steps: Step[]): number[] {
  const used = (id: number) =>
    steps.some((step) => step.depends_on?.includes(id) || JSON.stringify(step.params).includes(`\${step[${id}]`));
  return steps.map(({ id }) => id).filter((id) => !used(id));
}
