import { posix } from "node:path";
import { z } from "zod";
import type { Member } from "../../../state/chat.js";
import { type Batch, emptyBatch, reasonOf } from "./batch.js";
import { aliasesOf, fileAddress, instantOf, unlessEmpty, webAddress } from "./fields.js";
import { type Export, textOf } from "./files.js";
import { type ReadRecord, readRecords } from "./records.js";
import { fromSlack } from "./slack-markup.js";

const Text = z.string().nullish();
const Stamp = z.string().regex(/^\d{9,10}(\.\d+)?$/);
const Profile = z.object({ name: Text, real_name: Text, display_name: Text });
const Listed = Profile.extend({ id: z.string(), is_bot: z.boolean().nullish(), profile: Profile.nullish() });

const Kind = z.object({ subtype: Text, bot_id: Text, user: Text });
const Deletion = z.object({ ts: Stamp, deleted_ts: Stamp.optional(), original: z.object({ ts: Stamp }).optional() });
const Change = z.object({ message: z.looseObject({}).optional() });
const Posted = z.object({
  ts: Stamp,
  user: z.string().min(1),
  text: Text,
  thread_ts: Stamp.nullish(),
  permalink: Text,
  user_profile: Profile.nullish(),
  edited: z.object({ ts: Stamp }).nullish(),
  files: z.array(z.object({ id: Text, name: Text, title: Text, permalink: Text, url_private: Text })).nullish(),
  reactions: z.array(z.object({ name: z.string(), count: z.number().default(1) })).nullish(),
});

/** Every other subtype is written by Slack or by a bot. */
const SPOKEN = new Set(["thread_broadcast", "reply_broadcast", "file_share", "me_message"]);
const USERS = ["org_users.json", "users.json"];
const CONVERSATIONS = ["channels.json", "groups.json", "dms.json", "mpims.json"];

export interface Workspace {
  /** Of users and conversations, by id. */
  names: Map<string, string>;
  /** Of conversations, by the name of their folder. */
  ids: Map<string, string>;
  bots: Set<string>;
  /** The members, and what could not be read of the lists. */
  batch: Batch;
}

export const isDayFile = (name: string): boolean => /(^|\/)\d{4}-\d\d-\d\d\.json$/.test(name);

/** Reads the lists of users and conversations in the folder `root`. Any may be missing. */
export async function workspaceOf(source: Export, root: string): Promise<Workspace> {
  const workspace: Workspace = { names: new Map(), ids: new Map(), bots: new Set(["USLACKBOT"]), batch: emptyBatch() };
  const members = new Map<string, Member>();
  const addUser: ReadRecord = (record) => {
    const { id, is_bot, profile, ...user } = Listed.parse(record);
    const name = user.real_name || profile?.real_name || profile?.display_name || user.name || id;
    workspace.names.set(id, name);
    if (is_bot) workspace.bots.add(id);
    else members.set(id, { id, name, aliases: aliasesOf(name, [user.name, profile?.display_name]) });
  };
  const addConversation: ReadRecord = (record) => {
    const { id, name } = Listed.parse(record);
    workspace.names.set(id, name || id);
    workspace.ids.set(name || id, id);
  };
  for (const list of [...USERS, ...CONVERSATIONS]) {
    const file = await source.find(posix.join(root, list));
    if (!file) continue;
    try {
      const text = await textOf(file);
      const listing = { file: file.name, text, records: z.array(z.unknown()).parse(JSON.parse(text) ?? []) };
      workspace.batch.skipped.push(...readRecords(listing, USERS.includes(list) ? addUser : addConversation).skipped);
    } catch (error) {
      workspace.batch.skipped.push({ file: file.name, reason: reasonOf(error) });
    }
  }
  workspace.batch.members = [...members.values()];
  return workspace;
}

export function slackReader({ names, ids, bots }: Workspace, channel: string): ReadRecord {
  const linkOf = (ts: string, thread: string | null | undefined) => {
    const id = ids.get(channel);
    const query = thread && thread !== ts ? `?thread_ts=${thread}` : "";
    return id && `https://slack.com/archives/${encodeURIComponent(id)}/p${ts.replace(".", "")}${query}`;
  };
  return (record, batch) => {
    const { subtype, bot_id, user } = Kind.parse(record);
    if (subtype === "message_changed") return [Change.parse(record).message ?? []].flat();
    if (subtype === "message_deleted" || subtype === "tombstone") {
      const { ts, deleted_ts, original } = Deletion.parse(record);
      batch.deleted.push({ channel, message_id: deleted_ts ?? original?.ts ?? ts });
    }
    if (bot_id || bots.has(user ?? "") || (subtype && !SPOKEN.has(subtype))) return;
    const { ts, thread_ts, edited, user_profile: profile, ...posted } = Posted.parse(record);
    const attachments = posted.files?.flatMap(({ id, name, title, permalink, url_private }) => {
      const shown = name || title;
      const paths = [`attachments/${id}-${name}`, `../__uploads/${id}/${name}`, `${id}-${name}`];
      return shown ? { name: shown, url: fileAddress(permalink ?? url_private), paths } : [];
    });
    batch.messages.push({
      platform: "slack",
      channel,
      message_id: ts,
      author: names.get(posted.user) ?? (profile?.real_name || profile?.display_name || profile?.name || posted.user),
      author_id: posted.user,
      timestamp: instantOf(ts, "utc", "ts"),
      edited_at: edited ? instantOf(edited.ts, "utc", "edited") : undefined,
      ...fromSlack(posted.text ?? "", (id) => names.get(id)),
      thread_id: thread_ts ?? undefined,
      link: webAddress(posted.permalink) ?? linkOf(ts, thread_ts),
      attachments: unlessEmpty(attachments),
      reactions: unlessEmpty(posted.reactions ?? []),
    });
  };
}
