import type { ChatReader } from "../contract.js";

/** Keeps what was worked out at `version` only while that holds, so that nothing of a message outlives its deletion. */
export async function keepAt(chat: ChatReader, version: string, key: string, value: unknown): Promise<void> {
  if ((await chat.version()) !== version) return;
  await chat.keep(key, value);
  if ((await chat.version()) !== version) await chat.keep(key, null);
}
