import { posix } from "node:path";
import pLimit from "p-limit";
import { type Attachment, keyOf } from "../../../state/chat.js";
import { faultOf } from "../../../state/errors.js";
import { type Batch, type DescribeImage, type Reading, type ReadOptions, reasonOf, Unreadable } from "./batch.js";
import { bytesOf, type Export, type ExportFile } from "./files.js";
import { READ_LIMITS } from "./limits.js";
import { textOf } from "./text.js";

const AT_ONCE = 4;
/** After this many failures in a row, the vision model is taken to be down. */
const PATIENCE = 3;
const IMAGES: [RegExp, string][] = [
  [/^\x89PNG/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
];

/** A text that was cut says so. */
function withinLimit(whole: string, isCut = false): string {
  const text = whole
    .slice(0, READ_LIMITS.attachmentCharacters)
    .replace(/[\0\p{Cs}]/gu, "")
    .trim();
  if (!text) throw new Unreadable("It holds no text. A scanned page is not read.");
  return isCut || whole.length > READ_LIMITS.attachmentCharacters ? `${text}\n\n[The rest was not read.]` : text;
}

function patient(describe: DescribeImage): DescribeImage {
  let failures = 0;
  let fault = "";
  return async (image) => {
    try {
      if (failures < PATIENCE) {
        const description = await describe(image);
        failures = 0;
        return description;
      }
    } catch (error) {
      failures += 1;
      fault = faultOf(error).message;
    }
    throw new Unreadable(`The image was not described, and the next ingest tries again. ${fault}`);
  };
}

async function contentOf(file: ExportFile, name: string, describe?: DescribeImage): Promise<string | undefined> {
  const extension = (posix.extname(name) || posix.extname(file.name)).toLowerCase();
  const isImage = describe && /^\.(png|jpe?g|gif|webp)$/.test(extension);
  if (!isImage && !/^\.(pdf|txt|md)$/.test(extension)) return undefined;
  if (file.bytes > READ_LIMITS.attachmentBytes) {
    throw new Unreadable(`It is over the limit of ${READ_LIMITS.attachmentBytes / 1024 ** 2} MB for an attachment.`);
  }
  if (isImage) {
    const data = await bytesOf(file);
    const mediaType = IMAGES.find(([signature]) => signature.test(data.toString("latin1", 0, 12)))?.[1];
    if (!mediaType) throw new Unreadable("It is not a PNG, JPEG, GIF or WebP image.");
    return withinLimit(await describe({ name, mediaType, data }));
  }
  if (extension !== ".pdf") return withinLimit(await textOf(file));
  const { readPdf } = await import("./pdf.js");
  const { text, isCut } = await readPdf(await bytesOf(file));
  return withinLimit(text, isCut);
}

/** Gives attachments their text, from files in the export alone: no address is fetched. A failure costs no message. */
export function attachmentReader(source: Export, { places }: Reading, options: ReadOptions) {
  const describe = options.describeImage && patient(options.describeImage);
  const limit = pLimit(AT_ONCE);

  async function fill(attachment: Attachment): Promise<Batch["skipped"]> {
    options.signal?.throwIfAborted();
    for (const place of places.get(attachment) ?? []) {
      const file = await source.find(place);
      if (!file) continue;
      try {
        attachment.text = await contentOf(file, attachment.name, describe);
        return [];
      } catch (error) {
        return [{ file: file.name, reason: `${reasonOf(error)} Its message was kept.` }];
      }
    }
    return [];
  }

  return async (batch: Batch): Promise<void> => {
    const messages = batch.messages.filter(({ attachments }) => attachments);
    if (messages.length === 0) return;
    const stored = await options.stored?.(messages.map(({ channel, message_id }) => ({ channel, message_id })));
    const before = new Map(stored?.map((message) => [keyOf(message), message]));
    const unread = messages.flatMap((message) => {
      const earlier = before.get(keyOf(message));
      return (message.attachments ?? []).filter((attachment, index) => {
        const known = earlier?.attachments?.[index];
        // With no address, only an unedited message is sure to have the same file.
        const isSame = known?.url === attachment.url && (attachment.url || earlier?.edited_at === message.edited_at);
        if (isSame && known?.name === attachment.name) attachment.text ??= known.text;
        return !attachment.text;
      });
    });
    batch.skipped = batch.skipped.concat((await limit.map(unread, fill)).flat());
  };
}
