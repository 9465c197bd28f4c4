import { isDeepStrictEqual } from "node:util";
import type { Run } from "../../../services/runtime.js";
import type { Assumption } from "../../../state/evidence.js";
import type { State } from "../../../state/graph-state.js";
import { LIMITS } from "../../../state/limits.js";
import type { Plan } from "../../../state/plan.js";
import type { Job, Subject, ThreadMemory } from "../../../state/turn.js";
import { referencedSteps } from "../../steps/references.js";
import { nextStepId } from "../check-plan.js";
import { baseOfLast } from "./percent-base.js";
import { readPart } from "./read-part.js";
import type { PartDoubt } from "./read-workflow.js";
import { completedQuestion } from "./replies.js";
import { askWhichQuestion } from "./tables/unanswered.js";

export interface RulesPlan {
  question: string;
  plan: Plan;
  notes: string[];
  assumptions: Assumption[];
  subject: Subject;
  jobs: Job[];
  /** The last turn's result, when a step builds on it. It joins the plan as a step that has already run. */
  recalled?: ThreadMemory["result"];
}

export type RulesDoubt = PartDoubt & { question: string };

const BETWEEN_PARTS =
  /(?:[;?]|(?<=[\p{L}\p{N})]{2})\.)\s+(?:(?:and )?then\s+)?|,?(?<!\s)\s+(?:(?:and )?then|and also)\s+/iu;

/** Plans without a model, or says which word stands in the way. */
export async function planByRules({ turn, memory }: State, run: Run): Promise<RulesPlan | RulesDoubt> {
  const completed = completedQuestion(turn.question, memory);
  const asReply =
    completed === undefined ? undefined : await planRequest(completed, { ...memory, asked: undefined }, run);
  if (asReply && "plan" in asReply) return asReply;
  const asItIs = await planRequest(turn.question, memory, run);
  if ("plan" in asItIs && asItIs.recalled && memory.asked) {
    const doubt = askWhichQuestion(turn.question, memory.asked.question, true);
    return { question: turn.question, doubt, familiar: true };
  }
  return "doubt" in asItIs && asReply && !asItIs.subject ? asReply : asItIs;
}

async function planRequest(question: string, memory: ThreadMemory, run: Run): Promise<RulesPlan | RulesDoubt> {
  const whole = await planParts(question, [question], memory, run);
  if ("plan" in whole || whole.indivisible) return whole;
  const several = (parts: string[]) => parts.length > 1 && parts.length <= LIMITS.planSteps;
  for (const workflow of run.registry.specialists.flatMap(({ workflows }) => workflows ?? [])) {
    const [cut, takers] = [(await workflow.split?.(question)) ?? [], new Set<string | undefined>()];
    const asCut = several(cut) && (await planParts(question, cut, memory, run, takers));
    if (asCut && takers.has(workflow.name)) return asCut;
  }
  const parts = question.split(BETWEEN_PARTS).filter((part) => part.trim());
  if (!several(parts)) return whole;
  const inParts = await planParts(question, parts, memory, run);
  return "plan" in inParts || /\bthen\b|[;?]\s+\S/.test(question) ? inParts : whole;
}

/** Each part is read as a follow-up to the one before. `takers` gains the workflows that took one. */
async function planParts(
  question: string,
  parts: string[],
  memory: ThreadMemory,
  run: Run,
  takers?: Set<string | undefined>,
): Promise<RulesPlan | RulesDoubt> {
  const plan: Plan = { steps: [], result: null, parts: [] };
  const planned: RulesPlan = { question, plan, notes: [], assumptions: [], subject: memory, jobs: [] };
  let offset = 0;
  for (const text of parts) {
    offset = question.indexOf(text, offset);
    const earlier = plan.result ?? (memory.result?.outcome.row_count === 1 ? RECALLED_ID : null);
    const previous = earlier === null ? undefined : `\${step[${earlier}].value}`;
    const chained = plan.steps.length > 0 && /\bthen\s+$/i.test(question.slice(0, offset));
    const context = { firstId: nextStepId(plan.steps), previous, chained };
    const thread = plan.steps.length === 0 ? { unanswered: memory.asked?.question, base: baseOfLast(memory) } : {};
    const reading = await readPart(text, planned.subject, context, run, thread);
    if ("doubt" in reading) return { ...inWhole(reading, question, offset, text.length), question };
    offset += text.length;
    // "What is still open? List the open orders" asks one thing twice.
    const [[step, more], last] = [reading.steps, plan.steps.at(-1)];
    if (!more && step?.tool === "query" && last?.tool === "query" && isDeepStrictEqual(step.params, last.params))
      continue;
    takers?.add(reading.subject.workflow?.name);
    plan.steps.push(...reading.steps);
    plan.parts.push(...reading.parts);
    plan.result = reading.result;
    if (reading.job) planned.jobs.push(reading.job);
    planned.notes.push(...reading.notes);
    planned.assumptions.push(...reading.assumptions);
    planned.subject = reading.subject;
  }
  if (memory.result && referencedSteps(plan.steps).includes(RECALLED_ID)) {
    planned.recalled = { ...memory.result, step: { ...memory.result.step, id: RECALLED_ID, depends_on: [] } };
  }
  return planned;
}

/** Beyond the ids that one plan can use. */
const RECALLED_ID = LIMITS.planSteps;

/** Restates a doubt about one part in terms of the whole question. */
function inWhole(reading: PartDoubt, question: string, offset: number, length: number): PartDoubt {
  const { span, choices } = reading.doubt;
  const around = (part: string) => question.slice(0, offset) + part + question.slice(offset + length);
  const doubt = {
    ...reading.doubt,
    span: span && { start: span.start + offset, end: span.end + offset },
    choices: choices?.map((choice) => ({ ...choice, question: around(choice.question) })),
  };
  return { ...reading, doubt };
}
