import type { WorkflowPlan } from "../state/workflow.js";

type Steps = WorkflowPlan["steps"];

/** Adds a step to a plan, without the parameters that are undefined, and gives its id. */
export type AddStep = (tool: string, params: object, more?: Partial<Steps[number]>) => number;

export function stepList(firstId: number): { steps: Steps; add: AddStep } {
  const steps: Steps = [];
  const add: AddStep = (tool, params, more) => {
    const id = firstId + steps.length;
    steps.push({ id, tool, params: JSON.parse(JSON.stringify(params)), ...more });
    return id;
  };
  return { steps, add };
}

/** A reference to a step's rows, or to one column of them. */
export const dataOf = (step: number, column?: string): string =>
  `\${step[${step}].data${column ? `.*.${column}` : ""}}`;
