import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { parse } from "node:path";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { AssayError } from "../../../state/errors.js";
import { LIMITS } from "../../../state/limits.js";
import { badFile } from "../../sources/files/paths.js";
import { type Export, type ExportFile, exportOf, symbolicLink } from "./files.js";
import { READ_LIMITS } from "./limits.js";

/** An archive of many small files is read much faster from memory. */
const HELD_BYTES = 64 * 1024 ** 2;
const UNPACK = "Unpack it and ingest the folder.";
const gigabytes = (bytes: number) => `${bytes / 1024 ** 3} GB`;
const isLink = (entry: Entry) => entry.externalFileAttributes >>> 28 === 0o12;

const damaged = (path: string, cause?: unknown) =>
  cause instanceof AssayError ? cause : badFile(path, "is a damaged or incomplete archive. Download it again.", cause);

/** Many programs write names in UTF-8 and do not set the flag that says so. */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0);
  return yauzl
    .getFileNameLowLevel(flags, fileNameRaw, extraFields, false)
    .replace(/^(\.\/)+/, "")
    .normalize();
}

/** No entry is inflated beyond the size that it declares. */
async function* contentOf(path: string, zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let sum = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      sum = crc32(chunk, sum);
      yield chunk;
    }
  } catch (error) {
    throw damaged(path, error);
  }
  if (sum !== entry.crc32) throw damaged(path);
}

async function filesIn(path: string, zip: ZipFile): Promise<ExportFile[]> {
  if (zip.entryCount > READ_LIMITS.archiveEntries) {
    throw badFile(path, `is over the limit of ${READ_LIMITS.archiveEntries.toLocaleString("en")} files. ${UNPACK}`);
  }
  const files: ExportFile[] = [];
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    const name = nameOf(entry);
    unpacked += entry.uncompressedSize;
    // Some programs write an entry for the root itself.
    if (name === "/" || name === "") continue;
    if (yauzl.validateFileName(name)) {
      throw badFile(
        path,
        `holds a path that leaves its folder, ${JSON.stringify(name.slice(0, 100))}. Export it again.`,
      );
    }
    if (unpacked > LIMITS.unpackedBytes) {
      throw badFile(path, `is over the limit of ${gigabytes(LIMITS.unpackedBytes)} for an unpacked archive. ${UNPACK}`);
    }
    if (name.endsWith("/")) continue;
    if (entry.isEncrypted()) throw badFile(path, `has a password. ${UNPACK}`);
    if (!entry.canDecodeFileData()) throw badFile(path, `is not compressed with Deflate. ${UNPACK}`);
    const open = () => contentOf(path, zip, entry);
    files.push(isLink(entry) ? symbolicLink(name) : { name, bytes: entry.uncompressedSize, open });
  }
  return files;
}

/** Checks the whole directory before any entry is read. Nothing is unpacked to disk. */
export async function openArchive(path: string, bytes: number): Promise<Export> {
  if (bytes > LIMITS.fileBytes) {
    throw badFile(path, `is over the limit of ${gigabytes(LIMITS.fileBytes)} for an archive. ${UNPACK}`);
  }
  const options = { autoClose: false, decodeStrings: false };
  const opening =
    bytes > HELD_BYTES ? yauzl.openPromise(path, options) : yauzl.fromBufferPromise(await readFile(path), options);
  const zip = await opening.catch((error) => {
    throw damaged(path, error);
  });
  try {
    return exportOf(parse(path).name, await filesIn(path, zip), () => zip.close());
  } catch (error) {
    zip.close();
    throw damaged(path, error);
  }
}
