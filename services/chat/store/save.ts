import { isDeepStrictEqual } from "node:util";
import { type ChannelOwners, keyOf, type Member, type Message, type MessageRef } from "../../../state/chat.js";
import { type Counts, NO_COUNTS } from "../../../state/ingest.js";
import { batches } from "../../batches.js";
import { dropBorrowers } from "./borrowed.js";
import { type Change, changing } from "./change.js";
import { removeMarked } from "./remove.js";
import type { Database } from "./schema.js";

export interface Arrival {
  messages: Message[];
  members: Member[];
  deleted: MessageRef[];
  owners?: ChannelOwners;
}

export interface SaveOptions {
  /** How many messages one intent to extract is for. */
  intentSize: number;
  /** Index them before their facts are known, too. */
  indexFirst?: boolean;
  /** Takes back messages that were deleted. */
  restore?: boolean;
  /** Extracts from unchanged messages too. */
  redo?: boolean;
}

export interface Saved {
  counts: Counts;
  /** Not saved, since another message has their id. */
  clashes: MessageRef[];
}

const editedAt = ({ edited_at }: Message) => (edited_at ? Date.parse(edited_at) : -Infinity);

/** An edit or a new name leaves the time as it was, and a new time zone leaves the author and the words. */
const isAnother = (stored: Message, given: Message) =>
  stored.timestamp !== given.timestamp &&
  ((stored.author_id ?? stored.author) !== (given.author_id ?? given.author) ||
    (stored.content !== given.content && editedAt(stored) === editedAt(given)));

const wordsOf = ({ content, attachments }: Message) => JSON.stringify([content, attachments]);

const COLUMNS = ["key", "ref", "channel", "line", "author", "at", "body"];

function rowOf(key: number, ref: string, message: Message, body: string) {
  const { channel, message_id, thread_id, author, timestamp } = message;
  const name = JSON.stringify(channel);
  const line = thread_id && thread_id !== message_id ? keyOf({ channel, message_id: thread_id }) : name;
  return [key, ref, name, line, JSON.stringify(author), Date.parse(timestamp), body];
}

export async function ownersIn({ db, read }: Database): Promise<ChannelOwners> {
  const rows = await read(db.selectFrom("chat_owners").selectAll());
  return new Map(rows.map(({ name, id }) => [JSON.parse(name), JSON.parse(id)]));
}

async function saveMembers({ db, among, read }: Database, change: Change, members: Member[]): Promise<void> {
  if (members.length === 0) return;
  const given = new Map(members.map((member) => [JSON.stringify(member.id), member]));
  const known = await read(
    db
      .selectFrom("chat_members")
      .selectAll()
      .where(among("id", [...given.keys()])),
  );
  const stored = new Map(known.map(({ id, body }) => [id, body]));
  const rows = [...given].map(([id, member]) => [id, JSON.stringify(member)]);
  const changed = rows.filter(([id = "", body]) => stored.get(id) !== body);
  if (changed.length === 0) return;
  change.add({ table: "chat_members", columns: ["id", "body"], unique: "id", rows: changed });
  change.intend("graph");
  change.intend("wiki");
}

async function saveOwners(database: Database, change: Change, owners?: ChannelOwners): Promise<void> {
  if (!owners?.size) return;
  const known = await ownersIn(database);
  const rows = [...owners]
    .filter(([name]) => !known.has(name))
    .map((owner) => owner.map((part) => JSON.stringify(part)));
  if (rows.length > 0) change.add({ table: "chat_owners", columns: ["name", "id"], rows });
}

async function saveMessages(database: Database, change: Change, arrival: Arrival, options: SaveOptions) {
  const { db, among, read } = database;
  const refs = arrival.messages.map(keyOf);
  const asked = among("ref", refs);
  const known = await read(db.selectFrom("chat_messages").select(["key", "ref", "body"]).where(asked));
  const held = new Map(known.map((row) => [row.ref, row]));
  const graves = (await read(db.selectFrom("chat_deleted").select("ref").where(asked))).map(({ ref }) => ref);
  const withheld = new Set([...(options.restore ? [] : graves), ...arrival.deleted.map(keyOf)]);
  const saved: Saved = { counts: { ...NO_COUNTS }, clashes: [] };
  const rows = new Map<number, ReturnType<typeof rowOf>>();
  const [due, edited] = [new Set<number>(), new Map<number, string>()];

  const added: [key: number, message: Message, characters: number][] = [];

  function take(given: Message, ref: string): keyof Counts {
    if (withheld.has(ref)) return "withheld";
    const old = held.get(ref);
    const key = old?.key ?? change.newKey();
    let body = JSON.stringify(given);
    if (old && old.body !== body) {
      const stored: Message = JSON.parse(old.body);
      if (isAnother(stored, given)) {
        saved.clashes.push({ channel: given.channel, message_id: given.message_id });
        return "skipped";
      }
      // An older export undoes no edit.
      if (editedAt(given) < editedAt(stored) || isDeepStrictEqual(JSON.parse(body), stored)) body = old.body;
      else if (wordsOf(given) !== wordsOf(stored)) edited.set(key, ref);
    }
    if (options.redo || old?.body !== body) due.add(key);
    if (old?.body === body) return "unchanged";
    held.set(ref, { key, ref, body });
    rows.set(key, rowOf(key, ref, given, body));
    if (!old) added.push([key, given, body.length]);
    return old ? "updated" : "added";
  }
  for (const [index, message] of arrival.messages.entries()) saved.counts[take(message, refs[index] ?? "")] += 1;

  const restored = graves.filter((ref) => !withheld.has(ref));
  if (restored.length) change.add(db.deleteFrom("chat_deleted").where(among("ref", restored)));
  if (rows.size) change.add({ table: "chat_messages", columns: COLUMNS, unique: "key", rows: [...rows.values()] });
  if (edited.size) {
    for (const key of await dropBorrowers(database, change, [...edited.values()])) due.add(key);
    change.add(
      db.deleteFrom("chat_facts").where(among("message", [...edited.keys()])),
      db.deleteFrom("chat_claims").where(among("message", [...edited.keys()])),
      db.deleteFrom("chat_kept"),
    );
  }
  change.afterwards(() => {
    if (saved.counts.updated > 0) database.fresh.clear();
    else for (const entry of added) database.fresh.hold(...entry);
  });
  if (options.indexFirst && rows.size) change.intend("index", [...rows.keys()]);
  for (const keys of batches([...due], options.intentSize)) {
    change.intend("facts", keys);
    change.intend("claims", keys);
  }
  return saved;
}

/** The messages and the intents to work on them are written together, so a kill loses neither. */
export function save(database: Database, arrival: Arrival, options: SaveOptions): Promise<Saved> {
  return changing(database, async (change) => {
    await saveMembers(database, change, arrival.members);
    await saveOwners(database, change, arrival.owners);
    const saved = await saveMessages(database, change, arrival, options);
    if (arrival.deleted.length > 0) saved.counts.deleted = await removeMarked(database, change, arrival.deleted);
    if (saved.counts.deleted > 0) change.afterwards(database.scrub);
    return saved;
  });
}
