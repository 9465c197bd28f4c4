import type { Run } from "../../services/runtime.js";
import { fold } from "../../services/text/words.js";
import type { State, Update } from "../../state/graph-state.js";
import type { Finding } from "../../state/specialist.js";
import type { Table } from "../../state/table.js";
import { type Gathered, gather } from "../gather.js";
import { optionally } from "../hooks.js";
import { toDraft } from "../summarizer/to-draft.js";
import { checkDraft } from "../verifier/check-draft.js";
import { GENERAL_RULES } from "./general-rules.js";
import { modelInsights } from "./model-insights.js";

/** Judges each whole result by its specialist's rules, or else by the general ones. A finding must pass the verifier. */
export async function analyze(state: State, run: Run): Promise<Update> {
  const dossier = await gather(state, run);
  const findings: State["findings"] = [];
  // A workflow that answers for its steps together has said what matters in them.
  const spokenFor = (state.course?.jobs ?? []).flatMap(({ steps }) => steps.map(({ id }) => id));
  for (const { table, ...rest } of dossier.shown.filter(({ step }) => !spokenFor.includes(step.id))) {
    if (!table || rest.step.effect !== "read" || (await run.registry.find(rest.tool)).tool.analyses) continue;
    const result = { ...rest, table };
    const { specialist } = rest.step;
    const rules = run.registry.specialists.find(({ name }) => name === specialist)?.insights ?? [];
    const own = rules.map((rule) => optionally(specialist, () => rule(result, run.style))).filter((found) => !!found);
    for (const finding of own.length > 0 ? own.flat() : generalFindings(result, run)) {
      const stands = finding.confidence >= run.style.minConfidence && checkDraft(toDraft(finding.text), dossier).sound;
      if (stands) findings.push({ ...finding, table: table.id });
    }
  }
  return { findings: [...findings, ...(await modelInsights(state, dossier, findings, run))] };
}

function generalFindings(result: Gathered & { table: Table }, { style }: Run): Finding[] {
  const findings: Finding[] = [];
  // A row that a warning explains, such as a partial month, is no discovery.
  const told = (entity: string) =>
    findings.some(({ entities }) => entities?.includes(entity)) ||
    result.warnings.some((warning) => ` ${fold(warning)} `.includes(` ${fold(entity)} `));
  for (const finding of GENERAL_RULES.flatMap((rule) => rule(result, style) ?? [])) {
    if (!finding.entities?.some(told) && finding.confidence >= style.minConfidence) findings.push(finding);
  }
  return findings;
}
