import { z } from "zod";
import type { Channels } from "../../state/chat.js";
import { AssayError } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";
import type { ChatServices } from "./contract.js";
import type { Writing } from "./fan-out.js";
import { type ChatHits, searchMessages } from "./search/index.js";

const CHANNELS_SHOWN = 20;
const NOTHING_YET = 'No chat has been ingested: run "assay ingest EXPORT".';
const UNFINISHED = "An ingest is not finished, so messages may be missing. If it was cut off, run it again.";

export interface FindOptions {
  channel?: string;
  /** 10 unless given. */
  limit?: number;
  signal?: AbortSignal;
}

const Asked = z.object({
  text: z
    .string("The query must be text.")
    .max(LIMITS.questionCharacters, `The query is longer than ${LIMITS.questionCharacters} characters.`),
  channel: z.string("The channel must be a name.").optional(),
  limit: z.int("The limit must be a whole number.").min(0, "The limit must not be negative.").default(10),
});

/** People write a channel with its `#`. One that is not `readable` is as one that does not exist. */
export async function channelNamed(
  { chat }: Pick<ChatServices, "chat">,
  wanted: string,
  readable?: Channels,
): Promise<string> {
  const names = (await chat.channels(readable)).map(({ name }) => name);
  const found = [wanted, wanted.replace(/^#/, "")].find((name) => names.includes(name));
  if (found !== undefined) return found;
  const shown = names.slice(0, CHANNELS_SHOWN).join(", ") + (names.length > CHANNELS_SHOWN ? " and more" : "");
  const advice = names.length ? `The channels are ${shown}.` : NOTHING_YET;
  throw new AssayError("not_found", `There is no channel "${wanted}". ${advice}`);
}

/** A search as a program, the command line or the server's client asks for it. */
export async function findMessages(
  services: Writing,
  query: string,
  options: FindOptions,
  readable?: Channels,
): Promise<ChatHits> {
  const asked = Asked.safeParse({ ...options, text: query });
  if (!asked.success) throw new AssayError("bad_input", asked.error.issues.map(({ message }) => message).join(" "));
  const { text, channel, limit } = asked.data;
  const channels = channel === undefined ? readable : [await channelNamed(services, channel, readable)];
  const found = await searchMessages(services, { text, limit, channels, signal: options.signal });
  if (!(await services.chat.version())) found.warnings.push(NOTHING_YET);
  else if ((await services.chat.pending()).some((task) => task === "facts" || task === "index"))
    found.warnings.push(UNFINISHED);
  return found;
}
