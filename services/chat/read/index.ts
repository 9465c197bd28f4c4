import { keyOf } from "../../../state/chat.js";
import { AssayError } from "../../../state/errors.js";
import { attachmentReader } from "./attachments.js";
import { type Batch, emptyBatch, type ReadOptions, type Skipped, startReading } from "./batch.js";
import { openExport } from "./files.js";
import { readFiles } from "./formats.js";
import { checkSize } from "./text.js";

export type { DescribeImage } from "./batch.js";

const BATCH_MESSAGES = 2000;

/** One spelling for a name, on one line, however it was typed. */
const tidy = (name: string) => (/[^!-~ ]| {2}/.test(name) ? name.normalize().replace(/\s+/g, " ").trim() : name);

/** Batches of an even size, whatever the sizes of the files, and without the messages that were deleted so far. */
async function* evened(found: AsyncIterable<Batch>, signal?: AbortSignal): AsyncGenerator<Batch> {
  const deleted = new Set<string>();
  let batch = emptyBatch();
  const take = () => {
    const full = batch;
    if (deleted.size > 0) full.messages = full.messages.filter((message) => !deleted.has(keyOf(message)));
    batch = emptyBatch();
    return full;
  };
  for await (const part of found) {
    signal?.throwIfAborted();
    for (const member of part.members) batch.members.push({ ...member, name: tidy(member.name) });
    for (const skipped of part.skipped) batch.skipped.push(skipped);
    for (const ref of part.deleted) {
      batch.deleted.push(ref);
      deleted.add(keyOf(ref));
    }
    for (const message of part.messages) {
      message.author = tidy(message.author);
      if (batch.messages.push(message) === BATCH_MESSAGES) yield take();
    }
    if (batch.skipped.length + batch.deleted.length >= BATCH_MESSAGES) yield take();
  }
  yield take();
}

function nothingRead(path: string, first: Skipped | undefined): AssayError {
  const cause = first
    ? `${first.file}${first.line ? `, line ${first.line}` : ""}: ${first.reason}`
    : "It holds no JSON files. Give a Slack export, Discord or Teams JSON, or JSON lines.";
  return new AssayError("bad_input", `No message could be read from ${path}. ${cause}`);
}

/**
 * The messages of a Slack, Discord, Teams or JSON lines export: a file, a folder or a zip. What is malformed is
 * skipped and listed. An export that is past a limit, or has faults and no message, is refused.
 */
export async function* readExport(path: string, options: ReadOptions): AsyncGenerator<Batch> {
  const source = await openExport(path);
  try {
    if (source.files.length === 0) throw nothingRead(path, undefined);
    for (const file of source.files) if (/\.json$/i.test(file.name)) checkSize(file);
    const reading = startReading(options);
    const readAttachments = attachmentReader(source, reading, options);
    let hasRead = false;
    let firstFault: Skipped | undefined;
    for await (const batch of evened(readFiles(source, reading), options.signal)) {
      hasRead ||= batch.messages.length + batch.deleted.length > 0;
      firstFault ??= batch.skipped[0];
      await readAttachments(batch);
      options.signal?.throwIfAborted();
      yield batch;
    }
    if (firstFault && !hasRead) throw nothingRead(path, firstFault);
  } finally {
    source.close();
  }
}
