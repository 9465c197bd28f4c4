const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

const WE = "\\b(?:we|the team)(?:['’](?:ve|re|ll)| have| has| are| is| will)?(?: all| now| finally| also| just)?";
const DECIDING = anyOf(
  "\\b(?:decided|agreed (?:to|on|that)|settled on|opted (?:for|to)|voted (?:for|to)|signed off on)\\b",
  "\\b(?:decision|final call|agreed|change of plans?)[*_]*(?: made)?:",
  "\\b(?:the|our|final) decision (?:is|was) (?:to|that)\\b",
  `${WE} (?:chose|chosen|picked|go(?:ing)? with|went with|stick(?:ing)? with|standardi[sz](?:e|ed|ing) on)\\b`,
  "\\bwe(?:['’](?:re|ll)| are| will)(?: now)? (?:(?:switch|migrat)(?:e|ing)? |moving (?:from|to|back|off)\\b|adopt|use\\b|dropping\\b|reversing\\b)",
);
const CONDITION = /\b(?:if|unless|whether|suppose|supposing|imagine|hypothetically|assuming|in case)\b/i;
const DOUBT =
  /\b(?:maybe|perhaps|probably|possibly|might|i (?:think|guess|wonder|hope|wish|doubt)|not sure|propos(?:e|al)|suggest(?:ion)?|how about|what about)\b/i;
const SARCASM =
  /(?:^|\s)\/s\b|\b(?:just kidding|jk|yeah,? right|said no one)\b|🙄|🙃|:(?:upside_down_face|face_with_rolling_eyes):/iu;
/** Before the deciding words, these say that it has not happened. After them, they are part of what was decided. */
const NOT_YET =
  /\b(?:not|never|no|nobody|nothing|none|neither|cannot|yet to|to be|will be|should|could|would|may|must|needs?|once|until|before|when|almost|nearly|let['’]s say)\b|n['’]t\b|['’]d\b/i;
const LEFT_OPEN = /^\W*(?:(?:on )?nothing|none|tbd|tbc|pending|not yet|open\W*$|undecided|postponed|deferred)\b/i;
const ASKING =
  /^(?:(?:have|has|did|do|are|should|shall|can|could) (?:we|you|they|anyone)|(?:who|what|why|how) (?:decided|did|do|have|has|is|are))\b/i;
/** What follows gives the reason, and may be as unsure as it likes. */
const REASON = /\b(?:because|since|so that|even if)\b/i;

export const isQuestion = (sentence: string): boolean =>
  /[?？][!"'”’)*_]*(?:\s+\S+)?$/.test(sentence) || ASKING.test(sentence);

/** A condition, a guess, a proposal or a joke: nothing in it is said to be so. */
export const isHypothetical = (sentence: string): boolean =>
  CONDITION.test(sentence) || DOUBT.test(sentence) || SARCASM.test(sentence);

/** Whether a sentence says plainly that something was decided. "We decided not to" does; "we have not decided" does not. */
export function isDecision(sentence: string): boolean {
  const deciding = DECIDING.exec(sentence);
  if (!deciding || isQuestion(sentence) || SARCASM.test(sentence)) return false;
  const before = sentence.slice(0, deciding.index);
  const after = sentence.slice(deciding.index + deciding[0].length);
  if (isHypothetical(`${before} ${after.split(REASON, 1)[0]}`) || LEFT_OPEN.test(after)) return false;
  return !NOT_YET.test(before.split(/[;:]|\b(?:so|but)\b/i).at(-1) ?? "");
}
