import type { Fact, FactKind, Message } from "../../../state/chat.js";
import { isDecision, isHypothetical, isQuestion, SARCASM } from "./decisions.js";
import { type Candidate, factsOf, isGoodEnough, SHORTEST, standsAlone } from "./fact-gates.js";
import { withDates } from "./relative-days.js";
import { sentencesOf } from "./sentences.js";

const OPINION =
  /\b(?:i (?:feel|believe|prefer|like|love|hate|agree|disagree|recommend)|i['’]d|in my (?:opinion|view)|imh?o|should|could|would|let['’]s)\b/i;
const ACTION =
  /\b(?:action item|to-?do:|(?:i|we)(?:['’]ll| will| need to)(?! (?:always|never)\b)|please|can you|assigned to)(?!\w)|^@\S+(?: \S+)? will\b/i;
export const PLEASANTRY =
  /^\W*(?:thanks|thank you|hi|hey|hello|good (?:morning|night|luck)|congrat\w+|welcome|happy|haha\w*|lol|wow|sounds good|no worries)\b/i;
const URGENT = /\b(?:outage|incident|breach|vulnerability|data loss|deadline|blocked|blocker|urgent|critical)\b/i;
const FIGURE = /\d/;
/** A capital in mid-sentence, a mention or a piece of code. */
const NAME = /[ (][A-Z][\w.]|[@`]\w/;
const REASON = /\b(?:because|since|due to|so that|instead of)\b/i;
const LINK = /https?:\/\/\S+/g;

function kindOf(sentence: string): FactKind {
  if (isQuestion(sentence)) return "question";
  if (isDecision(sentence)) return "decision";
  if (isHypothetical(sentence) || OPINION.test(sentence)) return "opinion";
  return ACTION.test(sentence) ? "action item" : "observation";
}

function candidateOf(text: string): Candidate {
  const kind = kindOf(text);
  const words = text.includes("://") ? text.replace(LINK, "") : text;
  const details = Number(FIGURE.test(words)) + Number(NAME.test(words)) + Number(REASON.test(words));
  const empty = kind !== "decision" && (words.length < SHORTEST / 2 || PLEASANTRY.test(words));
  const tenths = (kind === "decision" ? 7 : kind === "question" ? 4 : 5) + details - (empty ? 2 : 0);
  const stated = kind !== "question" && kind !== "opinion";
  const high = kind === "decision" || (stated && URGENT.test(words));
  const medium = kind === "action item" || (stated && details > 0);
  return { text, kind, quality: tenths / 10, importance: high ? "high" : medium ? "medium" : "low" };
}

/** A document was not written when it was shared, so a relative day gets its date only in the message's own words. */
export function candidatesByRule({ content, attachments, timestamp }: Message, timeZone: string): Candidate[] {
  const candidates: Candidate[] = [];
  const pickFrom = (text: string, own: boolean) => {
    if (text.length < SHORTEST) return;
    for (const sentence of sentencesOf(text)) {
      if (!standsAlone(sentence)) continue;
      const candidate = candidateOf(sentence);
      if (!isGoodEnough(candidate.quality)) continue;
      if ((candidate.kind === "opinion" || candidate.kind === "question") && SARCASM.test(sentence)) continue;
      if (own) candidate.text = withDates(sentence, timestamp, timeZone);
      candidates.push(candidate);
    }
  };
  pickFrom(content, true);
  for (const { text = "" } of attachments ?? []) pickFrom(text, false);
  return candidates;
}

/** Sentences of the message itself, word for word but for the date beside a relative day. */
export const factsByRule = (message: Message, timeZone: string): Fact[] =>
  factsOf(message, candidatesByRule(message, timeZone));
