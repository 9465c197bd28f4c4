import { existsSync, realpathSync } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import { basename, extname, join, resolve } from "node:path";
import { AssayError } from "../../../state/errors.js";
import { LIMITS } from "../../../state/limits.js";
import { isAddress, pathsOf, readAddress } from "../postgres/address.js";
import { isLineProtocol } from "../sensors/line-protocol.js";

export type Format = "delimited" | "json" | "workbook" | "parquet" | "sqlite" | "points";

export interface DataFile {
  path: string;
  /** Changes whenever the content does. */
  stamp: string;
  bytes: number;
  /** False for a file that was found in a folder. */
  named: boolean;
}

const DATA_FILE = /\.(csv|tsv|tab|psv|txt|dat|xlsx|xlsm|xls|ods|json|jsonl|ndjson|parquet|pq|sqlite3?|db3?|lp|line)$/i;
const NOT_DATA = /^(\.|~\$|__MACOSX$|node_modules$|(readme|licen[cs]e)\b|(assay\.config|package(-lock)?)\.json$)/i;
const FORMATS = "CSV, XLSX, JSON, Parquet, SQLite or line protocol";

export const badFile = (path: string, fault: string, cause?: unknown) =>
  new AssayError("bad_input", `${basename(path)} ${fault}`.replace(/\s+/g, " "), { cause });

/** Refuses what can be seen to be unusable without reading it through. */
export async function checkPaths(paths: string[]): Promise<void> {
  for (const address of paths.filter(isAddress)) readAddress(address);
  for (const file of await listFiles(paths)) if (file.named) await formatOf(file.path);
}

/** The files that `paths` name or hold, each once. An address names none. */
export async function listFiles(paths: string[]): Promise<DataFile[]> {
  const files = new Map<string, DataFile>();
  const seen = new Set<string>();
  async function visit(path: string, named: boolean): Promise<number> {
    const facts = await stat(path);
    // The disk has just answered for this path, so a second trip to the thread pool would cost more than the call.
    const real = realpathSync.native(path);
    if (facts.isDirectory()) {
      if (seen.has(real)) return Number(named);
      seen.add(real);
      const entries = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !NOT_DATA.test(name));
      const names = entries
        .filter((entry) => entry.isDirectory() || DATA_FILE.test(entry.name))
        .map(({ name }) => name);
      let found = 0;
      for (const name of names.sort()) found += await visit(join(path, name), false);
      return found;
    }
    if (!facts.isFile()) throw badFile(path, "is not a regular file. Save the data to a file first.");
    if (facts.size === 0 && !named) return 0;
    if (facts.size === 0) throw badFile(path, "is empty. Export it again.");
    if (facts.size > LIMITS.fileBytes) {
      throw badFile(path, `is over the limit of ${LIMITS.fileBytes / 1024 ** 3} GB for a file. Split it into several.`);
    }
    // SQLite writes to a log beside the database, and leaves the file itself as it was.
    const log = existsSync(`${real}-wal`) ? await stat(`${real}-wal`).catch(() => undefined) : undefined;
    const stamp = [facts.size, facts.mtimeMs, facts.ctimeMs, log?.size ? [log.size, log.mtimeMs] : ""].join();
    if (named || !files.has(real)) files.set(real, { path, stamp, bytes: facts.size, named });
    return 1;
  }
  for (const path of pathsOf(paths)) {
    const found = await visit(resolve(path), true).catch((error) => {
      if (error instanceof AssayError) throw error;
      const fault =
        error.code === "EACCES" ? "may not be read. Check its permissions." : "does not exist. Check the path.";
      throw new AssayError("bad_input", `${error.path === resolve(path) ? path : error.path} ${fault}`, {
        cause: error,
      });
    });
    if (found === 0) throw new AssayError("bad_input", `The folder ${path} holds no data files. Add ${FORMATS} files.`);
  }
  return [...files.values()];
}

export async function readStart(path: string, length: number): Promise<Buffer> {
  const file = await open(path).catch((error) => {
    throw badFile(path, "cannot be opened. Check its permissions.", error);
  });
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** UTF-16 has a zero in every other byte of Latin text, whether or not a byte order mark leads it. */
export function wideEncoding(start: Buffer): string | undefined {
  const bytes = start.toString("latin1", 0, 4);
  if (["\xff\xfe\0\0", "\0\0\xfe\xff"].includes(bytes)) return "utf-32";
  if (/^(\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/.test(bytes)) return "utf-16";
  return undefined;
}

const SIGNATURES: [string, Format][] = [
  ["SQLite format 3\0", "sqlite"],
  ["PAR1\x15", "parquet"],
  ["PK\x03\x04", "workbook"],
];

/** By content first, since exports are often misnamed. */
export async function formatOf(path: string): Promise<Format> {
  const start = await readStart(path, 4096);
  const text = start.toString("latin1");
  const signed = SIGNATURES.find(([signature]) => text.startsWith(signature))?.[1];
  if (signed) return signed;
  if (text.startsWith("\xd0\xcf\x11\xe0")) {
    throw badFile(path, "is an old or password-protected workbook. Save it as XLSX with no password, or as CSV.");
  }
  if (text.startsWith("\x1f\x8b")) throw badFile(path, "is compressed. Unpack it first.");
  const controls = start.filter((byte) => byte < 9).length - 2;
  if (text.startsWith("%PDF") || (controls > start.length / 200 && !wideEncoding(start))) {
    throw badFile(path, `is a binary file, not a table. Use ${FORMATS}.`);
  }
  const visible = text.replaceAll("\0", "").replace(/^[\xef\xbb\xbf\xfe\xff\s]+/, "");
  if (visible === "" && start.length < 4096) throw badFile(path, "is empty. Export it again.");
  if (/^<(!doctype|\?xml|html|table)/i.test(visible)) throw badFile(path, `is HTML or XML. Save it as ${FORMATS}.`);
  if (/^\.(parquet|pq)$/i.test(extname(path))) return "parquet";
  if (/^\.(lp|line)$/i.test(extname(path)) || isLineProtocol(visible)) return "points";
  return /^\.(nd)?jsonl?$/i.test(extname(path)) || /^(\[\s*)?\{\s*"/.test(visible) ? "json" : "delimited";
}
