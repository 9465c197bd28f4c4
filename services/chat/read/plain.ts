import { posix } from "node:path";
import { z } from "zod";
import type { Attachment, Message } from "../../../state/chat.js";
import type { Reading } from "./batch.js";
import { fileAddress, has, Id, instantOf, Name, Text, Words, webAddress, withoutTokens } from "./fields.js";
import type { ReadRecord } from "./records.js";

const Time = z.union([z.string(), z.number()]);
const OptionalId = z.union([Id, z.literal("")]).nullish();
const Attached = z.object({ name: Name, url: Text, path: Text, text: Words.nullish() });

const Key = z.object({ id: Id, channel: Id, workspace: Id.optional().catch(undefined) });
const Line = Key.extend({
  author: z.union([Name, z.int()]),
  timestamp: Time,
  text: z.union([Words, z.number()]),
  author_id: OptionalId,
  thread_id: OptionalId,
  edited_at: Time.nullish(),
  link: Text,
  attachments: z.array(Attached).nullish(),
});

/** Assay's own format, for a platform that has no reader. */
export function plainReader({ timeZone, places, channelOf }: Reading, folder: string): ReadRecord {
  const channelIn = ({ channel, workspace }: z.infer<typeof Key>) => {
    const [name, label] = [String(channel), String(workspace)];
    return workspace === undefined ? name : channelOf(name, JSON.stringify([label, name]), label);
  };
  const attachmentOf = ({ name, url, path, text }: z.infer<typeof Attached>) => {
    const attachment: Attachment = { name, url: fileAddress(url), text: text || undefined };
    if (path && !text) places.set(attachment, [posix.join(folder, path.replaceAll("\\", "/"))]);
    return attachment;
  };
  return (record, batch) => {
    if (has(record, "deleted") && record.deleted === true) {
      const key = Key.parse(record);
      batch.deleted.push({ channel: channelIn(key), message_id: String(key.id) });
      return;
    }
    const line = Line.parse(record);
    const message: Message = {
      platform: "plain",
      channel: channelIn(line),
      message_id: String(line.id),
      author: String(line.author),
      timestamp: instantOf(line.timestamp, timeZone, "timestamp"),
      content: withoutTokens(String(line.text)),
    };
    if (line.author_id || line.author_id === 0) message.author_id = String(line.author_id);
    if (line.thread_id || line.thread_id === 0) message.thread_id = String(line.thread_id);
    if (line.edited_at) message.edited_at = instantOf(line.edited_at, timeZone, "edited_at");
    if (line.link) message.link = webAddress(withoutTokens(line.link));
    if (line.attachments?.length) message.attachments = line.attachments.map(attachmentOf);
    batch.messages.push(message);
  };
}
