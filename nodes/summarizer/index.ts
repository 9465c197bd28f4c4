import type { Run } from "../../services/runtime.js";
import { rowLabel } from "../../services/text/prose.js";
import type { Draft } from "../../state/draft.js";
import { AssayError } from "../../state/errors.js";
import type { State, Update } from "../../state/graph-state.js";
import { type Dossier, draftKey, gather } from "../gather.js";
import { templateDraft } from "./template-draft.js";
import { commentaryOf, modelDraft } from "./writer.js";

/** The draft goes to the store and not to the state, so that no stream can show it before it is verified. */
export async function summarize(state: State, run: Run): Promise<Update> {
  const dossier = await gather(state, run);
  const model = needsWriter(state, dossier, run) ? run.model("writer") : undefined;
  let draft: Draft;
  try {
    if (!model && state.course?.general) {
      throw new AssayError(
        "bad_setting",
        "A general question needs a model to write the answer. Set AGENT_MODEL_NAME.",
      );
    }
    draft = model ? await modelDraft(model, state, dossier, run) : await templateDraft(state, dossier, run);
  } catch (error) {
    if (!(error instanceof AssayError) || run.signal?.aborted) throw error;
    if (state.course?.general) return { ending: { status: "failed", code: error.code, message: error.message } };
    draft = await templateDraft(state, dossier, run);
    draft.warnings.push(`A template worded this answer, as no model could. ${error.message}`);
  }
  await run.drafts.put(state.turn, draftKey(state.turn, state.retries), draft);
  return {};
}

/**
 * One table is worded by template, and so is whatever the rules planned, a roll of dice, and a change. A
 * workflow that gave a whole plan leaves only its commentary to a model.
 */
function needsWriter(state: State, dossier: Dossier, { settings }: Run): boolean {
  const [{ course }, { shown }] = [state, dossier];
  if (course?.general) return true;
  if (settings.writer === "template" || shown.some(({ step }) => step.effect === "write")) return false;
  if (course?.jobs?.length) return Boolean(commentaryOf(state, dossier));
  if (shown.every(({ step }) => step.effect === "once")) return false;
  if (settings.writer === "model") return true;
  if (shown.some(({ passages }) => passages.length > 0)) return true;
  return course?.planner === "model" && shown.length > 1 && !areRowsOfOneTable(dossier);
}

/** Each was asked for on its own, of one tool, and is one row whose label holds all that sets its call apart. */
function areRowsOfOneTable({ shown, parts }: Dossier): boolean {
  const labels = shown.map(({ table }) => (table?.row_count === 1 ? rowLabel(table, 0) : ""));
  const names = new Set(shown.flatMap(({ params }) => Object.keys(params)));
  const varying = [...names].filter(
    (name) => new Set(shown.map(({ params }) => JSON.stringify(params[name]))).size > 1,
  );
  const isNamed = (value: unknown, label: string) => typeof value === "string" && label.split(", ").includes(value);
  return (
    parts.every(({ results }) => results.length <= 1) &&
    new Set(shown.map(({ tool }) => tool)).size === 1 &&
    varying.length > 0 &&
    shown.every(({ params }, index) => varying.every((name) => isNamed(params[name], labels[index] ?? "")))
  );
}
