import type { Settings } from "../../../state/settings.js";
import type { ChatReader } from "../contract.js";

export interface ChatStore extends ChatReader {
  close(): Promise<void>;
}

export function chatStore(_settings: Settings): ChatStore {
  const absent = () => Promise.reject(new Error("The chat store is not built yet."));
  return {
    ...{ messages: absent, around: absent, list: absent, facts: absent, claims: absent },
    ...{ members: absent, kept: absent, keep: absent },
    version: async () => "",
    channels: async () => [],
    close: async () => {},
  };
}
