import { posix } from "node:path";
import { type Batch, emptyBatch, type Reading, reasonOf, Unreadable } from "./batch.js";
import { discordListing } from "./discord.js";
import { has } from "./fields.js";
import type { Export, ExportFile } from "./files.js";
import { readJson } from "./json.js";
import { plainReader } from "./plain.js";
import type { Listing, ReadRecord } from "./records.js";
import { isDayFile, slackReader } from "./slack.js";
import { emptyWorkspace, SLACK_LISTS, type Workspace, workspaceOf } from "./slack-workspace.js";
import { isFromTeams, isTeamsList, teamsReader } from "./teams.js";

const UNKNOWN =
  "It is not a Slack, Discord or Teams export, nor messages with id, channel, author, timestamp and text.";

const GRID_WORKSPACE = /(^|\/)teams\/[^/]+$/;

const isPlain = (record: unknown) => has(record, "timestamp") || has(record, "author");
const rootOf = (dayFile: string) => posix.join(dayFile, "../..");

/** Each record is known by its fields, so one export may mix the formats. */
function recordReader(plain: ReadRecord, teams: ReadRecord, slack: ReadRecord | undefined): ReadRecord {
  return (record, batch, next) => {
    if (isPlain(record)) return plain(record, batch, next);
    if (isFromTeams(record)) return teams(record, batch, next);
    return (slack && !has(record, "deleted") ? slack : plain)(record, batch, next);
  };
}

/** The messages of every file of an export, as they come. A file that cannot be read is skipped. */
export async function* readFiles(source: Export, reading: Reading): AsyncGenerator<Batch> {
  const workspaces = new Map<string, Workspace>();
  for (const root of new Set(source.files.flatMap(({ name }) => (isDayFile(name) ? rootOf(name) : [])))) {
    const workspace = await workspaceOf(source, root);
    workspaces.set(root, workspace);
    yield workspace.batch;
  }
  const slackRoots = new Set(
    [...workspaces.keys()].flatMap((root) => (GRID_WORKSPACE.test(root) ? [root, posix.join(root, "../..")] : root)),
  );
  const teamsNames = new Map<string, string>();

  function listingsIn({ name }: ExportFile): (value: unknown) => Listing {
    const folder = posix.dirname(name);
    const conversation = folder === "." ? source.folder : posix.basename(folder);
    const teams = teamsReader(reading, teamsNames, folder);
    const slack = isDayFile(name)
      ? slackReader(reading, workspaces.get(rootOf(name)) ?? emptyWorkspace(), conversation, folder)
      : undefined;
    const read = recordReader(plainReader(reading, folder), teams, slack);
    const isKnown = (record: unknown) => isPlain(record) || isFromTeams(record) || has(record, "deleted");
    return (value) => {
      if (isPlain(value)) return { records: [value], read };
      if (has(value, "guild")) return discordListing(value, reading, folder);
      if (has(value, "value") && Array.isArray(value.value)) return { key: "value", records: value.value, read: teams };
      const key = has(value, "messages") ? "messages" : undefined;
      const records = [has(value, "messages") ? value.messages : value].flat();
      if (slack || records.length === 0 || records.some(isKnown) || has(value, "text")) return { key, records, read };
      throw new Unreadable(UNKNOWN);
    };
  }

  const lists = source.files.filter(({ name }) => isTeamsList(name));
  for (const file of new Set([...lists, ...source.files])) {
    // Slack puts logs and settings beside its lists, and adds new kinds of them.
    const isBesideLists = slackRoots.has(posix.dirname(file.name));
    if (isBesideLists && SLACK_LISTS.includes(posix.basename(file.name))) continue;
    try {
      yield* readJson(file, listingsIn(file));
    } catch (error) {
      const reason = reasonOf(error);
      if (!isBesideLists || reason !== UNKNOWN) yield { ...emptyBatch(), skipped: [{ file: file.name, reason }] };
    }
  }
}
