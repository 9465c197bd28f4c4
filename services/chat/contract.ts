import type { Channels, Claims, Fact, FactKind, Member, Message, MessageRef } from "../../state/chat.js";
import type { Settings } from "../../state/settings.js";
import type { RelationshipStore } from "../relationships/contract.js";
import type { SearchIndex } from "../search/contract.js";

export interface Channel {
  name: string;
  messages: number;
  /** The timestamps of its first and last message. */
  first: string;
  last: string;
  authors: string[];
}

/** Bounds on timestamps, in milliseconds since 1970. `to` is excluded. */
export interface Scope {
  channels?: Channels;
  from?: number;
  to?: number;
}

/** The messages and what was drawn from each. The index, the graph and the wiki all follow from it. */
export interface ChatReader {
  /** Cheap. Differs after every change, by any process, and is empty while nothing was ever ingested. */
  version(): Promise<string>;
  /** Kept until the version changes. */
  channels(channels?: Channels): Promise<Channel[]>;
  /** Those that exist, in the order asked. */
  messages(refs: MessageRef[]): Promise<Message[]>;
  /** For each, up to `each` messages before and after it in its thread, or else in its channel outside threads. In time order. */
  around(refs: MessageRef[], each: number): Promise<{ before: Message[]; after: Message[] }[]>;
  /** The newest first. */
  list(scope: Scope & { authors?: string[]; limit: number }): Promise<Message[]>;
  /** The newest first. */
  facts(scope: Scope & { kinds?: FactKind[]; sources?: MessageRef[]; limit?: number }): Promise<Fact[]>;
  /** In time order. */
  claims(channels?: Channels): Promise<Claims[]>;
  members(): Promise<Member[]>;
  /** Something worked out from the messages, such as the wiki. Any deletion of a message removes them all. */
  kept(key: string): Promise<unknown>;
  keep(key: string, value: unknown): Promise<void>;
}

/** What the parts of chat knowledge stand on. */
export interface ChatServices {
  settings: Settings;
  now: () => Date;
  chat: ChatReader;
  search: SearchIndex;
  relationships: RelationshipStore;
}
