import type { Claims, Message } from "../../../state/chat.js";
import type { Model } from "../../../state/model.js";

export async function extractClaims(
  _messages: Message[],
  _options: { timeZone: string; model?: Model | undefined; signal?: AbortSignal | undefined },
): Promise<{ claims: Claims[]; warnings: string[] }> {
  return { claims: [], warnings: [] };
}
