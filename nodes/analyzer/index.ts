import type { Run } from "../../services/runtime.js";
import { fold } from "../../services/text/words.js";
import type { State, Update } from "../../state/graph-state.js";
import { gather } from "../gather.js";
import { optionally } from "../hooks.js";
import { toDraft } from "../summarizer/to-draft.js";
import { checkDraft } from "../verifier/check-draft.js";
import { GENERAL_RULES } from "./general-rules.js";

/** Applies each specialist's own rules, then the general ones, to whole results. A finding must pass the verifier. */
export async function analyze(state: State, run: Run): Promise<Update> {
  const dossier = await gather(state, run);
  const findings: State["findings"] = [];
  for (const { table, step, ...result } of dossier.shown) {
    if (!table || step.effect !== "read") continue;
    const own = run.registry.specialists.find(({ name }) => name === step.specialist)?.insights ?? [];
    const found = own.flatMap((rule) => optionally(step.specialist, () => rule({ ...result, table }, run.style)) ?? []);
    const confident = found.filter(({ confidence }) => confidence >= run.style.minConfidence);
    for (const finding of GENERAL_RULES.flatMap((rule) => rule({ ...result, table }, run.style))) {
      // A row that a warning explains, such as a partial month, is no discovery.
      const told = (entity: string) =>
        confident.some(({ entities }) => entities?.includes(entity)) ||
        result.warnings.some((warning) => ` ${fold(warning)} `.includes(` ${fold(entity)} `));
      if (!finding.entities?.some(told) && finding.confidence >= run.style.minConfidence) confident.push(finding);
    }
    const sound = confident.filter(({ text }) => checkDraft(toDraft(text), dossier).sound);
    findings.push(...sound.map((finding) => ({ ...finding, table: table.id })));
  }
  return { findings };
}
