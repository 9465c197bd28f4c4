import type { ChatServices } from "../../../services/chat/contract.js";
import { historyOf } from "../../../services/chat/graph/walk.js";
import { type ChatGraph, keyOf, type Message } from "../../../state/chat.js";
import { type Support, statesDecision } from "./support.js";

/** Never "current": all that is known is that no later decision was seen to replace it. */
export const DECISION = "Decision";
export const REPORTED = "Reported decision";
const SUPERSEDED = "Superseded decision";

/** A superseded message, and the one that states the last decision in its line. */
export interface Change {
  from: Message;
  to: Message;
}

/** The end of a decision's line of successors. A set visits each once, so a loop would end too. */
function lastOf(id: string, successors: Map<string, string | undefined>): string {
  const line = new Set([id]);
  for (const each of line) line.add(successors.get(each) ?? each);
  return [...line].at(-1) ?? id;
}

/**
 * Labels each message that states a decision, however it was found. A superseded one never comes without the last
 * of its successors, which goes before it. With `whole`, that one brings those that it replaced too.
 */
export async function withHistory({ chat }: ChatServices, graph: ChatGraph, found: Support[], whole: boolean) {
  const keys = new Set(found.map(({ message }) => keyOf(message)));
  const stated = graph.relationships.filter(({ source }) => keys.has(keyOf(source)));
  const ordered = new Map<string, Support>();
  const changes = new Map<string, Change>();
  for (const support of found) {
    const key = keyOf(support.message);
    const own = stated.filter(({ source }) => keyOf(source) === key);
    for (const { to: id, type } of own.filter(statesDecision)) {
      const steps = historyOf(graph, id).toReversed();
      const successors = new Map(steps.map(({ decision, supersededBy }) => [decision.id, supersededBy?.id]));
      const messages = new Map<string, Message>();
      for (const { decision, decided, supersededBy } of steps) {
        if (!whole && decision.id !== id && decision.id !== lastOf(id, successors)) continue;
        const sources = decided.slice(-1).map(({ source }) => source);
        const [message] = decision.id === id ? [support.message] : await chat.messages(sources);
        if (!message) continue;
        messages.set(decision.id, message);
        const standing = supersededBy && messages.get(lastOf(decision.id, successors));
        if (standing) changes.set(keyOf(message), { from: message, to: standing });
        const label = supersededBy ? SUPERSEDED : type === "REPORTED" && decision.id === id ? REPORTED : DECISION;
        const replaces = [...successors.values()].includes(decision.id);
        const known = ordered.get(keyOf(message));
        if (!known)
          ordered.set(keyOf(message), { ...support, message, label, focus: decision.name, decides: true, replaces });
        // One message may state several decisions, and none of them may pass for current by another's label.
        else if ((known.label === SUPERSEDED) !== (label === SUPERSEDED)) known.label = "Partly superseded decision";
      }
    }
    const label = own.some(({ contradicted }) => contradicted) ? "Contradicted by a later message" : support.label;
    if (!ordered.has(key)) ordered.set(key, { ...support, label });
  }
  return { found: [...ordered.values()], changes: [...changes.values()] };
}
