import type { Channels, ChatGraph, Fact } from "../../../state/chat.js";
import type { Channel, ChatServices } from "../contract.js";
import { readGraph } from "../graph/index.js";
import { type Decision, decisionsOf, newestFirst } from "./decisions.js";

/** These bound the work of a refresh, however much chat there is. */
const NEWEST_FACTS = 2000;
const NEWEST_DECISIONS = 300;
const FROM_EACH = { channels: 40, facts: 20 };

/** All that one wiki is written from. It holds nothing of a channel outside `channels`. */
export interface Content {
  channels: Channel[];
  graph: ChatGraph;
  /** The oldest first. */
  facts: Fact[];
  /** Whether there are older facts than these. */
  isCut: boolean;
  /** The newest first. */
  decisions: Decision[];
  /** The decision that a fact states, by the fact's id. */
  decisionOf: Map<string, Decision>;
}

export async function contentOf(services: ChatServices, scope: Channels): Promise<Content> {
  const { chat } = services;
  const channels = (await chat.channels(scope)).toSorted((a, b) => b.messages - a.messages);
  const newest = await chat.facts({ channels: scope, limit: NEWEST_FACTS + 1 });
  const isCut = newest.length > NEWEST_FACTS;
  const found = newest.slice(0, NEWEST_FACTS);
  if (isCut) {
    // Or one busy channel would crowd out the others, and small talk the decisions.
    found.push(...(await chat.facts({ channels: scope, kinds: ["decision"], limit: NEWEST_DECISIONS })));
    for (const { name } of channels.slice(0, FROM_EACH.channels)) {
      found.push(...(await chat.facts({ channels: [name], limit: FROM_EACH.facts })));
    }
  }
  const graph = await readGraph(services, scope);
  const { decisions, decisionOf } = decisionsOf(graph, found);
  const all = [...found, ...decisions.slice(0, NEWEST_DECISIONS).map(({ fact }) => fact)];
  const facts = [...new Map(all.map((fact) => [fact.id, fact])).values()].sort(newestFirst).reverse();
  return { channels, graph, facts, isCut, decisions, decisionOf };
}
