import type { Run } from "../../services/runtime.js";
import type { CheckedDraft } from "../../state/draft.js";
import type { State, Update } from "../../state/graph-state.js";
import type { Review } from "../../state/turn.js";
import { draftKey, gather } from "../gather.js";
import { checkDraft } from "./check-draft.js";
import { judge } from "./judge.js";

export const verdictOn = ({ sound, score }: CheckedDraft, { style }: Run): Review["verdict"] =>
  sound && score > 0 && score >= style.qualityThreshold ? "pass" : "fail";

export async function verify(state: State, run: Run): Promise<Update> {
  const { turn, retries } = state;
  const draft = await run.drafts.get(turn, draftKey(turn, retries));
  if (!draft) return { review: null };
  const dossier = await gather(state, run);
  let checked = checkDraft(draft, dossier);
  const restsOnText =
    state.course?.general || draft.commentary || dossier.shown.some(({ passages }) => passages.length > 0);
  if (draft.author === "model" && restsOnText && verdictOn(checked, run) === "pass")
    checked = await judge(checked, state, run);
  await run.checkedDrafts.put(turn, draftKey(turn, retries), checked);

  const last = retries > 0 ? await run.drafts.get(turn, draftKey(turn, retries - 1)) : undefined;
  const repeats = draft.author === "template" || last?.text === draft.text;
  const remedy = draft.need ? "fetch" : repeats ? "none" : "rewrite";
  const review: Review = { score: checked.score, verdict: draft.need ? "fail" : verdictOn(checked, run), remedy };
  run.progress({ type: "verdict", score: review.score, verdict: review.verdict });
  return { review };
}
