import type { Run } from "../../services/runtime.js";
import { textOf } from "../../services/text/prose.js";
import type { Draft } from "../../state/draft.js";
import type { Prose } from "../../state/evidence.js";
import type { State } from "../../state/graph-state.js";
import type { Dossier } from "../gather.js";
import { type Content, layOut, lengthOf, shortened } from "./layout.js";
import { notesFor, shortfalls, stated } from "./notes.js";
import { templateBodies } from "./template-bodies.js";
import { toDraft } from "./to-draft.js";

/** How many rows to name, tried in turn until the answer fits its length. */
const ITEMS = [6, 3, 1];
const MOST_INSIGHTS = 3;

/** The answer as code words it. With `general`, each `render` and the findings are passed over. */
export async function templateDraft(
  state: State,
  dossier: Dossier,
  run: Run,
  { general = false } = {},
): Promise<Draft> {
  const bodiesFor = await templateBodies(state, dossier, run, { general });
  return composeDraft(general ? { ...state, findings: [] } : state, dossier, run, bodiesFor);
}

/** Adds the notes and insights to the bodies, and fits the whole to the length. */
export async function composeDraft(
  state: State,
  dossier: Dossier,
  run: Run,
  bodiesFor: (items: number) => Prose[][],
): Promise<Draft> {
  // A workflow's paragraphs are parts too, as a few words may ask for a whole report.
  const parts = Math.max(1, dossier.parts.length, state.course?.jobs?.length ? bodiesFor(1).length : 0);
  const style = { ...run.style, maxLength: run.style.maxLength * (run.lengthPerPart ? parts : 1) };
  const notes = await notesFor(state, dossier, run);
  const insights = [...new Map(state.findings.map(({ text }) => [textOf(text), text])).values()].slice(
    0,
    MOST_INSIGHTS,
  );
  const table = dossier.shown.find(({ step }) => step.id === state.course?.plan.result)?.table;
  const essential = shortfalls(dossier).length + stated(dossier.assumptions).length;
  let content: Content = { bodies: [], notes, essential, insights, table };
  for (const items of ITEMS) {
    content = { ...content, bodies: bodiesFor(items) };
    if (lengthOf({ ...content, insights: [], table: undefined }, style) <= style.maxLength) break;
  }
  const draft = toDraft(layOut(shortened(content, style), style));
  const over = "The answer is over the maximum length, because a shorter one would part a figure from its meaning.";
  return { ...draft, warnings: draft.text.length > style.maxLength ? [over] : [] };
}
