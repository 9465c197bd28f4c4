import { keyOf, type Message } from "../../../state/chat.js";
import type { Evidence } from "../../search/contract.js";
import type { Days, Query } from "./query.js";

const DAY = 86_400_000;

/** docs/chat-search.md says how these were chosen. */
export const WEIGHTS = {
  /** A speaker's name, a date or a framing word in the text, against a word of the subject. */
  aside: 0.2,
  meaning: 0.6,
  /** How far below the floor a similarity still adds to a message that was found otherwise. */
  slack: 0.1,
  /** What a message lends to those 1, 2, ... places after it, and before it. */
  forward: [0.6, 0.45, 0.2],
  backward: [0.4, 0.35, 0.2],
  /** What a question lends to the message after it. */
  answer: 0.8,
  /** What a neighbour adds by repeating a word that a message has already. */
  echo: 0.2,
  firstSpeaker: 2,
  otherSpeaker: 1.4,
  inPeriod: 2.5,
  /** People tell of a day for some days after it. */
  soonAfter: 1.6,
  length: 0.15,
};

/** Messages further apart than this are no conversation, except in a thread. */
const PAUSE = 6 * 3_600_000;
const SOON = 7 * DAY;
const MEANING = "";

/** What each term, and the meaning, says for one message. */
export type Signals = Map<string, number>;

export interface Found {
  signals: Signals;
  /** It shares a word of the subject, or is near in meaning. */
  related: boolean;
}

export const sumOf = (signals: Signals): number => [...signals.values()].reduce((sum, value) => sum + value, 0);

/** By each message's key. The best by words has a sum of 1, so that words and meaning have a common scale. */
export function signalsOf(evidence: Evidence[], { subject }: Query): Map<string, Found> {
  const found = new Map<string, Found>();
  for (const { id, terms } of evidence.flatMap(({ words }) => words)) {
    const weighed = [...terms].map(([term, weight]) => [term, weight * (subject.has(term) ? 1 : WEIGHTS.aside)] as const);
    const related = !subject.size || weighed.some(([term]) => subject.has(term));
    if (!found.has(id)) found.set(id, { signals: new Map(weighed), related });
  }
  const best = Math.max(...[...found.values()].map(({ signals }) => sumOf(signals)));
  for (const { signals } of found.values()) for (const [term, weight] of signals) signals.set(term, weight / best);
  const near = evidence.flatMap(({ meaning }) => meaning).filter(({ margin }) => margin > -WEIGHTS.slack);
  const nearest = Math.max(0, ...near.map(({ margin }) => margin)) + WEIGHTS.slack;
  for (const { id, margin } of near) {
    const { signals, related } = found.get(id) ?? { signals: new Map<string, number>(), related: false };
    signals.set(MEANING, (WEIGHTS.meaning * (margin + WEIGHTS.slack)) / nearest);
    found.set(id, { signals, related: related || margin >= 0 });
  }
  return found;
}

export const widened = ({ from, to }: Days): Days => ({ from, to: to + SOON });

/** What the speaker and the day of a message multiply its score by. */
export function fitOf({ author, timestamp }: Message, { speakers, periods }: Query): number {
  const at = Date.parse(timestamp);
  const holds = ({ from, to }: Days) => from <= at && at < to;
  const order = speakers.get(author);
  const speaker = order === undefined ? 1 : order === 0 ? WEIGHTS.firstSpeaker : WEIGHTS.otherSpeaker;
  return speaker * (periods.some(holds) ? WEIGHTS.inPeriod : periods.map(widened).some(holds) ? WEIGHTS.soonAfter : 1);
}

export interface Passage {
  message: Message;
  before: Message[];
  after: Message[];
}

function* lendingsOf({ message, before, after }: Passage) {
  const asks = /\?\W*$|\?\s*\[/.test(message.content);
  const sides = [
    { others: before.toReversed(), shares: WEIGHTS.backward },
    { others: after, shares: asks ? WEIGHTS.forward.with(0, WEIGHTS.answer) : WEIGHTS.forward },
  ];
  for (const { others, shares } of sides) {
    for (const [index, other] of others.entries()) {
      const apart = Math.abs(Date.parse(other.timestamp) - Date.parse(message.timestamp));
      if (apart <= PAUSE || message.thread_id || other.thread_id) yield { other, share: shares[index] ?? 0 };
    }
  }
}

/** The related messages and those round them, the best first. A word counts most where it first fills a gap. */
export function rank(passages: Passage[], found: Map<string, Found>, query: Query): (Message & { score: number })[] {
  const candidates = new Map<string, { message: Message; most: Signals; all: number }>();
  function candidateOf(message: Message) {
    const key = keyOf(message);
    const own = found.get(key)?.signals ?? new Map<string, number>();
    const candidate = candidates.get(key) ?? { message, most: new Map(own), all: sumOf(own) };
    candidates.set(key, candidate);
    return candidate;
  }
  for (const passage of passages) {
    candidateOf(passage.message);
    const lent = found.get(keyOf(passage.message))?.signals ?? [];
    for (const { other, share } of lendingsOf(passage)) {
      const candidate = candidateOf(other);
      for (const [term, weight] of lent) {
        candidate.most.set(term, Math.max(candidate.most.get(term) ?? 0, share * weight));
        candidate.all += share * weight;
      }
    }
  }
  return [...candidates.values()]
    .map(({ message, most, all }) => {
      const substance = (Math.min(message.content.length, 400) + 20) ** WEIGHTS.length;
      const text = (1 - WEIGHTS.echo) * sumOf(most) + WEIGHTS.echo * all;
      return { ...message, score: text * substance * fitOf(message, query) };
    })
    .sort((a, b) => b.score - a.score || Date.parse(b.timestamp) - Date.parse(a.timestamp));
}
