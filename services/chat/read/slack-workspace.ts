import { posix } from "node:path";
import { z } from "zod";
import type { Member } from "../../../state/chat.js";
import { type Batch, emptyBatch, reasonOf } from "./batch.js";
import { aliasesOf, Text } from "./fields.js";
import type { Export } from "./files.js";
import { readDocument } from "./json.js";
import type { ReadRecord } from "./records.js";
import { textOf } from "./text.js";

export const Profile = z.object({ name: Text, real_name: Text, display_name: Text });
const Listed = Profile.extend({ id: z.string(), is_bot: z.boolean().nullish(), profile: Profile.nullish() });

const USERS = ["org_users.json", "users.json"];
export const SLACK_LISTS = [...USERS, "channels.json", "groups.json", "dms.json", "mpims.json"];

export interface Workspace {
  /** Of users and conversations, by id. */
  names: Map<string, string>;
  /** Of conversations, by the name of their folder. */
  ids: Map<string, string>;
  bots: Set<string>;
  /** The members, and what could not be read of the lists. */
  batch: Batch;
}

export const emptyWorkspace = (): Workspace => ({
  names: new Map(),
  ids: new Map(),
  bots: new Set(["USLACKBOT"]),
  batch: emptyBatch(),
});

/** Reads the lists of users and conversations in the folder `root`. Any may be missing. */
export async function workspaceOf(source: Export, root: string): Promise<Workspace> {
  const workspace = emptyWorkspace();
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
    workspace.ids.set((name || id).normalize(), id);
  };
  // Enterprise Grid lists its users above `teams/<workspace>`.
  for (const list of ["../../org_users.json", ...SLACK_LISTS]) {
    const file = await source.find(posix.join(root, list));
    if (!file) continue;
    const read = USERS.includes(posix.basename(list)) ? addUser : addConversation;
    try {
      const { skipped } = readDocument(file.name, await textOf(file), (value) => ({
        records: [value ?? []].flat(),
        read,
      }));
      workspace.batch.skipped = workspace.batch.skipped.concat(skipped);
    } catch (error) {
      workspace.batch.skipped.push({ file: file.name, reason: reasonOf(error) });
    }
  }
  workspace.batch.members = [...members.values()];
  return workspace;
}
