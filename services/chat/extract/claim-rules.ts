import type { Claims, Mention, Message } from "../../../state/chat.js";
import { clipped } from "../../text/clipped.js";
import { AT_NAME, authorOf, CAPITALS, HANDLE, personOf, thingOf, UNSURE } from "./claim-names.js";
import { relationshipsIn, type Stated, VERB_HINT } from "./claim-relationships.js";
import { isDecision, isHypothetical, isQuestion, standingOf } from "./decisions.js";
import { withDates } from "./relative-days.js";
import { sentencesOf } from "./sentences.js";

export type Claim = Claims["relationships"][number];

const LONGEST = 600;
const MOST_CLAIMS = 50;
const NAME_HINT = /@|[a-z][._][a-z]|[Pp]roject [A-Z]/;
const NAMED = new RegExp(`(?<![^\\s(*])(?:${AT_NAME}|${HANDLE})(?![\\p{L}\\p{N}/@(_]|\\.\\p{L})`, "gu");
const PROJECT = new RegExp(`\\b[Pp]roject (?!Manage|Lead|Plan|Owner|Status|Update)${CAPITALS}`, "gu");
const VERBS = "(?: has| have| had| just| finally| also)* (?:decided|agreed|settled|opted|voted|signed off)\\b";
const DECIDER = new RegExp(`(?:^|[,;:] )(${AT_NAME}|${CAPITALS}|${HANDLE})${VERBS}`, "u");
const OTHERS = new RegExp(
  `(?<!\\b(?:we|i|team|all|was|is|been|ve|has|have|had|just|finally|also|and|so|now|it['’]s))(?<=\\w)${VERBS}`,
  "i",
);

/** The words that a claim rests on, as it is stored and shown. */
export const contextOf = (sentence: string, message: Message, timeZone: string): string =>
  withDates(clipped(sentence, LONGEST), message.timestamp, timeZone);

/** Who decided. An author who tells of a decision by others, whom the sentence does not name, only reported it. */
export function decisionOf(context: string, message: Message, properties: Mention["properties"] = {}): Stated {
  const to: Mention = { kind: "Decision", name: context, properties: { ...properties, author: message.author } };
  const named = DECIDER.exec(context)?.[1];
  const decider = named && personOf(named, message);
  if (decider) return { from: decider, type: "DECIDED", to };
  return { from: authorOf(message), type: OTHERS.test(context) ? "REPORTED" : "DECIDED", to };
}

function mentionsIn(sentence: string, message: Message): Stated[] {
  const prose = sentence.replace(/`[^`]*`/g, " ");
  const people = (prose.match(NAMED) ?? []).flatMap((written) => {
    const person = personOf(written, message);
    return person ? { ...person, ...(!written.startsWith("@") && { properties: UNSURE }) } : [];
  });
  const projects = (prose.match(PROJECT) ?? []).flatMap((written) => thingOf(written) ?? []);
  return [...people, ...projects].map((to) => ({ from: authorOf(message), type: "MENTIONS", to }));
}

/** What a message plainly says. It depends on that message alone, so batches and their order change nothing. */
export function claimsByRule(message: Message, timeZone: string): Claim[] {
  const { content } = message;
  const [decides, relates, names] = [standingOf(content), VERB_HINT.test(content), NAME_HINT.test(content)];
  if (!decides && !relates && !names) return [];
  const claims: Claim[] = [];
  for (const sentence of sentencesOf(content)) {
    const add = (stated: Stated[], confidence: number) => {
      if (stated.length === 0) return;
      const context = contextOf(sentence, message, timeZone);
      for (const one of stated.slice(0, MOST_CLAIMS - claims.length)) claims.push({ ...one, context, confidence });
    };
    const start = clipped(sentence, LONGEST);
    if (decides && isDecision(sentence)) add([decisionOf(contextOf(sentence, message, timeZone), message)], 0.9);
    if (relates && VERB_HINT.test(start) && !isQuestion(sentence) && !isHypothetical(sentence))
      add(relationshipsIn(start, message), 0.8);
    if (names && NAME_HINT.test(start)) add(mentionsIn(start, message), 1);
    if (claims.length >= MOST_CLAIMS) break;
  }
  return claims;
}
