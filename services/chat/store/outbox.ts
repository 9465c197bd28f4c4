import { type Claims, type Fact, keyOf, type Message, type MessageRef } from "../../../state/chat.js";
import { Task } from "../../../state/ingest.js";
import { lendersOf } from "./borrowed.js";
import { changing } from "./change.js";
import type { Database } from "./schema.js";

/** Work that is owed. It names messages and holds none, so doing it late or twice does no harm. */
export interface Intent {
  id: number;
  task: Task;
  keys: number[];
}

export interface Outbox {
  /** The tasks that are owed. */
  pending(): Promise<Task[]>;
  /** In the order in which they must be done. */
  intents(task: Task): Promise<Intent[]>;
  /** Those that still exist, in the order of arrival. */
  messagesOf(intent: Intent): Promise<Message[]>;
  factsOf(intent: Intent): Promise<Fact[]>;
  deletedOf(intent: Intent): Promise<MessageRef[]>;
  /**
   * Replaces what was drawn from the intent's messages and marks it done, unless another process was first. Gives how
   * many it kept: none of a message that is outside the intent, or was deleted meanwhile.
   */
  record(intent: Intent, drawn: Fact[] | Claims[]): Promise<number>;
  /** Marks the intents done if `work` succeeds. The store does not change meanwhile. */
  fulfil(intents: Intent[], work: () => Promise<unknown>): Promise<void>;
}

const DRAWN = ["message", "place", "channel", "at", "kind", "lenders", "body"];

export function outboxOf(database: Database): Outbox {
  const { db, among, read, bodies, write, turn, fresh } = database;
  const byId = (intents: Intent[]) =>
    among(
      "id",
      intents.map(({ id }) => id),
    );
  const done = (intents: Intent[]) => db.deleteFrom("chat_outbox").where(byId(intents));
  const owed = async (intents: Intent[]) =>
    (await read(db.selectFrom("chat_outbox").select("id").where(byId(intents)).limit(1))).length > 0;
  const heldOf = async (keys: number[]) =>
    fresh.all(
      (await read(db.selectFrom("chat_state").select("version")))[0]?.version,
      keys.toSorted((a, b) => a - b),
    );

  async function placed(intent: Intent, drawn: (Fact | Claims)[]) {
    const items = drawn.map((item) => ({ item, ref: keyOf(item.source), lenders: lendersOf(item) }));
    const named = [...items.map(({ ref }) => ref), ...items.flatMap(({ lenders }) => lenders)];
    const present = await read(db.selectFrom("chat_messages").select(["ref", "key"]).where(among("ref", named)));
    const keys = new Map(present.map(({ ref, key }) => [ref, key]));
    const own = new Set(intent.keys);
    return items.flatMap(({ item, ref, lenders }, place) => {
      const key = keys.get(ref);
      if (key === undefined || !own.has(key) || lenders.some((lender) => !keys.has(lender))) return [];
      const [channel, kind] = [JSON.stringify(item.source.channel), "kind" in item ? item.kind : ""];
      const borrowed = lenders.length ? JSON.stringify(lenders) : null;
      return {
        key,
        item,
        row: [key, place, channel, Date.parse(item.timestamp), kind, borrowed, JSON.stringify(item)],
      };
    });
  }

  return {
    async pending() {
      const rows = await read(db.selectFrom("chat_outbox").select("task").distinct());
      return Task.options.filter((task) => rows.some((row) => row.task === task));
    },
    async intents(task) {
      const rows = await read(db.selectFrom("chat_outbox").selectAll().where("task", "=", task).orderBy("id"));
      return rows.map(({ id, keys }) => ({ id, task, keys: JSON.parse(keys) }));
    },
    async messagesOf({ keys }) {
      const held = (await heldOf(keys))?.map(({ message }) => message);
      return held ?? bodies(db.selectFrom("chat_messages").select("body").where(among("key", keys)).orderBy("key"));
    },
    async factsOf({ keys }) {
      const held = await heldOf(keys);
      if (held?.every(({ facts }) => facts)) return held.flatMap(({ facts = [] }) => facts);
      return bodies(db.selectFrom("chat_facts").select("body").where(among("message", keys)));
    },
    async deletedOf({ keys }) {
      const rows = await read(db.selectFrom("chat_deleted").select("ref").where(among("key", keys)));
      return rows.map(({ ref }) => {
        const [channel = "", message_id = ""]: string[] = JSON.parse(ref);
        return { channel, message_id };
      });
    },
    record: (intent, drawn) =>
      changing(database, async (change) => {
        if (!(await owed([intent]))) return 0;
        const table = intent.task === "facts" ? "chat_facts" : "chat_claims";
        const kept = await placed(intent, drawn);
        const rows = kept.map(({ row }) => row);
        const facts = kept.flatMap(({ key, item }) => ("kind" in item ? { key, fact: item } : []));
        if (intent.task === "facts") change.afterwards(() => fresh.holdFacts(intent.keys, facts));
        change.add(db.deleteFrom(table).where(among("message", intent.keys)), { table, columns: DRAWN, rows });
        change.add(done([intent]));
        if (intent.task === "facts") change.intend("index", intent.keys);
        else change.intend("graph");
        change.intend("wiki");
        return rows.length;
      }),
    fulfil: (intents, work) =>
      turn(async () => {
        if (!(await owed(intents))) return;
        await work();
        await write([done(intents)]);
        for (const { keys } of intents) fresh.release(keys);
      }),
  };
}
