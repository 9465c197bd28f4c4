import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Workspace } from "../part.js";
import { readStart, wideEncoding } from "../paths.js";

/** Undefined for UTF-8. */
export const encodingOf = async (path: string): Promise<string | undefined> =>
  wideEncoding(await readStart(path, 4)) ?? encodingIn(createReadStream(path, { highWaterMark: 1 << 20 }));

/** The path of the file's text as UTF-8: its own, or that of a copy. */
export async function asUtf8(path: string, workspace: Workspace): Promise<string> {
  const encoding = await encodingOf(path);
  if (!encoding) return workspace.readable(path);
  const { default: iconv } = await import("iconv-lite");
  const copy = await workspace.newFile();
  await pipeline(createReadStream(path), iconv.decodeStream(encoding), createWriteStream(copy));
  return copy;
}

/** The same, for bytes from anywhere. */
export async function encodingIn(chunks: AsyncIterable<Buffer> | Buffer[]): Promise<string | undefined> {
  let rest: Buffer = Buffer.alloc(0);
  let [isFirst, isProven] = [true, false];
  for await (const chunk of chunks) {
    const wide = isFirst && wideEncoding(chunk);
    if (wide) return wide;
    isFirst = false;
    const bytes: Buffer = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    // A chunk may end within a character, which then waits for the next.
    const last = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
    const end = last < 0 ? bytes.length : Math.max(bytes.length - 3, 0) + last;
    if (!isUtf8(bytes.subarray(0, end))) return guessEncoding(bytes);
    isProven ||= !isAscii(bytes.subarray(0, end));
    rest = bytes.subarray(end);
  }
  // UTF-8 that was cut off within a character is still UTF-8.
  return isProven || isUtf8(rest) ? undefined : "windows-1252";
}

/** Only words with a byte beyond ASCII tell encodings apart. A few of them mislead, so a weak guess is not taken. */
async function guessEncoding(bytes: Buffer): Promise<string> {
  const [{ analyse }, { default: iconv }] = await Promise.all([import("chardet"), import("iconv-lite")]);
  const words = bytes
    .toString("latin1", Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 100))
    .slice(0, 1 << 17)
    .split(/[\s,;"]+/);
  const telling = [...new Set(words.filter((word) => /[\x80-\xff]/.test(word)))].slice(0, 500);
  const [best] = analyse(Buffer.from(telling.join(" "), "latin1"));
  const isOtherScript = telling.filter((word) => /[\x80-\xff]{3}/.test(word)).length > telling.length / 2;
  const isOtherLatin = telling.length >= 20 && /^(windows-125[04]|ISO-8859-[29])$/.test(best?.name ?? "");
  const isTrusted = best && (isOtherScript || (isOtherLatin && best.confidence >= 30));
  return isTrusted && best.name !== "UTF-8" && iconv.encodingExists(best.name) ? best.name : "windows-1252";
}
