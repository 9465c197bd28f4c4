import { lstatSync, statSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { AssayError } from "../../../state/errors.js";
import { digest } from "../../digest.js";
import { replaceFile, whyNotWritten } from "../../output/replace-file.js";
import type { Page } from "./pages.js";
import { FOLDERS, OVERVIEW } from "./paths.js";

const SEAL = /\n<!-- Written by assay wiki, which leaves this file alone once it is edited\. \w+ -->/;
/** Far above any page, so that a user's large file is not read. */
const MOST_BYTES = 10_000_000;

/** Each file proves by itself that it is as it was written, so there is no list of files to lose or to trust. */
function sealed(path: string, markdown: string): string {
  const mark = digest(path.normalize("NFC"), markdown).slice(0, 16);
  return `${markdown}\n<!-- Written by assay wiki, which leaves this file alone once it is edited. ${mark} -->\n`;
}

async function look(
  folder: string,
  path: string,
): Promise<{ is: "absent" | "ours" | "edited" | "theirs"; text?: string }> {
  const found = lstatSync(join(folder, path), { throwIfNoEntry: false });
  if (!found) return { is: "absent" };
  if (!found.isFile() || found.size > MOST_BYTES) return { is: "theirs" };
  // Git may have changed the line ends.
  const text = (await readFile(join(folder, path), "utf8")).replaceAll("\r\n", "\n");
  const seal = SEAL.exec(text);
  if (!seal) return { is: "theirs" };
  return { is: text === sealed(path, text.slice(0, seal.index)) ? "ours" : "edited", text };
}

async function replace(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await replaceFile(file, text);
}

export interface Written {
  written: number;
  unchanged: number;
  /** Pages that the wiki no longer has. */
  removed: number;
  /** The paths of pages that someone changed, which are left as they are. */
  edited: string[];
}

async function write(folder: string, pages: Page[]): Promise<Written> {
  const inTheWay = (path: string) =>
    new AssayError("bad_input", `Cannot write the wiki: ${path} is in the way. Move it, or name another folder.`);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) throw inTheWay(folder);
  const paths = new Set([OVERVIEW, ...pages.map(({ path }) => path)]);
  for (const name of FOLDERS) {
    const found = lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (found?.isDirectory()) {
      const files = (await readdir(join(folder, name))).filter((file) => file.endsWith(".md"));
      for (const file of files) paths.add(`${name}/${file.normalize("NFC")}`);
    } else if (found && pages.some(({ path }) => path.startsWith(`${name}/`))) throw inTheWay(join(folder, name));
  }

  const wanted = new Map(pages.map(({ path, markdown }) => [path, sealed(path, markdown)]));
  const files = [];
  for (const path of paths) files.push({ path, ...(await look(folder, path)) });
  const taken = files.find(({ path, is }) => is === "theirs" && wanted.has(path));
  if (taken) throw inTheWay(join(folder, taken.path));

  const done: Written = { written: 0, unchanged: 0, removed: 0, edited: [] };
  for (const { path, is, text } of files) {
    const page = wanted.get(path);
    if (is === "edited") done.edited.push(path);
    else if (page === undefined) {
      if (is === "ours") await rm(join(folder, path)).then(() => done.removed++);
    } else if (page === text) done.unchanged++;
    else await replace(join(folder, path), page).then(() => done.written++);
  }
  return done;
}

/** Replaces or removes only what it wrote and nobody changed. If another file has a page's name, it writes nothing. */
export function writeWiki(folder: string, pages: Page[]): Promise<Written> {
  return write(folder, pages).catch((cause: unknown) => {
    if (cause instanceof AssayError) throw cause;
    const reason = whyNotWritten(cause);
    throw new AssayError("bad_input", `Cannot write the wiki to ${folder}: ${reason}. Name another folder.`, { cause });
  });
}
