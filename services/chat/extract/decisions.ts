const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

/** Far cheaper than `DECIDING`, and true whenever that is. */
const HINT = /deci|agreed|settled|opted|voted|signed off|final|change of plan|\bwe\b|the team|let['’]s/i;
/** Takes back what was just said. */
export const RETRACTING =
  /\b(?:scrap|scratch|forget|ignore|disregard|cancel) that(?=\s*(?:[,;:.!—–-]|$))|\bI take that back\b/i;
const WE = "\\b(?:we|the team)(?:['’](?:ve|re|ll)| have| has| are| is| will)?(?: all| now| finally| also| just)?";
const DECIDING = anyOf(
  "\\blet['’]s (?:go|stick) with\\b",
  ", (?:final (?:answer|decision)|(?:and )?that(?:['’]s| is) (?:final|settled))(?:[.!]|\\W*$)",
  "(?<=^|[.!?]\\s)agreed with [^:]{1,40}:",
  "\\bwe(?:['’](?:re|ll)| are| will) (?!not\\b|never\\b)(?=.{1,120}\\binstead(?:[.!]|\\W*$))",
  "(?<=^|[.!?]\\s)from (?:now on|today|tomorrow|next \\w+),? we (?!should|could|might|may|would|need)",
  `(?:${RETRACTING.source})\\W+we(?:['’](?:re|ll)| are| will)\\b`,
  "\\b(?:decided|agreed (?:to|on|that)|settled on|opted (?:for|to)|voted (?:for|to)|signed off on)\\b",
  "\\b(?:decision|final call|agreed|change of plans?)[*_]*(?: made)?:",
  "\\b(?:the|our|final) decision (?:is|was) (?:to|that)\\b",
  `${WE} (?:chose|chosen|picked|go(?:ing)? with|went with|stick(?:ing)? with|standardi[sz](?:e|ed|ing) on)\\b`,
  "\\bwe(?:['’](?:re|ll)| are| will)(?: now)? (?:(?:switch|migrat)(?:e|ing)? |moving (?:from|to|back|off)\\b|adopt|use\\b|dropping\\b|reversing\\b)",
);
/** After these words a condition is part of what was decided: "We decided to page someone if the disk fills". */
const SETTLED = /ed\b|:$|\bdecision\b/i;
const CONDITION = /\b(?:if|unless|whether|suppose|supposing|imagine|hypothetically|assuming|in case)\b/i;
const DOUBT =
  /\b(?:maybe|perhaps|probably|possibly|might|i (?:think|guess|wonder|hope|wish|doubt)|not sure|propos(?:e|al)|suggest(?:ion)?|how about|what about)\b/i;
export const SARCASM =
  /(?<!\S)\/s(?![\w/-])|\b(?:just kidding|jk(?! \w)|yeah,? right|said no one|april fool['’]?s?(?!['’]?s?['’]? day)|what could (?:possibly )?go wrong)\b|🙄|🙃|:(?:upside_down_face|face_with_rolling_eyes):/i;
const UNSURE = anyOf(CONDITION.source, DOUBT.source);
/** Before the deciding words, these say that it has not happened. After them, they are part of what was decided. */
const NOT_YET =
  /\b(?:not|never|no|nobody|nothing|none|neither|cannot|yet to|to be|will be|should|could|would|may(?= (?:have|be|well|also)\b)|must|needs?|once|until|before|when|almost|nearly|let['’]s say)\b|n['’]t\b|['’]d\b/i;
const LEFT_OPEN = /^\W*(?:(?:on )?nothing|none|tbd|tbc|pending|not yet|open\W*$|undecided|postponed|deferred)\b/i;
const ASKING =
  /^(?:(?:have|has|did|do|are|should|shall|can|could) (?:we|you|they|anyone)|(?:who|what|why|how) (?:decided|did|do|have|has|is|are))\b/i;
const NEW_CLAUSE = /[;:]|\b(?:so|but)\b|,\s*(?=(?:we|the team|i)\b)/i;
/** What follows gives the reason, and may be as unsure as it likes. */
const REASON = /\b(?:because|since|so that|even if)\b/i;

export const isQuestion = (sentence: string): boolean =>
  /[?？][!"'”’)*_]*(?:\s+\S+)?$/.test(sentence) || ASKING.test(sentence);

/** A condition, a guess, a proposal or a joke: nothing in it is said to be so. */
export const isHypothetical = (sentence: string): boolean => UNSURE.test(sentence) || SARCASM.test(sentence);

/** What a sentence with deciding words says of the decision. Undefined when it has none. */
export function standingOf(sentence: string): "decided" | "open" | undefined {
  const deciding = HINT.test(sentence) && DECIDING.exec(sentence);
  if (!deciding) return undefined;
  const end = deciding.index + deciding[0].length;
  const [before, after] = [sentence.slice(0, deciding.index), sentence.slice(end)];
  const [what = ""] = after.split(REASON, 1);
  // In "It will be in May, decided", what will be is the outcome.
  const isTag = !/\w/.test(after) && (deciding[0].startsWith(",") || before.endsWith(", "));
  const lead = isTag ? before.replaceAll("will be", "is") : before;
  const open =
    isQuestion(sentence) ||
    SARCASM.test(sentence) ||
    UNSURE.test(before) ||
    (SETTLED.test(deciding[0]) ? DOUBT : UNSURE).test(what) ||
    LEFT_OPEN.test(after) ||
    NOT_YET.test(`${lead}${deciding[0].replace(/\W+$/, "")}`.split(NEW_CLAUSE).at(-1) ?? "");
  return open ? "open" : "decided";
}

/** Whether a sentence says plainly that something was decided. "We decided not to" does; "we have not decided" does not. */
export const isDecision = (sentence: string): boolean => standingOf(sentence) === "decided";
