import { z } from "zod";
import { AssayError } from "../../state/errors.js";
import type { Deletion } from "../../state/ingest.js";
import { fanOut, type Writing } from "./fan-out.js";
import { channelNamed } from "./find.js";

/** Strict, since a misspelt or unset `message_id` must not come to mean the whole channel. */
const What = z.union([
  z.strictObject({ channel: z.string(), message_id: z.string() }),
  z.strictObject({ channel: z.string() }),
]);

/** Removes a message or a channel, with all that came from it. */
export async function deleteChat(services: Writing, asked: z.infer<typeof What>): Promise<Deletion> {
  const what = What.safeParse(asked).data;
  if (!what) throw new AssayError("bad_input", "Name what to delete, as { channel } or { channel, message_id }.");
  const { chat } = services;
  const channel = await channelNamed(services, what.channel);
  const deleted = await chat.remove({ ...what, channel });
  if (deleted === 0 && "message_id" in what) {
    throw new AssayError("not_found", `There is no message "${what.message_id}" in "${channel}". A search shows ids.`);
  }
  const warnings = await fanOut(services, ["index", "graph", "wiki"]);
  return { deleted, pending: await chat.pending(), warnings };
}
