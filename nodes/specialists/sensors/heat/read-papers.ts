import { clipped } from "../../../../services/text/clipped.js";
import { type Span, spanOf } from "../../../../services/text/spans.js";
import type { ReadContext, SlotReading } from "../../../../state/workflow.js";
import { beyondRules, foundIn, holds, phrase, spansOf } from "./spans.js";

export interface Papers {
  wanted: boolean;
  topic?: string;
  pick?: "best";
  /** The words that asked for them. */
  asked?: string;
}

const WRITINGS = "papers?|literature|articles?|publications?|studies|preprints?";
const REFUSED = phrase(`
  (?:no need (?:for|to)|no|without|skip|omit|drop|leave out|do(?:n['’]t| not)(?: need| want)?)
  (?: (?:search(?:ing)?|look(?:ing)?|find|for|up|a|an|any|the|scientific))* (?:${WRITINGS})(?: (?:search|review|part))?(?: (?:is |are )?(?:needed|required))?`);
const ASKED = phrase(String.raw`${WRITINGS}|scopus|arxiv|crossref|
  (?:search|find|look|research|newest|latest|recent|published|scientific|academic|existing)(?: [\w-]+){0,5}? (?:models?|formulations?)|
  (?:published|scientific|academic|recent) (?:work|research|study)`);
/** A topic ends where its sentence goes on to something else. */
const AFTER_TOPIC =
  `and|then|but|so|to|that|which|published|from|since|between|during|after|before|on|with|without|using|assuming|
  except|excluding|only|not|when|while|if|last|this|yesterday|today|compares?|differs?|says?|is|are`.replace(/\s/g, "");
const TOPIC = new RegExp(
  String.raw`\b(?:${WRITINGS}|[Mm]odels?|research|study|work|formulations?) (?:of|on|about|for|regarding|concerning|describing|that describes?|dealing with) 
  (?!(?:the )?(?:subject|topic|this|that|it|same|most|newest|latest|models?)\b|(?:[a-z-]+ ){1,2}models? (?:of|on|for)\b)
  ((?:(?!(?:${AFTER_TOPIC})\b|(?:in|for|at|of) (?:the )?(?:\p{Lu}\p{Ll}|[\p{L}]+ \p{N}))(?:[a-z][a-z'’-]*|[A-Z]{2,}\d?)(?![\p{L}\p{N}]) ?){1,8})`.replace(
    /\n\s*/g,
    "",
  ),
  "u",
);
const TOPIC_FIRST =
  /\b((?:(?:occupant|human|metabolic|internal|body) )?(?:heat|thermal)[- ][a-z]+) (?:models?|papers?|literature|studies)\b/i;
const BEST = phrase("best|most relevant");
const OWN_WORDS =
  phrase(String.raw`${WRITINGS}|scopus|arxiv|crossref|elsevier|search(?:es|ing)?|research|review|survey|check|consult|
  look(?:ing)?(?: up)?|identify|retrieve|fetch|locate|pick|select|choose|extract(?:ing)?|pull|quote|cite|citations?|write|set|lay|hold|
  models?|modell?ing|formulations?|formulas|formulae|formulated|mathematical|governing|scientific|academic|scholarly|published|journals?|
  peer[- ]reviewed|existing|relevant|related|state[- ]of[- ]the[- ]art|up[- ]to[- ]date|subject|topic|best|any|main|key|among|
  (?:most )?(?:recent(?:ly)?|latest|newest|current)(?! (?:\d|days?|weeks?|months?))|most(?= relevant|\s+up)|
  side[- ]by[- ]side|alongside|beside|benchmark|discuss|comment|says?|see|stacks? up|similarities|proposed?|ours`);
const YEAR_OF_PAPERS = new RegExp(
  String.raw`\b(?:${WRITINGS}|models?|published)\b[^.?!;\d]{0,60}?\b((?:since|after|before|from|in) (?:\d{4}(?![-/\d])|the (?:last|past) \w+ years))`,
  "di",
);
const LONGEST_QUOTE = 160;

function topicIn(text: string): (Span & { topic: string }) | undefined {
  const match = TOPIC.exec(text) ?? TOPIC_FIRST.exec(text);
  if (!match?.[1]) return undefined;
  const start = match.index + match[0].lastIndexOf(match[1]);
  const topic = match[1].trim().replace(/^the | (?:models?|in the (?:\w+ )?literature)$/g, "");
  return { topic, start, end: start + match[1].length };
}

export const asksForPapers = (text: string): boolean => holds(ASKED, text.replace(REFUSED, ""));

/** The request without what it wants papers on, which may well be heat too. */
export function withoutTopic(text: string): string {
  const found = asksForPapers(text) ? topicIn(text) : undefined;
  return found ? text.slice(0, found.start) + text.slice(found.end) : text;
}

/** The first sentence that holds `pattern`, as far as an answer would quote it. */
export function sentenceWith(pattern: RegExp, text: string): string | undefined {
  const sentence = text.split(/(?<=[.?!;])\s+(?=\p{L})|\n|,? (?:and )?then /u).find((each) => holds(pattern, each));
  const words = sentence?.trim().replace(/^then,? |[.?!;]$/gi, "");
  return words && clipped(words, LONGEST_QUOTE);
}

export function readPapers(text: string, { followUp, request }: ReadContext): SlotReading<Papers> {
  const refusals = spansOf(REFUSED, text);
  if (!asksForPapers(text)) return foundIn({ wanted: false }, refusals);
  // After an estimate, a search that asks for no comparison is a question of its own.
  if (followUp && !/\b(?:compare|contrast|against)\b/i.test(text)) return undefined;
  const [start, end] = YEAR_OF_PAPERS.exec(text)?.indices?.[1] ?? [];
  if (start && end)
    return beyondRules(text, { start, end }, "cannot limit the papers here. Ask for them in a question of their own.");
  const about = topicIn(text);
  const value: Papers = {
    wanted: true,
    topic: about?.topic,
    pick: holds(BEST, text) && !/newest|latest|recent/i.test(text) ? "best" : undefined,
    asked: sentenceWith(ASKED, request),
  };
  const comparing = followUp ? [...text.matchAll(phrase("compare|contrast|against|your|method|find"))].map(spanOf) : [];
  return foundIn(value, [...spansOf(OWN_WORDS, text), ...(about ? [about] : []), ...comparing]);
}
