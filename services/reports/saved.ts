import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { AssayError } from "../../state/errors.js";
import { packagePath } from "../package.js";
import { readQuestionFile } from "../question-file.js";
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
  return { path, outline: parseOutline(await readQuestionFile(path, `the report ${name}`), name) };
}
