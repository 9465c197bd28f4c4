import { type Fact, keyOf, type Message, type MessageRef } from "../../../state/chat.js";
import { faultOf } from "../../../state/errors.js";
import type { Entry } from "../../search/contract.js";
import type { ChatServices } from "../contract.js";

type Indexing = Pick<ChatServices, "search">;

export const spaceOf = ({ search }: Indexing) => search.space("chat");

export function refOf(id: string): MessageRef {
  const [channel, message_id]: unknown[] = JSON.parse(id);
  return { channel: String(channel), message_id: String(message_id) };
}

/** Holds nothing of another message, so that removing an entry removes all of its message's words. */
function entryOf(message: Message, facts: Fact[]): Entry {
  const attached = (message.attachments ?? []).flatMap(({ name, text }) => (text ? [name, text] : [name]));
  const own = [message.content, ...attached].join("\n");
  // A fact mostly repeats its message, whose words would then count twice.
  const added = facts
    .filter(({ text }) => !own.includes(text))
    .flatMap(({ text }) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .filter((word) => !own.includes(word));
  const text = (added.length ? `${own}\n${[...new Set(added)].join(" ")}` : own).trim();
  return { id: keyOf(message), text, at: Date.parse(message.timestamp), group: message.channel, label: message.author };
}

/** `facts` are all those of these messages. Doing it again changes nothing. */
export async function indexMessages(services: Indexing, messages: Message[], facts: Fact[]): Promise<void> {
  const factsOf = new Map<string, Fact[]>();
  for (const fact of facts.toSorted((a, b) => Number(a.id > b.id) - Number(a.id < b.id))) {
    const key = keyOf(fact.source);
    factsOf.set(key, [...(factsOf.get(key) ?? []), fact]);
  }
  await spaceOf(services).put(messages.map((message) => entryOf(message, factsOf.get(keyOf(message)) ?? [])));
}

export async function unindex(services: Indexing, refs: MessageRef[]): Promise<void> {
  if (refs.length) await spaceOf(services).remove(refs.map(keyOf));
}

/** Waits until every message has its vector. A failure is a warning: the rest are embedded by a later write or search. */
export async function embedMessages(services: Indexing): Promise<{ warnings: string[] }> {
  try {
    await spaceOf(services).embed();
    return { warnings: [] };
  } catch (error) {
    const later = "Messages are found by keyword until the embedder works, and are embedded then.";
    return { warnings: [`${later} ${faultOf(error).message}`] };
  }
}
