import type { Message } from "../../../state/chat.js";

const editedAt = ({ edited_at }: Message) => (edited_at ? Date.parse(edited_at) : -Infinity);

/** An edit changes neither. A new name or time zone changes only one. */
export const isAnother = (stored: Message, given: Message): boolean =>
  stored.timestamp !== given.timestamp && (stored.author_id ?? stored.author) !== (given.author_id ?? given.author);

/** An older export undoes no edit, and one that lacks an attachment's file loses nothing that was read from it. */
export function revised(stored: Message, given: Message): Message {
  if (editedAt(given) < editedAt(stored)) return stored;
  if (!given.attachments) return given;
  const attachments = given.attachments.map((attachment) => {
    const old = stored.attachments?.find(({ name, url }) => name === attachment.name && url === attachment.url);
    return old?.text && !attachment.text ? old : attachment;
  });
  return { ...given, attachments };
}
