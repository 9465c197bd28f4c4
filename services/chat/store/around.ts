import { keyOf, type Message } from "../../../state/chat.js";
import type { ChatReader } from "../contract.js";
import type { Database } from "./schema.js";

const listOf = (joined: string | null | undefined): Message[] => (joined ? JSON.parse(`[${joined}]`) : []);

/** One query, however many messages are asked for. A thread's first message has its replies after it, and none before. */
export function aroundIn({ db, sql, among, read }: Database): ChatReader["around"] {
  const others = db.selectFrom("chat_messages as other");

  return async (refs, each) => {
    const beside = (line: "asked.line" | "asked.ref", side?: "<" | ">") => {
      const order = side === "<" ? "desc" : "asc";
      const past = side ? sql`AND (other.at, other.key) ${sql.raw(side)} (asked.at, asked.key)` : sql``;
      const near = others
        .select(["other.at", "other.key", "other.body"])
        .where(sql<boolean>`other.line = ${sql.ref(line)} ${past}`)
        .orderBy("other.at", order)
        .orderBy("other.key", order)
        .limit(Math.max(0, Math.floor(each)));
      return sql<string | null>`(SELECT string_agg(near.body, ',' ORDER BY near.at, near.key) FROM ${near} AS near)`;
    };
    const asked = refs.map(keyOf);
    const rows = await read(
      db
        .selectFrom("chat_messages as asked")
        .select([
          "asked.ref",
          beside("asked.line", "<").as("before"),
          beside("asked.line", ">").as("after"),
          beside("asked.ref").as("replies"),
          others.select("other.body").where(sql<boolean>`other.ref = asked.line`).as("first"),
        ])
        .where(among("asked.ref", asked)),
    );
    const found = new Map(rows.map((row) => [row.ref, row]));
    return asked.map((ref) => {
      const { before, after, replies, first } = found.get(ref) ?? {};
      const earlier = replies && !first ? [] : listOf(before);
      return {
        before: earlier.length < each ? [...listOf(first), ...earlier] : earlier,
        after: listOf(replies ?? after),
      };
    });
  };
}
