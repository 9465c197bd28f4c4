import type { Fact, Message } from "../../../state/chat.js";
import type { Model } from "../../../state/model.js";
import { factsByRule } from "./fact-rules.js";

export async function extractFacts(
  messages: Message[],
  { timeZone }: { timeZone: string; model?: Model | undefined; signal?: AbortSignal | undefined },
): Promise<{ facts: Fact[]; warnings: string[] }> {
  return { facts: messages.flatMap((message) => factsByRule(message, timeZone)), warnings: [] };
}
