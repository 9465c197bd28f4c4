import { StringDecoder } from "node:string_decoder";
import { AssayError } from "../../../state/errors.js";
import { LIMITS } from "../../../state/limits.js";
import { encodingIn } from "../../sources/files/formats/decode.js";
import { bytesOf, type ExportFile } from "./files.js";

/** Up to this size a file is opened once, and held. */
const SMALL_BYTES = 1 << 20;

/** A file's text in pieces, whatever its encoding. */
export async function* piecesOf(file: ExportFile): AsyncGenerator<string> {
  const held = file.bytes <= SMALL_BYTES ? [await bytesOf(file)] : undefined;
  const encoding = await encodingIn(held ?? file.open());
  const decoder = encoding ? (await import("iconv-lite")).default.getDecoder(encoding) : new StringDecoder();
  for await (const chunk of held ?? file.open()) yield decoder.write(chunk);
  yield decoder.end() ?? "";
}

export function checkSize({ name, bytes }: Pick<ExportFile, "name" | "bytes">): void {
  if (bytes <= LIMITS.jsonBytes) return;
  const most = `${LIMITS.jsonBytes / 1024 ** 2} MB`;
  throw new AssayError("bad_input", `${name} is over the limit of ${most} for one JSON value. Export it in parts.`);
}

export async function textOf(file: ExportFile, pieces: AsyncIterable<string> = piecesOf(file)): Promise<string> {
  checkSize(file);
  let text = "";
  for await (const piece of pieces) text += piece;
  return text.replace(/^\uFEFF+/, "");
}

/** An escaped backslash and a whole surrogate pair are matched only to be kept. */
const ESCAPES =
  /(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w|\\u001b\[[\d;]*[a-z]|\\u00(?:0[0-8bcef]|1[\da-f])/gi;

/** Without what a database refuses or a terminal obeys: control characters, colour codes and half surrogate pairs. */
export const parseJson = (text: string): unknown =>
  JSON.parse(text.includes("\\u") ? text.replace(ESCAPES, "$1") : text);
