import { posix } from "node:path";
import { digest } from "../../digest.js";
import { grouped } from "../../grouped.js";

export const OVERVIEW = "index.md";
export const FOLDERS = ["topics", "decisions", "projects", "people"] as const;
export type Folder = (typeof FOLDERS)[number];

/** Within every file system's limit, even at four bytes each. */
const SLUG_CHARACTERS = 50;
/** A folder's own list, and the names that Windows keeps for devices. */
const RESERVED = /^(?:index|con|prn|aux|nul|com\d|lpt\d|)$/;

function slugOf(title: string): string {
  const plain = title.normalize("NFKD").replace(/(?<=\p{sc=Latin})\p{M}+/gu, "");
  const words =
    plain
      .toLowerCase()
      .normalize("NFC")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const characters = [...words.join("-")];
  const slug = characters.slice(0, SLUG_CHARACTERS).join("");
  return characters.length > SLUG_CHARACTERS ? slug.replace(/-[^-]*$/, "") : slug;
}

/** A path for each id. It holds only letters, digits and hyphens, so no title leads out of its folder. */
export function pathsIn(folder: Folder, subjects: { id: string; title: string }[]): Map<string, string> {
  // Through upper case, as a file system that ignores case takes "ß" and "ss" for one.
  const namesakes = grouped(subjects, ({ title }) => slugOf(title).toUpperCase());
  return new Map(
    [...namesakes.values()].flatMap((same) =>
      same.map(({ id, title }) => {
        const slug = slugOf(title);
        const mark = same.length > 1 || RESERVED.test(slug) ? digest(id).slice(0, 8) : "";
        return [id, `${folder}/${[slug, mark].filter(Boolean).join("-")}.md`];
      }),
    ),
  );
}

export const listOf = (folder: Folder): string => `${folder}/index.md`;

export function addressOf(path: string, from: string): string {
  const here = posix.dirname(from);
  return encodeURI(here === "." ? path : posix.dirname(path) === here ? posix.basename(path) : `../${path}`);
}
