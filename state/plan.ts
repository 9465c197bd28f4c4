import { z } from "zod";
import { Fault } from "./errors.js";

const Params = z.record(z.string(), z.unknown());

/** A string in `params` may refer to an earlier result, as in `${step[0].data.*.id}`. */
export const Step = z.object({
  id: z.number().int().min(0),
  tool: z.string(),
  params: Params,
  depends_on: z.array(z.number()).optional(),
  /** Run in the step's place if it fails. */
  fallback: z.object({ tool: z.string(), params: Params }).optional(),
});
export type Step = z.infer<typeof Step>;

/** One part of the request, and the steps that answer it. A part with no steps is reported as unanswered. */
export const Part = z.object({
  text: z.string(),
  steps: z.array(z.number()),
  /** Why no step could be planned for it. */
  cause: Fault.optional(),
});
export type Part = z.infer<typeof Part>;

export const Plan = z.object({
  steps: z.array(Step),
  /** The step whose table answers the question. */
  result: z.number().nullable(),
  parts: z.array(Part),
  /** The planner must see these steps' results before it can finish. */
  replan: z.boolean().optional(),
});
export type Plan = z.infer<typeof Plan>;

export const Effect = z.enum(["read", "write", "once"]);
export type Effect = z.infer<typeof Effect>;

/** A step that has passed the plan check, and so knows its node and all that it waits for. */
export const CheckedStep = Step.extend({
  depends_on: z.array(z.number()),
  specialist: z.string(),
  effect: Effect,
  /** Equal for two steps of a run only when they are the same call. */
  signature: z.string(),
});
export type CheckedStep = z.infer<typeof CheckedStep>;

export const CheckedPlan = Plan.extend({ steps: z.array(CheckedStep) });
export type CheckedPlan = z.infer<typeof CheckedPlan>;
