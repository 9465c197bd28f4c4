import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { AssayError } from "../../../state/errors.js";
import { LIMITS } from "../../../state/limits.js";

/** A file of an export, in a folder or an archive. */
export interface ExportFile {
  /** From the export's root, with forward slashes. */
  name: string;
  bytes: number;
  open(): AsyncIterable<Buffer>;
}

export interface Export {
  /** In the order of their names. */
  files: ExportFile[];
  /** The only way to an attachment, so none comes from outside the export. */
  find(name: string): Promise<ExportFile | undefined>;
}

const onDisk = (folder: string, name: string, bytes: number): ExportFile => ({
  name,
  bytes,
  open: () => createReadStream(join(folder, name)),
});

const isHidden = (name: string) => /(^|\/)(\.[^/]|__MACOSX(\/|$))/.test(name);

export function exportOf(all: ExportFile[]): Export {
  const files = all.filter(({ name }) => !isHidden(name)).sort((one, other) => (one.name < other.name ? -1 : 1));
  const named = new Map(files.map((file) => [file.name, file]));
  return { files, find: async (name) => named.get(posix.normalize(name)) };
}

/** Symbolic links are not followed. */
export async function filesUnder(root: string, folder = ""): Promise<ExportFile[]> {
  const files: ExportFile[][] = [];
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const name = posix.join(folder, entry.name);
    if (isHidden(name)) continue;
    if (entry.isDirectory()) files.push(await filesUnder(root, name));
    else if (entry.isFile()) files.push([onDisk(root, name, (await stat(join(root, name))).size)]);
  }
  return files.flat();
}

/** A file given alone may lie anywhere, so only a folder named after it, as Discord's exporter makes, belongs to it. */
export function loneFile(path: string, bytes: number): Export {
  const [folder, name] = [dirname(path), basename(path)];
  let beside: Promise<Export> | undefined;
  const list = async () => {
    const entries = await readdir(folder, { withFileTypes: true });
    const own = entries.find((entry) => entry.isDirectory() && entry.name === `${name}_Files`);
    return exportOf(own ? await filesUnder(folder, own.name) : []);
  };
  return {
    files: [onDisk(folder, name, bytes)],
    async find(wanted) {
      beside ??= list();
      return (await beside).find(wanted);
    },
  };
}

export async function headOf(file: ExportFile): Promise<Buffer> {
  for await (const chunk of file.open()) return chunk;
  return Buffer.alloc(0);
}

export async function textOf(file: ExportFile): Promise<string> {
  if (file.bytes > LIMITS.jsonBytes) {
    const most = `${LIMITS.jsonBytes / 1024 ** 2} MB`;
    throw new AssayError("bad_input", `${file.name} is over the limit of ${most} for JSON. Export it in parts.`);
  }
  return new TextDecoder().decode(await buffer(file.open()));
}
