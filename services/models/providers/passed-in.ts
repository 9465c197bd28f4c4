import { randomUUID } from "node:crypto";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { callOptions, type Endpoint, messagesOf, replyOf } from "../provider.js";

/** Needs only `invoke`: the schema travels in the prompt, and the model keeps its own temperature and token limit. */
export function passedIn(chat: BaseChatModel): Endpoint {
  const id = "model" in chat && typeof chat.model === "string" ? `:${chat.model}` : "";
  return {
    name: `${chat.constructor.name}${id}`,
    // Its settings cannot be read in full, so its cached replies serve this object alone.
    identity: randomUUID(),
    local: true,
    keyAdvice: "Check the key that it was made with.",
    send: async (call) => replyOf(await chat.invoke(messagesOf(call), callOptions(call))),
  };
}
