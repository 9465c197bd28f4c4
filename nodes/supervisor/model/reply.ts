import { z } from "zod";
import { AssayError, faultOf } from "../../../state/errors.js";
import { type Plan, Step } from "../../../state/plan.js";
import { checkCitations, checkFigures } from "../../verifier/figures/index.js";
import { finalSteps } from "../rules/read-workflow.js";

/** No provider takes an open object in a strict schema, so params travel as JSON text. A plain object is read too. */
const JsonText = z.preprocess(
  (value) => (typeof value === "object" && value ? JSON.stringify(value) : (value ?? "")),
  z.string().refine((text) => text === "" || holdsObject(text), "must be a JSON object, written as a string"),
);

function holdsObject(text: string): boolean {
  try {
    return Step.shape.params.safeParse(JSON.parse(text)).success;
  } catch {
    return false;
  }
}

/** Flat, and free of unions and bounds, so that every provider can enforce it. */
export const PlannerReply = z.object({
  kind: z.enum(["plan", "general", "clarify", "decline"]),
  message: z.string().default(""),
  steps: z
    .array(
      z.object({
        id: z.number(),
        tool: z.string(),
        params: JsonText,
        depends_on: z.array(z.number()).default([]),
        fallback: JsonText.default(""),
      }),
    )
    .default([]),
  result: z.number().nullable().default(null),
  parts: z.array(z.object({ text: z.string(), steps: z.array(z.number()) })).default([]),
  replan: z.boolean().default(false),
});
export type PlannerReply = z.infer<typeof PlannerReply>;

export function planOf(reply: PlannerReply, question: string): Plan {
  const steps = reply.steps.map(({ params, fallback, ...step }) => {
    try {
      return Step.parse({
        ...step,
        params: JSON.parse(params || "{}"),
        fallback: fallback ? JSON.parse(fallback) : undefined,
      });
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : faultOf(error).message;
      throw new AssayError("bad_query", `Step ${step.id} is malformed: ${cause.replace(/\s+/g, " ")}`);
    }
  });
  const result = reply.result ?? steps.at(-1)?.id ?? null;
  const parts = reply.parts.map((part) => ({
    ...part,
    text: checkedWords(part.text, question) ?? "part of the request",
  }));
  const shown = new Set(parts.flatMap((part) => part.steps));
  // The result is always reported, and so is a last step that the model tied to no part.
  const loose = [...new Set([...(result === null ? [] : [result]), ...finalSteps(steps)])].filter(
    (id) => !shown.has(id),
  );
  return {
    steps,
    result,
    parts: loose.length > 0 ? [...parts, { text: question, steps: loose }] : parts,
    replan: reply.replan,
  };
}

/** A planner's own words reach the user only if they hold no figure or link that the question does not. */
export function checkedWords(text: string, question: string): string | undefined {
  const words = text.replace(/\s+/g, " ").trim().slice(0, 500);
  if (!words) return undefined;
  const { figures } = checkFigures(words, [], { question });
  const cited = checkCitations(words, { citations: [], passages: [], tables: [] });
  return cited.length === 0 && figures.every(({ supported }) => supported) ? words : undefined;
}
