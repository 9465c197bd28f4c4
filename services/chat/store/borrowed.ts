import { type Claims, type Fact, keyOf } from "../../../state/chat.js";
import type { Change } from "./change.js";
import type { Database } from "./schema.js";

/** The other messages whose words it repeats. */
export const lendersOf = (drawn: Fact | Claims): string[] =>
  ("borrowed" in drawn ? (drawn.borrowed ?? []) : []).map((message_id) => keyOf({ ...drawn.source, message_id }));

/** Removes the facts that repeat words of these messages. Gives the messages that those facts were of. */
export async function dropBorrowers({ db, among, read }: Database, change: Change, refs: string[]): Promise<number[]> {
  const gone = new Set(refs);
  const borrowing = await read(
    db.selectFrom("chat_facts").select(["message", "lenders"]).where("lenders", "is not", null),
  );
  const hit = borrowing.filter(({ lenders }) => JSON.parse(lenders ?? "[]").some((ref: string) => gone.has(ref)));
  if (hit.length === 0) return [];
  const keys = [...new Set(hit.map(({ message }) => message))].sort((a, b) => a - b);
  const lists = [...new Set(hit.map(({ lenders }) => lenders ?? ""))];
  change.add(db.deleteFrom("chat_facts").where(among("message", keys)).where(among("lenders", lists)));
  return keys;
}
