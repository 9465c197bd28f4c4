import { StringDecoder } from "node:string_decoder";
import { z } from "zod";
import type { Message } from "../../../state/chat.js";
import { AssayError } from "../../../state/errors.js";
import { LIMITS } from "../../../state/limits.js";
import { type Batch, emptyBatch, reasonOf } from "./batch.js";
import { Id, instantOf, webAddress, withoutTokens } from "./fields.js";
import type { ExportFile } from "./files.js";

const Line = z.object({
  id: Id,
  channel: Id,
  author: z.string().min(1),
  timestamp: z.union([z.string(), z.number()]),
  text: z.string(),
  thread_id: z.union([z.string(), z.int()]).nullish(),
  link: z.string().nullish(),
});

function messageOf(text: string, timeZone: string): Message {
  const line = Line.parse(JSON.parse(text));
  const message: Message = {
    platform: "plain",
    channel: String(line.channel),
    message_id: String(line.id),
    author: line.author,
    timestamp: instantOf(line.timestamp, timeZone, "timestamp"),
    content: withoutTokens(line.text),
  };
  const thread = String(line.thread_id ?? "");
  const link = webAddress(line.link);
  if (thread) message.thread_id = thread;
  if (link) message.link = link;
  return message;
}

/** Many lines at a time, as a promise for each line would cost more than parsing it. */
async function* linesOf(file: ExportFile): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let rest = "";
  for await (const chunk of file.open()) {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (rest.length > LIMITS.jsonBytes) {
      throw new AssayError("bad_input", `${file.name} has a line too long to read. Put one message on each line.`);
    }
    yield lines;
  }
  yield [rest + decoder.end()];
}

export async function* readLines(file: ExportFile, timeZone: string): AsyncGenerator<Batch> {
  let line = 0;
  for await (const lines of linesOf(file)) {
    const batch = emptyBatch();
    for (const padded of lines) {
      line += 1;
      // A byte order mark counts as white space.
      const text = padded.trim();
      try {
        if (text) batch.messages.push(messageOf(text, timeZone));
      } catch (error) {
        batch.skipped.push({ file: file.name, line, reason: reasonOf(error) });
      }
    }
    yield batch;
  }
}
