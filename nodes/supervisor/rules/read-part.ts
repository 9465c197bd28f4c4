import type { Run } from "../../../services/runtime.js";
import { AssayError } from "../../../state/errors.js";
import type { Assumption } from "../../../state/evidence.js";
import type { Step } from "../../../state/plan.js";
import type { Filter, Query } from "../../../state/query.js";
import type { Doubt, ReadingContext } from "../../../state/reading.js";
import type { Subject } from "../../../state/turn.js";
import type { WorkflowContext } from "../../../state/workflow.js";
import { matchWorkflow } from "./match-workflow.js";
import { readTableQuestion } from "./tables/read-question.js";
import { readWhyQuestion } from "./why/index.js";

export interface PartReading {
  /** The last one gives the result. */
  steps: Step[];
  /** The steps that the answer speaks of. */
  shown: number[];
  notes: string[];
  assumptions: Assumption[];
  subject: Subject;
}

export interface PartDoubt {
  doubt: Doubt;
  /** Some word of the question means something here. */
  familiar: boolean;
  /** Set when a workflow took the question and lacks only a slot. */
  subject?: Subject;
}

/** Reads one request: as a workflow if one accounts for every word, otherwise as a question about tables. */
export async function readPart(
  text: string,
  subject: Subject,
  { chained, ...context }: WorkflowContext & Pick<ReadingContext, "chained">,
  run: Run,
): Promise<PartReading | PartDoubt> {
  const clock = { data: run.data, now: run.now(), timeZone: run.settings.timeZone };
  let nearMiss: Doubt | undefined;
  for (const workflow of run.registry.specialists.flatMap(({ workflows }) => workflows ?? [])) {
    const previous = subject.workflow?.name === workflow.name ? subject.workflow.slots : undefined;
    const match = await matchWorkflow(workflow, text, { ...clock, query: subject.query }, previous);
    if (!match) continue;
    if ("doubt" in match) {
      const taken = match.forModel ? undefined : { name: workflow.name, slots: {} };
      return { doubt: match.doubt, familiar: true, subject: { query: subject.query, workflow: taken } };
    }
    const { slots, assumptions, leftover, ask } = match;
    if (leftover) {
      nearMiss ??= { message: `I don't understand "${leftover}" in this request.` };
      continue;
    }
    const own = { query: subject.query, workflow: { name: workflow.name, slots } };
    const span = { start: text.length, end: text.length };
    if (ask) return { doubt: { message: ask, span }, familiar: true, subject: own };
    const values = { ...Object.fromEntries(assumptions.map(({ name, value }) => [name, value])), ...slots };
    const steps = workflow.steps(values, context);
    if (!steps) continue;
    const shown = finalSteps(steps).sort((a, b) => a - b);
    const query = workflow.about ? workflow.about(values) : subject.query;
    return { steps, shown, notes: [], assumptions, subject: { ...own, query } };
  }

  const catalogue = await run.data.catalogue();
  const unreadable = catalogue.problems.find(({ code }) => code === "bad_input");
  if (unreadable) throw new AssayError(unreadable.code, unreadable.message);
  const known = { ...clock, catalogue, previous: subject.query, chained };
  const reading = (await readWhyQuestion(text, known)) ?? (await readTableQuestion(text, known));
  if (reading.kind === "doubt") return nearMiss && !reading.familiar ? { doubt: nearMiss, familiar: false } : reading;
  const notes = catalogue.problems.map(({ source, message }) => `${source} was left out. ${message}`);
  const id = context.firstId;
  if (reading.kind === "overview") {
    const steps = [{ id, tool: "overview", params: reading.table ? { table: reading.table } : {} }];
    return { steps, shown: [id], notes, assumptions: [], subject: {} };
  }
  if (reading.kind === "change") {
    const steps = [{ id, tool: "explain_change", params: reading.params }];
    return {
      steps,
      shown: [id],
      notes: [...reading.notes, ...notes],
      assumptions: [],
      subject: { query: reading.query },
    };
  }
  // A yardstick such as "the average" is also run on its own, so that the answer can say what it was.
  const queries = [...yardsticks(reading.query.filters), reading.query];
  const steps = queries.map((query, index) => ({ id: id + index, tool: "query", params: { ...query } }));
  const shown = steps.map((step) => step.id).reverse();
  return { steps, shown, notes: [...reading.notes, ...notes], assumptions: [], subject: { query: reading.query } };
}

function yardsticks(filters: Filter[] = []): Query[] {
  return filters.flatMap((filter) => ("query" in filter && filter.query ? [filter.query] : []));
}

/** The steps that no other step builds on. */
export function finalSteps(steps: Step[]): number[] {
  const used = (id: number) =>
    steps.some((step) => step.depends_on?.includes(id) || JSON.stringify(step.params).includes(`\${step[${id}]`));
  return steps.map(({ id }) => id).filter((id) => !used(id));
}
