import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, posix, resolve } from "node:path";
import { AssayError } from "../../../state/errors.js";
import { badFile, readStart } from "../../sources/files/paths.js";
import { Unreadable } from "./batch.js";

/** A file of an export, in a folder or an archive. */
export interface ExportFile {
  /** From the export's root, with forward slashes. */
  name: string;
  bytes: number;
  open(): AsyncIterable<Buffer>;
}

export interface Export {
  /** The name of the folder that its files lie in. */
  folder: string;
  /** Those that may hold messages, in the order of their names. */
  files: ExportFile[];
  /** The only way to an attachment, so none comes from outside the export. */
  find(name: string): Promise<ExportFile | undefined>;
  close(): void;
}

const isHidden = (name: string) => /(^|\/)(\.[^/]|__MACOSX(\/|$))/.test(name);
const MAY_HOLD_MESSAGES = /\.(json|jsonl|ndjson|zip)$/i;
/** Where exporters save attachments. A Slack channel may be named "attachments", and then has files named for days. */
const ATTACHED = /(^|\/)(__uploads\/|[^/]+_Files\/|attachments\/(?!\d{4}-\d\d-\d\d\.json$))/;

function cannotRead(path: string, cause: unknown): AssayError {
  const isMissing = cause instanceof Error && "code" in cause && /^(ENOENT|ENOTDIR)$/.test(String(cause.code));
  const fault = isMissing ? "does not exist. Check the path." : "cannot be read. Check its permissions.";
  return new AssayError("bad_input", `${path} ${fault}`, { cause });
}

const onDisk = (path: string, name: string, bytes: number): ExportFile => ({
  name: name.normalize(),
  bytes,
  async *open() {
    try {
      yield* createReadStream(path, { highWaterMark: 1 << 18 });
    } catch (error) {
      throw cannotRead(path, error);
    }
  },
});

export const symbolicLink = (name: string): ExportFile => ({
  name,
  bytes: 0,
  open() {
    throw new Unreadable("It is a symbolic link, which is not followed. Copy the file there.");
  },
});

export function exportOf(folder: string, all: ExportFile[], close = () => {}): Export {
  const named = new Map(all.filter(({ name }) => !isHidden(name)).map((file) => [file.name, file]));
  const files = [...named.values()].filter(({ name }) => MAY_HOLD_MESSAGES.test(name) && !ATTACHED.test(name));
  return {
    folder: folder.normalize(),
    files: files.sort((one, other) => (one.name < other.name ? -1 : 1)),
    find: async (name) => named.get(posix.normalize(name).normalize()),
    close,
  };
}

async function filesUnder(root: string, folder = ""): Promise<ExportFile[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
    throw cannotRead(join(root, folder), error);
  });
  const found = entries.map(async (entry) => {
    const name = posix.join(folder, entry.name);
    const path = join(root, name);
    if (isHidden(name)) return [];
    if (entry.isDirectory()) return filesUnder(root, name);
    if (entry.isSymbolicLink()) return [symbolicLink(name)];
    return entry.isFile() ? [onDisk(path, name, (await stat(path)).size)] : [];
  });
  return (await Promise.all(found)).flat();
}

/** A file given alone may lie anywhere, so only a folder named after it, as Discord's exporter makes, belongs to it. */
function loneFile(path: string, bytes: number): Export {
  const [folder, name] = [dirname(resolve(path)), basename(path)];
  let beside: Promise<Export> | undefined;
  const list = async () => {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const own = entries.find((entry) => entry.isDirectory() && entry.name === `${name}_Files`);
    return exportOf(folder, own ? await filesUnder(folder, own.name) : []);
  };
  return {
    ...exportOf(basename(folder), []),
    files: [onDisk(path, name, bytes)],
    async find(wanted) {
      beside ??= list();
      return (await beside).find(wanted);
    },
  };
}

/** A folder, an archive or one file. An archive is known by its content, since exports are often misnamed. */
export async function openExport(path: string): Promise<Export> {
  const found = await stat(path).catch((error) => {
    throw cannotRead(path, error);
  });
  if (found.isDirectory()) return exportOf(basename(resolve(path)), await filesUnder(path));
  if (!found.isFile()) throw badFile(path, "is not a regular file. Save the export to a file first.");
  if ((await readStart(path, 2)).toString("latin1") !== "PK") return loneFile(path, found.size);
  const { openArchive } = await import("./archive.js");
  return openArchive(path, found.size);
}

export async function bytesOf(file: ExportFile): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of file.open()) chunks.push(chunk);
  return Buffer.concat(chunks);
}
