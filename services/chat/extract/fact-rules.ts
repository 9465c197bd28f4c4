import type { Fact, FactKind, Message } from "../../../state/chat.js";
import { isDecision, isHypothetical, isQuestion } from "./decisions.js";
import { type Candidate, factsOf, faultOf, SHORTEST, textsOf } from "./fact-gates.js";
import { sentencesOf } from "./sentences.js";

const OPINION =
  /\b(?:i (?:feel|believe|prefer|like|love|hate|agree|disagree|recommend)|i['’]d|in my (?:opinion|view)|imh?o|should|could|would|let['’]s)\b/i;
const ACTION =
  /\b(?:action item|to-?do:|(?:i|we)(?:['’]ll| will| need to)|please|can you|assigned to)(?!\w)|^@\S+(?: \S+)? will\b/i;
const PLEASANTRY =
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

/** Sentences of the message itself, word for word but for the date beside a relative day. */
export function factsByRule(message: Message, timeZone: string): Fact[] {
  const candidates: Candidate[] = [];
  for (const text of textsOf(message)) {
    if (text.length < SHORTEST) continue;
    for (const sentence of sentencesOf(text)) {
      if (faultOf(sentence)) continue;
      const candidate = candidateOf(sentence);
      if (!faultOf(sentence, candidate.quality)) candidates.push(candidate);
    }
  }
  return candidates.length > 0 ? factsOf(message, candidates, timeZone) : [];
}
