import { keyOf, type Message, type MessageRef } from "../../../state/chat.js";
import type { ChatReader } from "../contract.js";

/** By `keyOf`. A message that is gone has no entry. */
export async function messagesOf(chat: ChatReader, refs: MessageRef[]): Promise<Map<string, Message>> {
  const distinct = [...new Map(refs.map((ref) => [keyOf(ref), ref])).values()];
  return new Map((await chat.messages(distinct)).map((message) => [keyOf(message), message]));
}
