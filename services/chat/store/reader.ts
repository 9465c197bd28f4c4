import { type Channels, type Claims, type Fact, keyOf, type Message } from "../../../state/chat.js";
import type { Channel, ChatReader, Scope } from "../contract.js";
import { aroundIn } from "./around.js";
import type { Database } from "./schema.js";

const asJson = (names: string[]) => names.map((name) => JSON.stringify(name));
const asLimit = (limit: number) => Math.max(0, Math.floor(Math.min(limit, Number.MAX_SAFE_INTEGER)));

export function readerOf(database: Database): ChatReader {
  const { db, sql, among, read, bodies, write } = database;
  const versionQuery = db.selectFrom("chat_state").select("version").compile();
  const version = async () => (await read({ compile: () => versionQuery }))[0]?.version ?? "";
  let known: { version: string; channels: Channel[] } | undefined;

  function within({ channels, from, to }: Scope, ...more: (ReturnType<typeof among> | undefined)[]) {
    const conditions = [
      channels && among("channel", asJson(channels)),
      from !== undefined && sql`at >= ${from}`,
      to !== undefined && sql`at < ${to}`,
      ...more,
    ].filter((condition) => condition);
    return sql<boolean>`${sql.join([sql`1 = 1`, ...conditions], sql` AND `)}`;
  }

  async function countChannels(): Promise<Channel[]> {
    const rows = await read(
      db
        .selectFrom("chat_messages")
        .select(({ fn }) => [fn.countAll<number>().as("count"), fn.min("at").as("first"), fn.max("at").as("last")])
        .select(["channel", "author"])
        .groupBy(["channel", "author"])
        .orderBy("channel")
        .orderBy("author"),
    );
    const channels = new Map<string, { messages: number; first: number; last: number; authors: string[] }>();
    for (const { channel, author, count, first, last } of rows) {
      const sum = channels.get(channel) ?? { messages: 0, first, last, authors: [] };
      sum.authors.push(JSON.parse(author));
      const span = { first: Math.min(first, sum.first), last: Math.max(last, sum.last) };
      channels.set(channel, { ...sum, ...span, messages: sum.messages + count });
    }
    return [...channels].map(([name, { messages, first, last, authors }]) => {
      const span = { first: new Date(first).toISOString(), last: new Date(last).toISOString() };
      return { name: JSON.parse(name), messages, ...span, authors };
    });
  }

  return {
    version,
    async channels(channels: Channels) {
      const now = await version();
      if (known?.version !== now) known = { version: now, channels: await countChannels() };
      return known.channels.filter(({ name }) => !channels || channels.includes(name));
    },
    async messages(refs) {
      const asked = refs.map(keyOf);
      const stored = await bodies<Message>(db.selectFrom("chat_messages").select("body").where(among("ref", asked)));
      const found = new Map(stored.map((message) => [keyOf(message), message]));
      return asked.flatMap((ref) => found.get(ref) ?? []);
    },
    around: aroundIn(database),
    async list({ authors, limit, ...scope }) {
      const query = db.selectFrom("chat_messages").select("body");
      const found = query.where(within(scope, authors && among("author", asJson(authors))));
      return bodies<Message>(found.orderBy("at", "desc").orderBy("key", "desc").limit(asLimit(limit)));
    },
    async facts({ kinds, sources, limit = Infinity, ...scope }) {
      const keys = (refs: string[]) => db.selectFrom("chat_messages").select("key").where(among("ref", refs));
      const drawnFrom = sources && sql<boolean>`message IN ${keys(sources.map(keyOf))}`;
      const query = db.selectFrom("chat_facts").select("body");
      const found = query.where(within(scope, kinds && among("kind", kinds), drawnFrom));
      const ordered = found.orderBy("at", "desc").orderBy("message", "desc").orderBy("place");
      return bodies<Fact>(ordered.limit(asLimit(limit)));
    },
    async claims(channels) {
      const found = db.selectFrom("chat_claims").select("body").where(within({ channels }));
      return bodies<Claims>(found.orderBy("at").orderBy("message").orderBy("place"));
    },
    members: () => bodies(db.selectFrom("chat_members").select("body").orderBy("id")),
    async kept(key) {
      return (await bodies(db.selectFrom("chat_kept").select("body").where("key", "=", JSON.stringify(key))))[0];
    },
    keep(key, value) {
      const rows = [[JSON.stringify(key), JSON.stringify(value ?? null)]];
      return write([{ table: "chat_kept", columns: ["key", "body"], unique: "key", rows }]);
    },
  };
}
