import type { Channels, Fact } from "../../../state/chat.js";
import type { ChatServices } from "../contract.js";

export async function topicsOf({ chat }: ChatServices, channels: Channels): Promise<{ title: string; facts: Fact[] }[]> {
  const found = await chat.channels(channels);
  return Promise.all(found.map(async ({ name }) => ({ title: name, facts: await chat.facts({ channels: [name], limit: 10 }) })));
}

export async function summaryOf(services: ChatServices, channels: Channels) {
  const { chat } = services;
  return {
    channels: await chat.channels(channels),
    topics: await topicsOf(services, channels),
    decisions: await chat.facts({ channels, kinds: ["decision"], limit: 10 }),
  };
}

export async function wikiOf(services: ChatServices, { channels }: { channels?: Channels; refresh?: boolean } = {}) {
  const count = (await services.chat.channels(channels)).length;
  const pages = [{ path: "index.md", title: "Overview", markdown: `# Overview\n\nChannels: ${count}\n` }];
  return { pages, refreshedAt: services.now().toISOString() };
}
