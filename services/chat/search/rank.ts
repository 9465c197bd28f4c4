import { keyOf, type Message } from "../../../state/chat.js";
import type { Evidence } from "../../search/contract.js";
import { termsOf } from "../../search/terms.js";
import type { Days, Query } from "./query.js";

const DAY = 86_400_000;

/** docs/chat-search.md says how these were chosen. */
export const WEIGHTS = {
  /** A speaker's name, a date or a framing word in the text, against a word of the subject. */
  aside: 0.2,
  /** Another form of an irregular word, against the form asked. */
  otherForm: 0.7,
  meaning: 0.7,
  /** How far below the floor a similarity still adds to a message that was found otherwise. */
  slack: 0.1,
  /** What a message lends to those 1, 2, ... places after it, and before it. */
  forward: [0.6, 0.55, 0.25],
  backward: [0.4, 0.35, 0.2],
  /** What a question lends to the message after it. */
  answer: 0.8,
  /** What a neighbour adds by repeating a word that a message has already. */
  echo: 0.2,
  firstSpeaker: 1.8,
  otherSpeaker: 1.4,
  inPeriod: 2.5,
  /** People tell of a day for some days after it. */
  soonAfter: 1.6,
  /** A message that names a time, when the question is "when". */
  timed: 1.4,
  /** A message that ends by asking. */
  asking: 0.85,
  /** The power of a message's length. */
  length: 0.2,
};

/** Messages further apart than this are no conversation, except in a thread. */
const PAUSE = 6 * 3_600_000;
const SOON = 7 * DAY;
const MEANING = "";
const ASKS = /[?？][^\p{L}\p{N}?？]*$|\?\s*\[/u;
const TIMED = new RegExp(
  String.raw`\b(?:yesterday|today|tonight|tomorrow|ago|since|(?:last|next|this) (?:night|morning|week|weekend|month|quarter|year)|
  (?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|
  (?:19|20)\d\d|\d\d?:\d\d|\d\d?(?:st|nd|rd|th)|(?:day|week|month|year)s)\b`.replace(/\n */g, ""),
  "i",
);

/** What each term, and the meaning, says for one message. */
type Signals = Map<string, number>;

export interface Found {
  signals: Signals;
  /** It shares a word of the subject, or is near in meaning. */
  related: boolean;
}

export type Hit = Message & { score: number };

export const bestFirst = (a: Hit, b: Hit): number =>
  b.score - a.score || Date.parse(b.timestamp) - Date.parse(a.timestamp);

export function sumOf(signals: Signals): number {
  let sum = 0;
  for (const value of signals.values()) sum += value;
  return sum;
}

/** What each term of a search counts for. With no subject, a name or a date is all there is to find. */
export function weightsOf({ words, subject }: Query): Map<string, number> {
  const weightOf = (term: string) =>
    !subject.size || subject.get(term) === term ? 1 : subject.has(term) ? WEIGHTS.otherForm : WEIGHTS.aside;
  return new Map(termsOf(words).map((term) => [term, weightOf(term)]));
}

/** The forms of one word count once. */
function byWords(terms: Map<string, number>, { subject }: Query): Found {
  const signals: Signals = new Map();
  for (const [term, weight] of terms) {
    const asked = subject.get(term) ?? term;
    signals.set(asked, Math.max(signals.get(asked) ?? 0, weight));
  }
  return { signals, related: true };
}

/** By each message's key. The best by words has a sum of 1, so that words and meaning have a common scale. */
export function signalsOf(evidence: Evidence[], query: Query): Map<string, Found> {
  const found = new Map<string, Found>();
  for (const { id, terms } of evidence.flatMap(({ words }) => words)) {
    if (!found.has(id)) found.set(id, byWords(terms, query));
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

/** What the speaker and the day of a message multiply its score by. To name a period is as good as to lie in it. */
export function fitOf({ author, timestamp }: Message, signals: Signals, query: Query): number {
  const { speakers, periods, periodNames } = query;
  const order = speakers.get(author);
  const speaker = order === undefined ? 1 : order === 0 ? WEIGHTS.firstSpeaker : WEIGHTS.otherSpeaker;
  if (!periods.length) return speaker;
  if (periodNames.some((name) => name.every((term) => signals.has(term)))) return speaker * WEIGHTS.inPeriod;
  const at = Date.parse(timestamp);
  const holds = ({ from, to }: Days) => from <= at && at < to;
  return speaker * (periods.some(holds) ? WEIGHTS.inPeriod : periods.map(widened).some(holds) ? WEIGHTS.soonAfter : 1);
}

/** How likely a message is to hold an answer, whatever its subject. */
function substanceOf({ content }: Message, { asksWhen }: Query): number {
  const timed = asksWhen && TIMED.test(content) ? WEIGHTS.timed : 1;
  return (Math.min(content.length, 400) + 20) ** WEIGHTS.length * timed * (ASKS.test(content) ? WEIGHTS.asking : 1);
}

export interface Passage {
  message: Message;
  before: Message[];
  after: Message[];
}

function* lendingsOf({ message, before, after }: Passage) {
  const at = Date.parse(message.timestamp);
  const sides = [
    { others: before.toReversed(), shares: WEIGHTS.backward },
    { others: after, shares: ASKS.test(message.content) ? WEIGHTS.forward.with(0, WEIGHTS.answer) : WEIGHTS.forward },
  ];
  for (const { others, shares } of sides) {
    for (const [index, other] of others.entries()) {
      const together = message.thread_id || other.thread_id || Math.abs(Date.parse(other.timestamp) - at) <= PAUSE;
      if (together) yield { other, share: shares[index] ?? 0 };
    }
  }
}

/** The related messages and those round them, the best first. A word counts most where it first fills a gap. */
export function rank(passages: Passage[], found: Map<string, Found>, query: Query): Hit[] {
  const candidates = new Map<string, { message: Message; most: Signals; all: number }>();
  function candidateOf(message: Message) {
    const key = keyOf(message);
    const known = candidates.get(key);
    if (known) return known;
    const most: Signals = new Map(found.get(key)?.signals);
    const candidate = { message, most, all: sumOf(most) };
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
      const text = (1 - WEIGHTS.echo) * sumOf(most) + WEIGHTS.echo * all;
      return { ...message, score: text * substanceOf(message, query) * fitOf(message, most, query) };
    })
    .sort(bestFirst);
}
