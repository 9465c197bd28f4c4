import type { Message } from "../../../state/chat.js";
import { termsOf } from "../../search/terms.js";
import { isDecision, isHypothetical, isQuestion, RETRACTING } from "../extract/decisions.js";
import { PLEASANTRY } from "../extract/fact-rules.js";
import { sentencesOf } from "../extract/sentences.js";
import { CHANGE } from "./change-cues.js";

/** Outside a thread, messages further apart than this are not one exchange. */
const PAUSE = 3_600_000;
/** Outside a thread, an answer or an afterthought is among this many next messages. */
export const NEXT = 4;
export const READ_CHARACTERS = 2000;
/** A reply with fewer terms, such as "Thanks!", says nothing unless it answers a question. */
const SUBSTANCE = 3;
const TROUBLE = /n['’]t\b|\b(?:cannot|(?:is|are|went) down|broken?|dead|fail(?:s|ed|ing)|stuck|out of|problem)\b/i;

export const timeOf = ({ timestamp }: Message): number => Date.parse(timestamp);
export const areClose = (one: Message, other: Message): boolean => Math.abs(timeOf(one) - timeOf(other)) <= PAUSE;
export const isReply = ({ thread_id, message_id }: Message): boolean =>
  thread_id !== undefined && thread_id !== message_id;
export const continues = (earlier: Message, later: Message): boolean => isReply(later) || areClose(earlier, later);

const sentencesIn = ({ content }: Message) => sentencesOf(content.slice(0, READ_CHARACTERS));
/** The sentences that say that something is so. */
export const asserted = (message: Message): string[] =>
  sentencesIn(message).filter((said) => !isQuestion(said) && !isHypothetical(said));
export const asks = (message: Message): boolean => sentencesIn(message).some(isQuestion);
export const hasSubstance = ({ content }: Message): boolean =>
  termsOf(content.slice(0, READ_CHARACTERS)).length >= SUBSTANCE;
export const isCourtesy = (message: Message): boolean => PLEASANTRY.test(message.content) && !hasSubstance(message);
export const tellsOfChange = (message: Message): boolean =>
  asserted(message).some((said) => CHANGE.test(said) || RETRACTING.test(said));
const decides = (message: Message) => sentencesIn(message).some(isDecision);

/** What answered a question, a proposal, a problem or the start of a thread: the first reply, and the one that settles it. */
export function answersTo(message: Message, after: Message[]): Message[] {
  const open = asks(message) || asserted(message).length === 0;
  const starts = !isReply(message) && after.some(isReply);
  const replies = (starts ? after : after.slice(0, NEXT)).filter(
    (other) => continues(message, other) && !isCourtesy(other) && !sentencesIn(other).every(isQuestion),
  );
  const others = replies.filter(({ author }) => author !== message.author);
  const troubled = !decides(message) && (starts || TROUBLE.test(message.content.slice(0, READ_CHARACTERS)));
  const first = open
    ? (others[0] ?? replies[0])
    : troubled
      ? others.slice(0, starts ? undefined : 1).find(hasSubstance)
      : undefined;
  const settling = starts
    ? (replies.findLast((other) => decides(other) || tellsOfChange(other)) ?? (open && others.findLast(hasSubstance)))
    : replies.slice(0, 1).find((other) => (open || troubled) && tellsOfChange(other));
  return replies.filter((other) => other === first || other === settling);
}
