import { type Fact, keyOf, type Message } from "../../../state/chat.js";

export type Candidate = Pick<Fact, "text" | "kind" | "quality" | "importance" | "borrowed">;

export const MOST_FACTS = 2;
export const SHORTEST = 40;
const LONGEST = 600;
const LEAST_QUALITY = 0.5;
/** Such a sentence means nothing away from its conversation. */
const LEANING =
  /^\W*(?:(?:and|but|yet|then|so|yes|yeah|no|ok|okay|well|also),? )?(?:it|he|she|they|(?:this|that|these|those)(?=['’]| (?:is|was|are|were|will|would|should|must|could|can|may|might|did|does|had|have|has|one|sounds|looks|seems|works|means)\b))\b|\bthe user (?:is|was|has|had|will|wants?|said|says|asked|asks|mentioned|thinks|prefers|decided)\b/i;
const RANK = { low: 0, medium: 1, high: 2 };

export const standsAlone = (text: string): boolean =>
  text.length >= SHORTEST && text.length <= LONGEST && !LEANING.test(text);

export const isGoodEnough = (quality: number): boolean => quality >= LEAST_QUALITY && quality <= 1;

const better = (a: Candidate, b: Candidate) =>
  Number(b.kind === "decision") - Number(a.kind === "decision") ||
  RANK[b.importance] - RANK[a.importance] ||
  b.quality - a.quality;

/** The best of a message's candidates, which have passed the gates, in the order given. */
export function factsOf(message: Message, candidates: Candidate[]): Fact[] {
  if (candidates.length === 0) return [];
  const best: Candidate[] = [];
  for (const candidate of candidates.length > 1 ? candidates.toSorted(better) : candidates) {
    if (best.length < MOST_FACTS && !best.some(({ text }) => text === candidate.text)) best.push(candidate);
  }
  const { channel, message_id, author, timestamp } = message;
  const key = keyOf(message);
  return candidates
    .filter((candidate) => best.includes(candidate))
    .map(({ text, kind, quality, importance, borrowed }, place) => {
      const source = { channel, message_id };
      const fact = { id: `${key}#${place}`, text, kind, quality, importance, source, author, timestamp };
      return borrowed?.length ? { ...fact, borrowed } : fact;
    });
}
