import { fold } from "../../../services/text/words.js";
import type { ThreadMemory } from "../../../state/turn.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const LEAD_IN = /^(?:(?:oh|sorry|no|yes|ok|okay)\b[, ]*)*(?:i (?:mean|meant|want)|make (?:it|that)|use|try)?\s+/i;
const NEW_QUESTION = /^(what|which|who|when|where|why|how|show|list|count|give|compare|top)\b/i;
const LONGEST_REPLY = 6;

/** The original question as a short reply to `clarify` completes it, or undefined if this is no such reply. */
export function completedQuestion(reply: string, asked: ThreadMemory["asked"]): string | undefined {
  if (!asked) return undefined;
  const { choices = [], span } = asked.doubt;
  const words = reply.replace(LEAD_IN, "").replace(/(,? please)?[\s.?!]*$/i, "");
  const plain = fold(words).replace(/^the | one$/g, "");
  const agreed = choices.length === 1 && /^(yes|yeah|yep|y|ok|okay|sure|right|correct|that)$/.test(plain);
  const position = agreed ? 0 : /^\d$/.test(plain) ? Number(plain) - 1 : ORDINALS.indexOf(plain);
  const named = choices.filter(({ label }) => ` ${fold(label)} `.includes(` ${plain} `));
  const exact = named.find(({ label }) => fold(label) === plain);
  const byPart = span && named.length === 1 && named[0]?.label !== named[0]?.question ? named[0] : undefined;
  const choice = exact ?? choices[position] ?? byPart;
  if (choice) return choice.question;
  if (!span || NEW_QUESTION.test(words) || plain.split(" ").length > LONGEST_REPLY) return undefined;
  const gap = span.start === span.end ? " " : "";
  return asked.question.slice(0, span.start) + gap + words + asked.question.slice(span.end);
}
