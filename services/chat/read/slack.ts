import { posix } from "node:path";
import { z } from "zod";
import type { Attachment } from "../../../state/chat.js";
import type { Reading } from "./batch.js";
import {
  aliasesOf,
  Count,
  fileAddress,
  instantOf,
  Name,
  paragraphs,
  quoted,
  Text,
  unlessEmpty,
  Words,
  webAddress,
} from "./fields.js";
import type { ReadRecord } from "./records.js";
import { fromSlack } from "./slack-markup.js";
import { Profile, type Workspace } from "./slack-workspace.js";

const Stamp = z.string().regex(/^\d{9,10}(\.\d+)?$/);
const Kind = z.object({ subtype: Text, bot_id: Text, user: Text });
const Change = z.looseObject({
  ts: Stamp,
  deleted_ts: Stamp.nullish(),
  original_ts: Stamp.nullish(),
  original: z.looseObject({ ts: Stamp }).nullish(),
  message: z.looseObject({}).nullish(),
});
const File = z.object({ id: Text, name: Text, title: Text, permalink: Text, url_private: Text });
const Posted = z.object({
  ts: Stamp,
  user: Name,
  text: Words.nullish(),
  thread_ts: Stamp.nullish(),
  permalink: Text,
  user_profile: Profile.nullish(),
  edited: z.object({ ts: Stamp }).nullish(),
  files: z.array(File).nullish(),
  attachments: z.array(z.object({ is_share: z.boolean().nullish(), text: Words.nullish() })).nullish(),
  reactions: z
    .array(z.object({ name: z.string(), count: Count }))
    .nullish()
    .catch(undefined),
});

/** Every other subtype is written by Slack or by a bot. */
const SPOKEN = new Set(["thread_broadcast", "reply_broadcast", "file_share", "me_message"]);

export const isDayFile = (name: string): boolean => /(^|\/)\d{4}-\d\d-\d\d\.json$/.test(name);

/** The message as an edit leaves it. */
function changed(record: unknown): unknown {
  const { message, original, original_ts, ts, ...change } = Change.parse(record);
  if (message) return { edited: { ts }, ...message };
  return { ...original, ...change, subtype: undefined, ts: original_ts ?? original?.ts, edited: { ts } };
}

/** Reads the messages of the conversation `name`, whose files lie in `folder`. */
export function slackReader(reading: Reading, workspace: Workspace, name: string, folder: string): ReadRecord {
  const { names, ids, bots } = workspace;
  const id = ids.get(name);
  const channel = id ? reading.channelOf(name, id) : name;
  const nameOf = (named: string) => names.get(named);
  const linkOf = (ts: string, thread: string | null | undefined) => {
    const query = thread && thread !== ts ? `?thread_ts=${thread}` : "";
    return id && `https://slack.com/archives/${encodeURIComponent(id)}/p${ts.replace(".", "")}${query}`;
  };
  const attachmentsOf = (file: z.infer<typeof File>): Attachment[] => {
    const shown = file.name || file.title;
    if (!shown) return [];
    const attachment = { name: shown, url: fileAddress(file.permalink ?? file.url_private) };
    const paths = [`attachments/${file.id}-${shown}`, `../__uploads/${file.id}/${shown}`, `${file.id}-${shown}`];
    reading.places.set(
      attachment,
      paths.map((path) => posix.join(folder, path)),
    );
    return [attachment];
  };
  return (record, batch, next) => {
    const { subtype, bot_id, user } = Kind.parse(record);
    if (subtype === "message_deleted" || subtype === "tombstone") {
      const { ts, deleted_ts, original_ts, original } = Change.parse(record);
      batch.deleted.push({ channel, message_id: deleted_ts ?? original_ts ?? original?.ts ?? ts });
    }
    if (bot_id || bots.has(user ?? "")) return;
    if (subtype === "message_changed") next.push(changed(record));
    if (subtype && !SPOKEN.has(subtype)) return;
    const posted = Posted.parse(record);
    const { ts, thread_ts, edited, user_profile: profile } = posted;
    const shared = posted.attachments?.map(({ is_share, text }) => (is_share ? quoted(text) : "")) ?? [];
    const { content, mentions } = fromSlack(paragraphs(posted.text, ...shared), nameOf);
    const attachments = unlessEmpty(posted.files?.flatMap(attachmentsOf));
    if (!content && !attachments) return;
    // A guest from another workspace is in no list.
    const known = profile?.real_name || profile?.display_name || profile?.name;
    if (known && !names.has(posted.user)) {
      names.set(posted.user, known);
      const aliases = aliasesOf(known, [profile?.name, profile?.display_name]);
      batch.members.push({ id: posted.user, name: known, aliases });
    }
    batch.messages.push({
      platform: "slack",
      channel,
      message_id: ts,
      author: names.get(posted.user) ?? posted.user,
      author_id: posted.user,
      timestamp: instantOf(ts, "utc", "ts"),
      edited_at: edited ? instantOf(edited.ts, "utc", "edited") : undefined,
      content,
      mentions,
      thread_id: thread_ts ?? undefined,
      link: webAddress(posted.permalink) ?? linkOf(ts, thread_ts),
      attachments,
      reactions: unlessEmpty(posted.reactions ?? []),
    });
  };
}
