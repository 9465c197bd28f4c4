import { AIMessage } from "@langchain/core/messages";
import type { Run } from "../../services/runtime.js";
import { textOf } from "../../services/text/prose.js";
import type { Answer } from "../../state/answer.js";
import type { CheckedDraft } from "../../state/draft.js";
import type { State, Update } from "../../state/graph-state.js";
import { type Dossier, draftKey, gather } from "../gather.js";
import { notesFor, shortfalls } from "../summarizer/notes.js";
import { templateDraft } from "../summarizer/template-draft.js";
import { checkDraft } from "../verifier/check-draft.js";
import { verdictOn } from "../verifier/index.js";
import { answerFrom } from "./answer.js";
import { asJson } from "./as-json.js";
import { remember } from "./remember.js";
import { tellSpecialists } from "./tell-specialists.js";

const REPLACED = "The first wording did not pass verification, so a template worded this answer.";
const UNVERIFIED = "I could not give an answer that passes verification, so I am giving none.";

/** The only node whose words reach the user. */
export async function respond(state: State, run: Run): Promise<Update> {
  const dossier = await gather(state, run);
  const plain = state.ending ? answerFrom(state, state.ending, dossier) : await verifiedAnswer(state, dossier, run);
  const answer = run.style.format === "json" ? asJson(plain) : plain;
  tellSpecialists(state, answer, run);
  return { answer, memory: remember(state, answer), messages: [new AIMessage(answer.message)] };
}

async function verifiedAnswer(state: State, dossier: Dossier, run: Run): Promise<Answer> {
  const last = await run.checkedDrafts.get(state.turn, draftKey(state.turn, state.retries));
  const stands = last?.sound && (last.author === "template" || verdictOn(last, run) === "pass");
  const draft = stands ? last : await soundTemplate(state, dossier, run);
  if (!draft) {
    const answer = answerFrom(state, { status: "declined", message: UNVERIFIED }, dossier);
    const quality = { ...answer.quality, score: last?.score ?? 0, verdict: "fail" as const };
    return { ...answer, quality, warnings: [...answer.warnings, ...(last?.warnings ?? [])] };
  }
  const unmet = last?.need ? ["The results may not cover the whole request."] : [];
  const whole = unmet.length === 0 && shortfalls(dossier).length === 0 && dossier.results.every((r) => r.complete);
  const answer = answerFrom(state, { status: whole ? "answered" : "partial", message: draft.text }, dossier);
  const notes = await notesFor(state, { ...dossier, assumptions: [] }, run);
  return {
    ...answer,
    figures: draft.figures,
    warnings: [...notes.map(textOf), ...draft.warnings, ...unmet, ...(stands ? [] : [REPLACED])],
    quality: { score: draft.score, verdict: verdictOn(draft, run), retries: state.retries },
  };
}

/** The specialists' own wording if that is sound, or else the general template's. */
async function soundTemplate(state: State, dossier: Dossier, run: Run): Promise<CheckedDraft | undefined> {
  if (dossier.shown.length === 0) return undefined;
  for (const general of [false, true]) {
    const draft = checkDraft(await templateDraft(state, dossier, run, { general }), dossier);
    if (draft.sound) return draft;
  }
  return undefined;
}
