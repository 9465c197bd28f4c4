import { posix } from "node:path";
import { z } from "zod";
import type { Attachment } from "../../../state/chat.js";
import { type Reading, Unreadable } from "./batch.js";
import {
  fileAddress,
  has,
  Id,
  instantOf,
  Name,
  paragraphs,
  Text,
  unlessEmpty,
  Words,
  webAddress,
  withoutTokens,
} from "./fields.js";
import type { ReadRecord } from "./records.js";
import { fromTeams } from "./teams-markup.js";

const Identity = z.object({ user: z.object({ id: Name, displayName: Text }).nullish() });
const Conversation = z.object({ id: Name, displayName: Text, topic: Text });
const Mentioned = z.object({ id: Id, mentionText: Text, mentioned: Identity.nullish() });

const Key = z.object({
  id: Id.transform(String),
  messageType: Text,
  deletedDateTime: Text,
  channelIdentity: z.object({ channelId: Name }).nullish(),
  chatId: Name.nullish(),
  replies: z.array(z.unknown()).nullish(),
});
const Posted = z.object({
  createdDateTime: z.string(),
  lastEditedDateTime: Text,
  replyToId: Id.transform(String).nullish(),
  subject: Words.nullish(),
  from: Identity.nullish(),
  body: z.object({ contentType: Text, content: Words.nullish() }),
  webUrl: Text,
  mentions: z.array(Mentioned).nullish(),
  attachments: z.array(z.object({ name: Text, contentUrl: Text })).nullish(),
  reactions: z
    .array(z.object({ reactionType: z.string() }))
    .nullish()
    .catch(undefined),
});

/** Microsoft Graph's lists of conversations, which alone hold their names. */
export const isTeamsList = (name: string): boolean => /(^|\/)(channels|chats)\.json$/i.test(name);

export const isFromTeams = (record: unknown): boolean =>
  has(record, "createdDateTime") || has(record, "messageType") || has(record, "membershipType");

/** Each person once, though Teams has an entry for each word of a name. */
function mentionsOf(entries: z.infer<typeof Mentioned>[]) {
  const words = new Map<string, Set<string>>();
  for (const { mentionText, mentioned } of entries) {
    const user = mentioned?.user;
    if (!user) continue;
    const known = words.get(user.id) ?? new Set();
    for (const word of (user.displayName || mentionText || user.id).split(/\s+/)) known.add(word);
    words.set(user.id, known);
  }
  return [...words].map(([id, name]) => ({ name: [...name].join(" "), id }));
}

function reactionsOf(reactions: { reactionType: string }[]) {
  const counts = new Map<string, number>();
  for (const { reactionType } of reactions) counts.set(reactionType, (counts.get(reactionType) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, count }));
}

/** Reads messages from Microsoft Graph, and its channels and chats into `names`. Files are looked for in `folder`. */
export function teamsReader(reading: Reading, names: Map<string, string>, folder: string): ReadRecord {
  const attachmentOf = (name: string, url: string): Attachment => {
    const attachment = { name, url: fileAddress(url) };
    reading.places.set(attachment, [posix.join(folder, "attachments", name)]);
    return attachment;
  };
  const listed = new Set<string>();
  return (record, batch, next) => {
    if (!has(record, "body") && ["displayName", "chatType"].some((key) => has(record, key))) {
      const { id, displayName, topic } = Conversation.parse(record);
      names.set(id, reading.channelOf(displayName || topic || id, id));
      return;
    }
    const { id, messageType, deletedDateTime, channelIdentity, chatId, replies } = Key.parse(record);
    const conversation = channelIdentity?.channelId ?? chatId;
    if (!conversation) throw new Unreadable('It has neither "channelIdentity" nor "chatId".');
    const channel = names.get(conversation) ?? conversation;
    // Replies stand or fall on their own.
    for (const reply of replies ?? []) next.push(Object.assign({ channelIdentity, chatId, replyToId: id }, reply));
    if (deletedDateTime) batch.deleted.push({ channel, message_id: id });
    if (deletedDateTime || (messageType ?? "message") !== "message") return;
    const { from, body, lastEditedDateTime: edited, ...posted } = Posted.parse(record);
    const user = from?.user;
    if (!user) return;
    const people = new Map(posted.mentions?.map((entry) => [String(entry.id), entry.mentioned?.user?.id]));
    const said = /html/i.test(body.contentType ?? "")
      ? fromTeams(body.content ?? "", (at) => people.get(at))
      : body.content;
    const content = withoutTokens(paragraphs(posted.subject?.trim(), said));
    const attachments = unlessEmpty(
      posted.attachments?.flatMap(({ name, contentUrl }) => (name && contentUrl ? attachmentOf(name, contentUrl) : [])),
    );
    if (!content && !attachments) return;
    if (user.displayName && !listed.has(user.id)) {
      listed.add(user.id);
      batch.members.push({ id: user.id, name: user.displayName, aliases: [] });
    }
    batch.messages.push({
      platform: "teams",
      channel,
      message_id: id,
      author: user.displayName || user.id,
      author_id: user.id,
      timestamp: instantOf(posted.createdDateTime, "utc", "createdDateTime"),
      edited_at: edited ? instantOf(edited, "utc", "lastEditedDateTime") : undefined,
      content,
      mentions: unlessEmpty(mentionsOf(posted.mentions ?? [])),
      thread_id: posted.replyToId ?? undefined,
      link: webAddress(posted.webUrl),
      attachments,
      reactions: unlessEmpty(reactionsOf(posted.reactions ?? [])),
    });
  };
}
