import type { Channels, ChatGraph, Claims, Member } from "../../../state/chat.js";
import type { ChatServices } from "../contract.js";

export const resolveGraph = (_claims: Claims[], _members: Member[]): ChatGraph => ({ entities: [], relationships: [] });
export async function syncGraph(_services: ChatServices): Promise<void> {}
export const readGraph = async ({ chat }: ChatServices, channels: Channels): Promise<ChatGraph> =>
  resolveGraph(await chat.claims(channels), await chat.members());
