import type { Fact, Message } from "../../../state/chat.js";
import type { Model } from "../../../state/model.js";
import { factsByRule } from "./fact-rules.js";

interface Options {
  timeZone: string;
  model?: Model | undefined;
  /** Stored messages that come before these, in their threads or channels. The model reads them, and they give no facts. */
  context?: Message[] | undefined;
  signal?: AbortSignal | undefined;
}

/** A model's failure is a warning, never an error: the rules stand in. */
export async function extractFacts(
  messages: Message[],
  { timeZone, model, context = [], signal }: Options,
): Promise<{ facts: Fact[]; warnings: string[] }> {
  if (!model) return { facts: messages.flatMap((message) => factsByRule(message, timeZone)), warnings: [] };
  const { factsByModel } = await import("./fact-model.js");
  return factsByModel(messages, { timeZone, model, context, signal });
}
