import type { Run } from "../../services/runtime.js";
import { textOf } from "../../services/text/prose.js";
import type { Catalogue } from "../../state/catalogue.js";
import type { Draft } from "../../state/draft.js";
import type { Prose } from "../../state/evidence.js";
import type { State } from "../../state/graph-state.js";
import type { RenderContext } from "../../state/specialist.js";
import type { Dossier, Gathered } from "../gather.js";
import { optionally } from "../hooks.js";
import { generalTemplate } from "./general-template.js";
import { type Content, layOut, lengthOf, shortened } from "./layout.js";
import { notesFor } from "./notes.js";
import { toDraft } from "./to-draft.js";

/** How many rows to name, tried in turn until the answer fits its length. */
const ITEMS = [6, 3, 1];
const MOST_INSIGHTS = 3;
const NO_TABLES: Catalogue = { version: "", tables: [], measures: [], terms: [], sample: false, problems: [] };

/** The answer as code words it. With `general`, the specialists' own `render` and the findings are passed over. */
export async function templateDraft(
  state: State,
  dossier: Dossier,
  run: Run,
  { general = false } = {},
): Promise<Draft> {
  const renderers = await Promise.all(dossier.shown.map((result) => rendererFor(result, general, run)));
  return composeDraft(general ? { ...state, findings: [] } : state, dossier, run, (items) =>
    renderers.map((render) => render(items)),
  );
}

/** Adds the notes and insights to the bodies, and fits the whole to the length. */
export async function composeDraft(
  state: State,
  dossier: Dossier,
  run: Run,
  bodiesFor: (items: number) => Prose[][],
): Promise<Draft> {
  const { style } = run;
  const notes = await notesFor(state, dossier, run);
  const insights = [...new Map(state.findings.map(({ text }) => [textOf(text), text])).values()].slice(
    0,
    MOST_INSIGHTS,
  );
  const table = dossier.shown.find(({ step }) => step.id === state.course?.plan.result)?.table;
  const essential = dossier.parts.filter(({ missing }) => missing).length + dossier.assumptions.length;
  let content: Content = { bodies: [], notes, essential, insights, table };
  for (const items of ITEMS) {
    content = { ...content, bodies: bodiesFor(items) };
    if (lengthOf({ ...content, insights: [], table: undefined }, style) <= style.maxLength) break;
  }
  const draft = toDraft(layOut(shortened(content, style), style));
  const over = "The answer is over the maximum length, because a shorter one would part a figure from its meaning.";
  return { ...draft, warnings: draft.text.length > style.maxLength ? [over] : [] };
}

async function rendererFor(result: Gathered, general: boolean, run: Run): Promise<(items: number) => Prose[]> {
  const { specialist: owner } = await run.registry.find(result.tool);
  const routed = run.registry.specialists.find(({ name }) => name === result.step.specialist);
  // A question that used no table does not wait for the data to load.
  const catalogue = owner.sources ? await run.data.catalogue() : NO_TABLES;
  return (items) => {
    const context: RenderContext = { catalogue, tone: run.style.tone, items };
    const own = general
      ? undefined
      : optionally(result.step.specialist, () => routed?.render?.(result, context) ?? owner.render?.(result, context));
    return own ?? generalTemplate(result, context);
  };
}
