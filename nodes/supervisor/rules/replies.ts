import { stemmer } from "stemmer";
import { fold } from "../../../services/text/words.js";
import type { Doubt } from "../../../state/reading.js";
import type { ThreadMemory } from "../../../state/turn.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
/** A "no" that no comma or "I" follows may deny the word after it, and so is kept. */
const LEAD_IN =
  /^(?:(?:oh|sorry|no(?= *,| i )|yes|ok|okay)\b[, ]*)*(?:i (?:mean|meant|want)|make (?:it|that)|use|try)?\s+/i;
const NEW_QUESTION = /^(what|which|who|when|where|why|how|show|list|count|give|compare|top)\b/i;
const LONGEST_REPLY = 6;
const GOES_ON = /^(?:and|(?:and )?(?:what|how) about|only|just)\s+/i;
const PREPOSITION = /^(?:about|and|at|by|during|except|excluding|for|from|in|just|of|on|only|per|since|to|with)$/;

/**
 * The part of a reply that stands in for the words in doubt, which come between `before` and the rest of the question.
 * "And in May?" has none after "the total of bananas": it would take their place, where it means to add to them.
 */
function standIn(reply: string, before: string, doubted: string): string | undefined {
  const restates = before.trim() !== "" && reply.toLowerCase().startsWith(before.toLowerCase());
  const lead = fold(before).split(" ").at(-1) ?? "";
  const leans = /\b(that|those|them)\b/.test(reply) || (GOES_ON.test(reply) && !PREPOSITION.test(lead));
  if (leans && !restates) return undefined;
  const words = restates ? reply.slice(before.length) : reply.replace(GOES_ON, "");
  const [first = ""] = fold(words).split(" ");
  if (!PREPOSITION.test(first) || fold(doubted).startsWith(`${first} `)) return words;
  return first === lead ? words.replace(/^\S+\s*/, "") : undefined;
}

/** The one choice that a reply picks in the words of the question asked back: "the totals", "single rows". */
function echoed(reply: string, { message, choices = [] }: Doubt) {
  const stems = (text: string) => fold(text).split(" ").map(stemmer);
  const words = stems(reply).filter((word) => !["the", "of", "a"].includes(word));
  if (!words.every((word) => stems(message).includes(word))) return undefined;
  const [only, rival] = choices.filter(
    ({ label, question }) => label !== question && words.every((word) => stems(label).includes(word)),
  );
  return rival ? undefined : only;
}

/** The original question as a short reply to `clarify` completes it, or undefined if this is no such reply. */
export function completedQuestion(reply: string, { asked, workflow }: ThreadMemory): string | undefined {
  if (!asked) return undefined;
  const { choices = [], span, lead } = asked.doubt;
  const words = reply.replace(LEAD_IN, "").replace(/(,? please)?[\s.?!]*$/i, "");
  const plain = fold(words).replace(/^(?:the )?one (?:in|of) |^the | one$/g, "");
  const agreed = choices.length === 1 && /^(yes|yeah|yep|y|ok|okay|sure|right|correct|that)$/.test(plain);
  const position = agreed ? 0 : /^\d$/.test(plain) ? Number(plain) - 1 : ORDINALS.indexOf(plain);
  const named = choices.filter(({ label }) => ` ${fold(label)} `.includes(` ${plain} `));
  const exact =
    named.find(({ label }) => fold(label) === plain) ?? choices.find(({ question }) => fold(question) === fold(reply));
  const byPart = span && named.length === 1 && named[0]?.label !== named[0]?.question ? named[0] : undefined;
  const choice = exact ?? choices[position] ?? byPart ?? echoed(plain, asked.doubt);
  if (choice) return choice.question;
  // "No plums" may be a correction that lacks its comma, or a denial.
  if (/^no /.test(plain) && !/\b(with|ha(ve|s|d)) $/i.test(asked.question.slice(0, span?.start))) return undefined;
  if (!span) return undefined;
  const [before, doubted] = [asked.question.slice(0, span.start), asked.question.slice(span.start, span.end)];
  const after = asked.question.slice(span.end);
  // A workflow's slots read their own prepositions.
  const part = doubted && !workflow ? standIn(words, before, doubted) : words;
  if (!part || NEW_QUESTION.test(part) || plain.split(" ").length > LONGEST_REPLY) return undefined;
  // A question that is asked anew keeps nothing of the old one's end.
  if (part !== words && fold(before) !== "" && !GOES_ON.test(words) && fold(words).startsWith(`${fold(before)} `))
    return reply;
  const led = lead && !fold(words).startsWith(`${lead} `) ? `${lead} ` : "";
  const gap = span.start === span.end ? ` ${led}` : "";
  return before + gap + part + after;
}
