import { profileFor } from "../../services/research/profiles.js";
import type { Run } from "../../services/runtime.js";
import { figure, name } from "../../services/text/prose.js";
import type { Assumption, Fragment, Prose } from "../../state/evidence.js";
import type { State } from "../../state/graph-state.js";
import type { Dossier } from "../gather.js";

/** Worded to hold at the command line and on the page alike, so that nothing has to rewrite it. */
export const SAMPLE_NOTE = "This is the bundled sample data; add your own by upload or --data.";

const MOST_APART = 2;
const ORIGINS = [
  { from: "default", one: "a default", many: "by default" },
  { from: "settings", one: "a setting", many: "from the settings" },
] as const;

function note(text: string, table?: string): Fragment {
  const sentence = /[.?!"]$/.test(text) ? text : `${text}.`;
  return {
    text: sentence,
    source: {
      kind: "note",
      description: table ? "from the checks on the data behind this result" : "noted in planning",
      table,
    },
  };
}

/** A sentence for each part that went unanswered, and for each source that a result had to do without. */
export function shortfalls({ parts, results }: Dossier): string[] {
  const unanswered = parts
    .filter(({ missing }) => missing)
    .map(({ text, cause }) => `I could not answer "${text}". ${cause?.message ?? ""}`.trim());
  return [...new Set([...unanswered, ...results.flatMap(({ missing }) => missing ?? [])])];
}

/** What code adds to every draft, whoever wrote it: what is missing, what was assumed, and how far to trust it. */
export async function notesFor(state: State, dossier: Dossier, run: Run): Promise<Prose[]> {
  const { results, assumptions } = dossier;
  const missing = shortfalls(dossier);
  const notes = [
    ...missing.map((text) => note(text)),
    ...(state.course?.general ? [note(profileFor(dossier.question).label)] : []),
    ...(results.some(({ complete }) => !complete)
      ? [note("The source cut the result short, so this is not all of it.")]
      : []),
    ...[...state.turn.warnings, ...(state.course?.notes ?? [])].map((text) => note(text)),
    ...results.flatMap(({ warnings, table }) => warnings.map((text) => note(text, table?.id))),
    ...((await usesSample(dossier, run)) ? [note(SAMPLE_NOTE)] : []),
  ];
  const distinct = notes.filter(({ text }, index) => notes.findIndex((other) => other.text === text) === index);
  return [...distinct.slice(0, missing.length), ...stated(assumptions), ...distinct.slice(missing.length)];
}

/** A sentence for each, or when they are many, one for the defaults and one for the settings. */
export function stated(assumptions: Assumption[]): Prose[] {
  const of = (origin: Assumption["from"]) => assumptions.filter(({ from }) => from === origin);
  const listed = ORIGINS.flatMap(({ from, one, many }): Prose[] => {
    if (of(from).length <= MOST_APART)
      return of(from).map((each) => ["Assumed ", labelOf(each), ": ", shown(each), ` (${one}).`]);
    const items = of(from).map((each, index) => [
      index > 0 ? "; " : "",
      labelOf(each),
      typeof each.value === "number" ? " " : ": ",
      shown(each),
    ]);
    return [[`Assumed ${many}: `, items, "."]];
  });
  const guessed = ", which the model assumed: it is not from your question or your data.";
  return [...listed, ...of("model").map((each) => ["This rests on ", shown(each), guessed])];
}

const labelOf = (assumption: Assumption) => name(assumption.name.replaceAll("_", " "));

function shown({ name: what, value, unit, from }: Assumption): Prose {
  const source = { kind: "assumption" as const, description: `${what}, from ${from}`, assumed: from === "model" };
  return typeof value === "number" ? figure(value, source, unit, { exact: true }) : { text: value, source };
}

async function usesSample({ results }: Dossier, run: Run): Promise<boolean> {
  const withSources = run.registry.specialists.filter(({ sources }) => sources).map((specialist) => specialist.name);
  // A write may itself have changed which data is in use.
  const reads = results.filter(({ step }) => step.effect !== "write");
  return reads.some(({ step }) => withSources.includes(step.specialist)) && (await run.data.catalogue()).sample;
}
