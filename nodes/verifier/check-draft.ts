import type { CheckedDraft, Draft } from "../../state/draft.js";
import { type Dossier, tablesOf } from "../gather.js";
import { checkClaim } from "./check-claim.js";
import { checkCitations, checkFigures } from "./figures/index.js";
import { speaksOf } from "./speaks-of.js";
import { straysIn } from "./strays.js";

/** The credit for a part of the request that is reported as unanswered. One that is answered gets 1, one ignored 0. */
export const REPORTED = 0.8;
/** The most that a draft with an unsupported figure or citation can score. */
const UNSOUND = 4;
/** The headings and raw rows of the writer's prompt, which a weak model copies in place of an answer. */
const PROMPT_COPIED = /^# (?:Request|Results)$|^Step \d+ \(\w+\):|^\d+ rows?:$|^\["[^"\n]*",/m;

/** Scores a draft from 0 to 10: the share of its figures that are supported, times the credit for its parts. */
export function checkDraft(draft: Draft, dossier: Dossier): CheckedDraft {
  const { text, claims } = draft;
  const { question, results, assumptions, parts } = dossier;
  const tables = tablesOf(results);
  const passages = results.flatMap((result) => result.passages);
  const citations = results.flatMap((result) => result.citations);
  // Conditions such as "above 500" are a step's own words, as its warnings are, unless a model chose them.
  const notes = results.flatMap((result) => [...result.warnings, dossier.plannedByModel ? "" : result.interpretation]);
  const bound = checkFigures(text, tables, { question, assumptions, passages, notes, skip: claims }).figures;
  const figures = [...bound, ...claims.flatMap((claim) => checkClaim(claim, text, dossier))].sort(
    (a, b) => a.start - b.start,
  );
  const unsupported = figures.filter(({ supported }) => !supported);
  const invented = checkCitations(text, { citations, passages, tables }).filter(
    ({ start }) => !claims.some((claim) => claim.start <= start && start < claim.end),
  );

  const strays = straysIn(draft, bound, dossier);

  const { written, commentary } = draft;
  const copied = results.length > 0 && PROMPT_COPIED.test(written ?? "");
  const ignored = parts.filter((part) => {
    if (written === undefined || part.missing) return false;
    const own = part.results.filter(({ step }) => commentary?.steps.includes(step.id) ?? true);
    return own.length > 0 && !own.some((result) => speaksOf(written, bound, result, question));
  });
  const credits: number[] = parts.map((part) => (part.missing ? REPORTED : ignored.includes(part) ? 0 : 1));
  const coverage =
    written === "" || copied || (commentary && ignored.length > 0)
      ? 0
      : credits.length > 0
        ? credits.reduce((a, b) => a + b) / credits.length
        : 1;
  const sound = unsupported.length + invented.length + strays.length === 0;
  const score = 10 * coverage * (1 - unsupported.length / Math.max(1, figures.length));
  const faults = [
    ...unsupported.map(
      ({ text, reason }) => `"${text}" is not supported by the results${reason ? `: ${reason}` : "."}`,
    ),
    ...invented.map(({ text }) => `${text} is not among the sources.`),
    ...strays.map((stray) => `"${stray}" is not in the results.`),
    ...ignored.map(({ text }) => `It does not answer "${text}".`),
    ...(copied ? ["It copies the request or the raw results. Write sentences."] : []),
    ...(written === "" ? ["It is empty."] : []),
  ];
  return { ...draft, figures, faults, sound, score: Math.round(10 * Math.min(score, sound ? 10 : UNSOUND)) / 10 };
}
