import { type Fact, keyOf } from "../../../state/chat.js";
import { bestFirst, type Hit } from "./rank.js";

const MONTH = 30 * 86_400_000;
const RATE = 0.1;

const rateOf = ({ kind, importance }: Fact) => (importance === "high" ? 0 : kind === "decision" ? RATE / 2 : RATE);

/** Ranks again, with age against each hit. A message fades as slowly as its most lasting fact. */
export function decayed(hits: Hit[], facts: Fact[], now: Date): Hit[] {
  const rates = new Map<string, number>();
  for (const fact of facts) {
    const key = keyOf(fact.source);
    rates.set(key, Math.min(rates.get(key) ?? RATE, rateOf(fact)));
  }
  return hits
    .map((hit) => {
      const months = Math.max(0, now.getTime() - Date.parse(hit.timestamp)) / MONTH;
      return { ...hit, score: hit.score * Math.exp(-(rates.get(keyOf(hit)) ?? RATE) * months) };
    })
    .sort(bestFirst);
}
