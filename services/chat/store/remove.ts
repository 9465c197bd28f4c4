import { keyOf, type MessageRef } from "../../../state/chat.js";
import { batches } from "../../batches.js";
import { dropBorrowers } from "./borrowed.js";
import { type Change, changing } from "./change.js";
import type { Database } from "./schema.js";

const KEYS_IN_AN_INTENT = 2000;

/** Facts and claims go with their messages at once. The index and the graph follow by the outbox. */
async function removeMessages(
  database: Database,
  change: Change,
  which: ReturnType<Database["among"]>,
): Promise<number> {
  const { db, among, read } = database;
  const found = await read(db.selectFrom("chat_messages").select(["ref", "key"]).where(which).orderBy("key"));
  if (found.length === 0) return 0;
  database.fresh.clear();
  const keys = found.map(({ key }) => key);
  change.add(
    db.deleteFrom("chat_messages").where(among("key", keys)),
    { table: "chat_deleted", columns: ["ref", "key"], unique: "ref", rows: found.map(({ ref, key }) => [ref, key]) },
    db.deleteFrom("chat_kept"),
  );
  const borrowers = await dropBorrowers(
    database,
    change,
    found.map(({ ref }) => ref),
  );
  for (const some of batches([...new Set([...keys, ...borrowers])], KEYS_IN_AN_INTENT)) change.intend("index", some);
  change.intend("graph");
  change.intend("wiki");
  return keys.length;
}

/** Those that an export marks as deleted. One that was never here is kept out too, since an older export may hold it. */
export async function removeMarked(database: Database, change: Change, marked: MessageRef[]): Promise<number> {
  const { db, among, read } = database;
  const refs = new Set(marked.map(keyOf));
  for (const { ref } of await read(
    db
      .selectFrom("chat_deleted")
      .select("ref")
      .where(among("ref", [...refs])),
  ))
    refs.delete(ref);
  if (refs.size === 0) return 0;
  change.add({
    table: "chat_deleted",
    columns: ["ref", "key"],
    unique: "ref",
    rows: [...refs].map((ref) => [ref, null]),
  });
  return removeMessages(database, change, among("ref", [...refs]));
}

/** One message, or with no `message_id` a whole channel. The list of members goes with the last message. */
export function remove(database: Database, { channel, message_id }: { channel: string; message_id?: string }) {
  const { db, among } = database;
  const which =
    message_id === undefined
      ? among("channel", [JSON.stringify(channel)])
      : among("ref", [keyOf({ channel, message_id })]);
  return changing(database, async (change) => {
    const count = await removeMessages(database, change, which);
    const anyMessage = db.selectFrom("chat_messages").select("key");
    if (count > 0) change.add(db.deleteFrom("chat_members").where(({ not, exists }) => not(exists(anyMessage))));
    return count;
  });
}
