import { join } from "node:path";
import type { ChannelOwners } from "../../../state/chat.js";
import type { Task } from "../../../state/ingest.js";
import type { Settings } from "../../../state/settings.js";
import { untilClosed } from "../../stores/until-closed.js";
import type { ChatReader } from "../contract.js";
import type { Outbox } from "./outbox.js";
import type { Arrival, Saved, SaveOptions } from "./save.js";

export interface ChatStore extends ChatReader {
  owners(): Promise<ChannelOwners>;
  save(arrival: Arrival, options: SaveOptions): Promise<Saved>;
  /** One message, or with no `message_id` a whole channel. Gives how many messages went. */
  remove(what: { channel: string; message_id?: string }): Promise<number>;
  /** What an ingest or a deletion has left undone. */
  pending(): Promise<Task[]>;
  /** Undefined while there is no store. */
  outbox(): Promise<Outbox | undefined>;
  close(): Promise<void>;
}

/** Making it does no I/O, and only `save` creates its file. */
export function chatStore({ home, databaseUrl }: Pick<Settings, "home" | "databaseUrl">): ChatStore {
  const path = join(home, "chat.sqlite");
  const make = async () => (await import("./open.js")).openStore(path, databaseUrl);
  const { open, existing, close } = untilClosed("The chat store", make, databaseUrl ? undefined : path);

  return {
    version: async () => (await existing())?.version() ?? "",
    channels: async (channels) => (await existing())?.channels(channels) ?? [],
    messages: async (refs) => (await existing())?.messages(refs) ?? [],
    around: async (refs, each) => (await existing())?.around(refs, each) ?? refs.map(() => ({ before: [], after: [] })),
    list: async (scope) => (await existing())?.list(scope) ?? [],
    facts: async (scope) => (await existing())?.facts(scope) ?? [],
    claims: async (channels) => (await existing())?.claims(channels) ?? [],
    members: async () => (await existing())?.members() ?? [],
    kept: async (key) => (await existing())?.kept(key),
    keep: async (key, value) => (await existing())?.keep(key, value),
    save: async (arrival, options) => (await open()).save(arrival, options),
    owners: async () => (await existing())?.owners() ?? new Map(),
    remove: async (what) => (await existing())?.remove(what) ?? 0,
    pending: async () => (await existing())?.outbox.pending() ?? [],
    outbox: async () => (await existing())?.outbox,
    close,
  };
}
