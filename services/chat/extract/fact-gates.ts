import { type Fact, keyOf, type Message } from "../../../state/chat.js";
import { withDates } from "./relative-days.js";

export type Candidate = Pick<Fact, "text" | "kind" | "quality" | "importance">;

export const MOST_FACTS = 2;
export const SHORTEST = 40;
const LONGEST = 600;
const LEAST_QUALITY = 0.5;
/** Such a sentence means nothing away from its conversation. */
const LEANING =
  /^\W*(?:(?:and|but|so|yes|yeah|no|ok|okay|well|also),? )?(?:it|he|she|they|(?:this|that|these|those)(?=['’]| (?:is|was|are|were|will|would|should|has|one|sounds|looks|seems|works|means)\b))\b|\bthe user (?:is|was|has|had|will|wants?|said|says|asked|asks|mentioned|thinks|prefers|decided)\b/i;
const RANK = { low: 0, medium: 1, high: 2 };

/** The gate that a text fails, if any. */
export function faultOf(text: string, quality = 1): string | undefined {
  if (text.length < SHORTEST) return `it is under ${SHORTEST} characters`;
  if (text.length > LONGEST) return `it is over ${LONGEST} characters`;
  if (quality < LEAST_QUALITY || quality > 1) return `its quality is not from ${LEAST_QUALITY} to 1`;
  return LEANING.test(text) ? "it does not stand alone" : undefined;
}

/** All that a message says: its own words, then its attachments'. */
export const textsOf = ({ content, attachments = [] }: Message): string[] => [
  content,
  ...attachments.flatMap(({ text }) => text ?? []),
];

const better = (a: Candidate, b: Candidate) =>
  Number(b.kind === "decision") - Number(a.kind === "decision") ||
  RANK[b.importance] - RANK[a.importance] ||
  b.quality - a.quality;

/** The best of a message's candidates, which have passed the gates, in the order in which they were said. */
export function factsOf(message: Message, candidates: Candidate[], timeZone: string): Fact[] {
  const best: Candidate[] = [];
  for (const candidate of candidates.toSorted(better)) {
    if (best.length < MOST_FACTS && !best.some(({ text }) => text === candidate.text)) best.push(candidate);
  }
  const { channel, message_id, author, timestamp } = message;
  return candidates
    .filter((candidate) => best.includes(candidate))
    .map(({ text, kind, quality, importance }, place) => ({
      id: `${keyOf(message)}#${place}`,
      text: withDates(text, timestamp, timeZone),
      kind,
      quality,
      importance,
      source: { channel, message_id },
      author,
      timestamp,
    }));
}
