import type { Run } from "../services/runtime.js";
import type { Evidence } from "../services/stores/evidence.js";
import type { Fault } from "../state/errors.js";
import type { Assumption } from "../state/evidence.js";
import type { State } from "../state/graph-state.js";
import type { CheckedStep } from "../state/plan.js";
import type { Turn } from "../state/turn.js";
import { causeOf } from "./supervisor/settle.js";

export type Gathered = Evidence & { step: CheckedStep };

/** A turn's evidence, arranged by what was asked. */
export interface Dossier {
  question: string;
  plannedByModel: boolean;
  /** Of every step that succeeded. */
  results: Gathered[];
  /** Those that the answer speaks of. */
  shown: Gathered[];
  parts: { text: string; results: Gathered[]; missing: boolean; cause?: Fault }[];
  assumptions: Assumption[];
}

export const draftKey = (turn: Turn, retries: number): string => `${turn.id}-${retries}`;

export async function gather({ turn, course, outcomes }: State, run: Run): Promise<Dossier> {
  const steps = course?.plan.steps ?? [];
  const results: Gathered[] = [];
  for (const step of steps) {
    const id = outcomes[step.id]?.evidence;
    if (id) results.push({ ...(await run.evidence.get(turn, id)), step });
  }
  const parts = (course?.plan.parts ?? []).map(({ text, steps: ids, cause }) => {
    const own = ids.flatMap((id) => results.filter(({ step }) => step.id === id));
    const missing = ids.length === 0 || own.length < ids.length;
    return { text, results: own, missing, cause: cause ?? causeOf(ids, steps, outcomes) };
  });
  // A change that was made is always reported. When no part got its result, what was found on the way is.
  const writes = results.filter(({ step }) => step.effect === "write");
  const asked = [...new Set([...parts.flatMap((part) => part.results), ...writes])];
  const assumptions = [...(course?.assumptions ?? []), ...results.flatMap((result) => result.assumptions)];
  return {
    question: course?.question ?? turn.question,
    plannedByModel: course?.planner === "model",
    results,
    shown: asked.length > 0 ? asked : results,
    parts,
    assumptions: [...new Map(assumptions.map((assumption) => [JSON.stringify(assumption), assumption])).values()],
  };
}

export const tablesOf = (results: Gathered[]) => results.flatMap(({ table }) => table ?? []);
