import { createHash } from "node:crypto";
import type { Run } from "../../services/runtime.js";
import { snakeCase } from "../../services/text/words.js";
import { AssayError } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";
import type { CheckedPlan, CheckedStep, Plan, Step } from "../../state/plan.js";
import type { Tool } from "../../state/specialist.js";
import { leafIssues, misfit } from "../steps/prepare-call.js";
import { referencedSteps } from "../steps/references.js";

const fault = (message: string) => new AssayError("bad_query", message);

/**
 * Throws unless the tools exist, the params fit and there is no cycle. Gives the `finished` steps of earlier plans,
 * then the new ones in dependency order.
 */
export async function checkPlan(plan: Plan, finished: CheckedStep[], run: Run): Promise<CheckedPlan> {
  if (plan.steps.length > LIMITS.planSteps) {
    throw fault(`The plan has ${plan.steps.length} steps, and the limit is ${LIMITS.planSteps}. Ask for less at once.`);
  }
  const ids = [...finished, ...plan.steps].map(({ id }) => id);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice !== undefined) throw fault(`The step id ${twice} is taken. New ids start at ${nextStepId(finished)}.`);

  const steps = [...finished];
  const occurrences = new Map<string, number>();
  for (const step of inDependencyOrder(plan.steps, finished)) {
    const { tool, specialist } = await checkCall(step, run);
    const fallback = step.fallback && (await checkCall(step.fallback, run)).tool;
    if (fallback && (fallback.effect !== "read" || tool.effect !== "read")) {
      throw fault(`Step ${step.id} has a fallback, but only a read can have one, or be one.`);
    }
    // Two equal rolls in one plan are two calls, but the same roll in a later plan is the same call again.
    const call = JSON.stringify([step.tool, step.params]);
    const occurrence = (occurrences.get(call) ?? 0) + 1;
    occurrences.set(call, occurrence);
    const signature = createHash("sha256").update(`${occurrence}${call}`).digest("hex").slice(0, 16);
    steps.push({ ...step, specialist, effect: tool.effect, signature });
  }
  const named = [...plan.parts.flatMap((part) => part.steps), ...(plan.result === null ? [] : [plan.result])];
  const unknown = named.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw fault(`The result or a part names step ${unknown}, which is not in the plan.`);
  return { ...plan, steps };
}

export const nextStepId = (steps: Step[]): number => Math.max(-1, ...steps.map(({ id }) => id)) + 1;

function inDependencyOrder(steps: Step[], finished: Step[]): (Step & { depends_on: number[] })[] {
  const open = steps.map((step) => {
    const referenced = referencedSteps([step.params, step.fallback?.params]);
    return { ...step, depends_on: [...new Set([...(step.depends_on ?? []), ...referenced])] };
  });
  const placed = new Set(finished.map(({ id }) => id));
  for (const { id, depends_on } of open) {
    const absent = depends_on.find((other) => !placed.has(other) && !steps.some((step) => step.id === other));
    if (absent !== undefined) throw fault(`Step ${id} depends on step ${absent}, which is not in the plan.`);
  }
  const ordered: typeof open = [];
  while (ordered.length < open.length) {
    const waiting = open.filter(({ id }) => !placed.has(id));
    const next = waiting.find(({ depends_on }) => depends_on.every((id) => placed.has(id)));
    if (!next) throw fault(`Steps ${waiting.map(({ id }) => id).join(", ")} wait for each other in a cycle.`);
    ordered.push(next);
    placed.add(next.id);
  }
  return ordered;
}

async function checkCall(call: Pick<Step, "tool" | "params">, run: Run): Promise<{ tool: Tool; specialist: string }> {
  const { tool, specialist } = await run.registry.find(call.tool);
  const parsed = tool.input.safeParse(call.params);
  // What a reference will give is known only when its step has run, and is checked then.
  const issues = leafIssues(parsed.error?.issues ?? []).filter(({ path }) => !isReference(call.params, path));
  if (issues.length > 0) throw misfit(tool, issues);
  if (parsed.success && referencedSteps(call.params).length === 0) await tool.check?.(parsed.data, run);
  const name = tool.tableOf?.(call.params);
  const table = name ? (await run.data.catalogue()).tables.find((table) => table.name === snakeCase(name)) : undefined;
  return { tool, specialist: table?.specialist ?? specialist.name };
}

function isReference(value: unknown, [key, ...path]: PropertyKey[]): boolean {
  if (typeof value === "string") return referencedSteps(value).length > 0;
  return key !== undefined && typeof value === "object" && value !== null && isReference(Reflect.get(value, key), path);
}
