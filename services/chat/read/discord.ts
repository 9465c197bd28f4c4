import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { z } from "zod";
import type { Attachment } from "../../../state/chat.js";
import type { Reading } from "./batch.js";
import {
  aliasesOf,
  Count,
  fileAddress,
  Id,
  instantOf,
  Name,
  paragraphs,
  quoted,
  Text,
  unlessEmpty,
  Words,
  withoutTokens,
} from "./fields.js";
import type { Listing, ReadRecord } from "./records.js";

const Snowflake = Id.transform(String);
const User = z.object({ id: Snowflake, name: Name, nickname: Text, isBot: z.boolean().nullish() });
const File = z.object({ url: z.string(), fileName: z.string() });
const Said = z.object({ content: Words.nullish(), attachments: z.array(File).nullish() });

const Channel = z.object({
  guild: z.object({ id: Snowflake }),
  channel: z.object({ id: Snowflake, name: Name, type: Text, categoryId: Snowflake.nullish(), category: Text }),
  messages: z.array(z.unknown()),
});
const Kind = z.object({ type: z.string() });
const Posted = Said.extend({
  id: Snowflake,
  timestamp: z.string(),
  timestampEdited: Text,
  author: User,
  mentions: z.array(User).nullish(),
  reactions: z
    .array(z.object({ emoji: z.object({ name: Text, code: Text }), count: Count }))
    .nullish()
    .catch(undefined),
  reference: z.object({ messageId: Snowflake.nullish() }).nullish(),
  forwardedMessage: Said.nullish(),
});

const shownName = ({ name, nickname }: z.infer<typeof User>) => nickname || name;

/** A public thread belongs to its parent channel. A private one has fewer readers, so it stays a channel of its own. */
function placeOf({ id, name, type, categoryId, category }: z.infer<typeof Channel>["channel"], reading: Reading) {
  if (!type?.endsWith("Thread") || !category) return { channel: reading.channelOf(name, id) };
  if (type.includes("Private")) return { channel: reading.channelOf(`${category}/${name}`, id), thread: id };
  return { channel: reading.channelOf(category, categoryId ?? category), thread: id };
}

/** With `--markdown false`, the exporter leaves mentions and custom emoji as ids. */
function withNames(text: string, mentions: { name: string; id: string }[]): string {
  return text
    .replace(/<@!?(\d+)>/g, (_, id) => `@${mentions.find((mention) => mention.id === id)?.name ?? id}`)
    .replace(/<a?(:\w+:)\d+>/g, "$1");
}

/** One channel or thread, as DiscordChatExporter writes it into `folder`. */
export function discordListing(value: unknown, reading: Reading, folder: string): Listing {
  const { guild, channel: own, messages } = Channel.parse(value);
  const { channel, thread } = placeOf(own, reading);
  const address = `https://discord.com/channels/${guild.id === "0" ? "@me" : encodeURIComponent(guild.id)}/${encodeURIComponent(own.id)}`;
  const threads = new Map<string, string>();
  const listed = new Set<string>();
  const attachmentOf = ({ url, fileName }: z.infer<typeof File>): Attachment => {
    const attachment = { name: fileName, url: fileAddress(url) };
    const paths = [url, percentDecoded(url)].map((path) => posix.join(folder, path.replaceAll("\\", "/")));
    if (!attachment.url) reading.places.set(attachment, paths);
    return attachment;
  };
  const read: ReadRecord = (record, batch) => {
    const { type } = Kind.parse(record);
    if (type !== "Default" && type !== "Reply") return;
    const { id, author, forwardedMessage: forwarded, timestampEdited: edited, ...posted } = Posted.parse(record);
    if (author.isBot) return;
    const mentions = posted.mentions?.map((user) => ({ name: shownName(user), id: user.id })) ?? [];
    const content = withNames(withoutTokens(paragraphs(posted.content, quoted(forwarded?.content))), mentions);
    const files = [...(posted.attachments ?? []), ...(forwarded?.attachments ?? [])];
    if (!content && files.length === 0) return;
    const answered = type === "Reply" ? posted.reference?.messageId : undefined;
    if (answered) threads.set(id, threads.get(answered) ?? answered);
    for (const user of [author, ...(posted.mentions ?? [])]) {
      if (user.isBot || listed.has(user.id)) continue;
      listed.add(user.id);
      batch.members.push({ id: user.id, name: shownName(user), aliases: aliasesOf(shownName(user), [user.name]) });
    }
    batch.messages.push({
      platform: "discord",
      channel,
      message_id: id,
      author: shownName(author),
      author_id: author.id,
      timestamp: instantOf(posted.timestamp, reading.timeZone, "timestamp"),
      edited_at: edited ? instantOf(edited, reading.timeZone, "timestampEdited") : undefined,
      content,
      mentions: unlessEmpty(mentions),
      thread_id: thread ?? threads.get(id),
      link: `${address}/${encodeURIComponent(id)}`,
      attachments: unlessEmpty(files.map(attachmentOf)),
      reactions: unlessEmpty(
        posted.reactions?.map(({ emoji, count }) => ({ name: emoji.code || emoji.name || "", count })),
      ),
    });
  };
  return { key: "messages", records: messages, read };
}
