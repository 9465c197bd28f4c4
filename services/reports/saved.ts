import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import iconv from "iconv-lite";
import { AssayError, faultOf } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";
import { packagePath } from "../package.js";
import { encodingOf } from "../sources/files/formats/decode.js";
import { listOf } from "../text/words.js";
import { type Outline, parseOutline } from "./outline.js";

export const bundledReports = (): string[] =>
  readdirSync(packagePath("reports")).flatMap((file) => (file.endsWith(".md") ? basename(file, ".md") : []));

/** A bundled report by its name, or else a file by its path. */
export async function loadReport(name: string): Promise<{ path: string; outline: Outline }> {
  const bundled = bundledReports();
  const path = bundled.includes(name) ? join(packagePath("reports"), `${name}.md`) : name;
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile()) {
    const choices = listOf([...bundled, "the path of a file of questions"], "disjunction");
    throw new AssayError("bad_input", `There is no report "${name}". Give ${choices}.`);
  }
  const unreadable = (cause: string) =>
    new AssayError("bad_input", `Cannot read the report ${name}: ${cause}. Give a plain text file of questions.`);
  if (file.size > LIMITS.reportBytes) throw unreadable(`it is over ${LIMITS.reportBytes / 1024 ** 2} MB`);
  const text = await encodingOf(path)
    .then((encoding = "utf-8") => iconv.decode(readFileSync(path), encoding))
    .catch((error: unknown) => Promise.reject(unreadable(faultOf(error).message)));
  if (text.includes("\0")) throw unreadable("it is not text");
  return { path, outline: parseOutline(text, name) };
}
