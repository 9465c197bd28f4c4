import type { Run } from "../../services/runtime.js";
import type { Catalogue } from "../../state/catalogue.js";
import type { Prose } from "../../state/evidence.js";
import type { State } from "../../state/graph-state.js";
import type { RenderContext } from "../../state/specialist.js";
import type { Job } from "../../state/turn.js";
import type { Dossier, Gathered } from "../gather.js";
import { optionally } from "../hooks.js";
import { generalTemplate } from "./general-template.js";

const NO_TABLES: Catalogue = { version: "", tables: [], measures: [], terms: [], sample: false, problems: [] };

/** Words the evidence as paragraphs, naming at most `items` rows of a result. */
type Bodies = (items: number) => Prose[][];

/** A paragraph for each result that is shown. A workflow with a `render` words all of its results in their place. */
export async function templateBodies(
  { course }: State,
  { shown, results }: Dossier,
  run: Run,
  { general = false } = {},
): Promise<Bodies> {
  const jobs = general ? [] : (course?.jobs ?? []);
  const ownerOf = ({ step }: Gathered) => jobs.find(({ steps }) => steps.some(({ id }) => id === step.id));
  const spoken = results.filter((result) => shown.includes(result) || ownerOf(result));
  const offers = await Promise.all(spoken.map(({ tool }) => run.registry.find(tool)));
  // A question that used no table does not wait for the data to load.
  const catalogue = offers.some(({ specialist }) => specialist.sources) ? await run.data.catalogue() : NO_TABLES;

  /** Two steps of one tool may find the same passage, which is quoted by the first. */
  function unquoted(result: Gathered) {
    const earlier = shown.slice(0, Math.max(0, shown.indexOf(result))).filter(({ tool }) => tool === result.tool);
    const quoted = earlier.flatMap(({ passages }) => passages);
    return result.passages.filter(({ id, text }) => !quoted.some((each) => each.id === id && each.text === text));
  }

  function worded(whole: Gathered, context: RenderContext): Prose[] {
    const passages = unquoted(whole);
    if (passages.length === 0 && whole.passages.length > 0) return [];
    const result = { ...whole, passages };
    const owner = offers[spoken.indexOf(whole)]?.specialist;
    const routed = run.registry.specialists.find(({ name }) => name === result.step.specialist);
    const render = () => routed?.render?.(result, context) ?? owner?.render?.(result, context);
    return (general ? undefined : optionally(result.step.specialist, render)) ?? generalTemplate(result, context);
  }

  function report({ workflow: name, slots, steps }: Job, context: RenderContext): Prose[][] {
    const workflow = run.registry.specialists.flatMap(({ workflows = [] }) => workflows).find((w) => w.name === name);
    const own = spoken.filter(({ step }) => steps.some(({ id }) => id === step.id));
    const result = (name: string) => own.find(({ step }) => step.id === steps.find((each) => each.name === name)?.id);
    const wordedByName = (name: string) => [result(name) ?? []].flat().flatMap((found) => worded(found, context));
    const whole = { ...context, settings: run.settings, result, worded: wordedByName };
    const paragraphs = optionally(name, () => workflow?.render?.(slots, whole));
    const apart = () => own.filter((each) => shown.includes(each)).map((each) => worded(each, context));
    return (paragraphs ?? apart()).filter((sentences) => sentences.length > 0);
  }

  const subjects = new Set([...shown, ...spoken].map((result) => ownerOf(result) ?? result));
  return (items) => {
    const context = { catalogue, tone: run.style.tone, items };
    return [...subjects].flatMap((subject) =>
      "workflow" in subject ? report(subject, context) : [worded(subject, context)].filter(({ length }) => length > 0),
    );
  };
}
