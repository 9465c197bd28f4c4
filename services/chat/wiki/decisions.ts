import { type ChatGraph, type Fact, keyOf, type MessageRef } from "../../../state/chat.js";
import { grouped } from "../../grouped.js";
import { termsOf } from "../../search/terms.js";

export interface Decision {
  id: string;
  fact: Fact;
  supersededBy?: Decision;
  supersedes: Decision[];
  /** Its author only tells of it, so it may be someone else's. */
  reported?: boolean;
}

/** A fact and a decision of one message are the same statement if they share this much of the shorter one's terms. */
const SAME_STATEMENT = 0.5;

const compare = (a: string, b: string) => Number(a > b) - Number(a < b);
export const newestFirst = (a: Fact, b: Fact): number => compare(b.timestamp, a.timestamp) || compare(b.id, a.id);

function overlapOf(one: string, other: string): number {
  if (one === other) return 2;
  const [ones, others] = [new Set(termsOf(one)), new Set(termsOf(other))];
  const shared = [...ones].filter((term) => others.has(term)).length;
  return shared / (Math.min(ones.size, others.size) || 1) + shared / (ones.size + others.size || 1) / 100;
}

/** The graph's decisions, newest first, with those that only a fact states. The graph says which were superseded. */
export function decisionsOf({ entities, relationships }: ChatGraph, facts: Fact[]) {
  const byId = new Map<string, Decision>();
  const stated: { decision: Decision; source: MessageRef }[] = [];
  for (const { id, kind, name, properties } of entities) {
    const { channel, message_id, author = "", decided_at: timestamp } = properties;
    if (kind !== "Decision" || channel === undefined || message_id === undefined || !timestamp) continue;
    const source = { channel, message_id };
    const fact: Fact = { id, text: name, kind: "decision", quality: 1, importance: "high", source, author, timestamp };
    const decision = { id, fact, supersedes: [] };
    byId.set(id, decision);
    stated.push({ decision, source });
  }
  for (const { type, from, to, source } of relationships) {
    const [later, decision] = [byId.get(from), byId.get(to)];
    if (decision && (type === "DECIDED" || type === "REPORTED")) stated.push({ decision, source });
    if (decision && type === "REPORTED") decision.reported = true;
    if (!decision || !later || type !== "SUPERSEDES" || later.supersedes.includes(decision)) continue;
    later.supersedes.push(decision);
    if (!decision.supersededBy || newestFirst(later.fact, decision.supersededBy.fact) > 0)
      decision.supersededBy = later;
  }

  const inMessage = grouped(stated, ({ source }) => keyOf(source));
  const decisionOf = new Map([...byId.values()].map((decision) => [decision.id, decision]));
  for (const fact of facts) {
    if (decisionOf.has(fact.id)) continue;
    const [match] = (inMessage.get(keyOf(fact.source)) ?? [])
      .map(({ decision }) => ({ decision, overlap: overlapOf(decision.fact.text, fact.text) }))
      .filter(({ overlap }) => overlap >= (fact.kind === "decision" ? SAME_STATEMENT : 1))
      .sort((a, b) => b.overlap - a.overlap);
    if (!match && fact.kind !== "decision") continue;
    const decision = match?.decision ?? { id: fact.id, fact, supersedes: [] };
    // The fact has a date beside each relative day.
    if (decision.fact.id === decision.id && keyOf(decision.fact.source) === keyOf(fact.source)) decision.fact = fact;
    byId.set(decision.id, decision);
    decisionOf.set(fact.id, decision);
  }
  return { decisions: [...byId.values()].sort((a, b) => newestFirst(a.fact, b.fact)), decisionOf };
}
