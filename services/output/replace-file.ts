import { randomUUID } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { access, chmod, constants, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { faultOf, isDiskFull } from "../../state/errors.js";

/** The system's reason, without its code and the name of the draft. */
export function whyNotWritten(error: unknown): string {
  if (isDiskFull(error)) return "the disk is full";
  const { message } = faultOf(error);
  return message.replace(/^ENOENT.*/, "its folder does not exist").replace(/^E\w+: |, \w+ '.*/g, "");
}

/** Whole or not at all, so that a full disk leaves the old file as it was. A link and the file's mode are kept. */
export async function replaceFile(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  // A pipe or a device cannot be replaced.
  if (old && !old.isFile()) return writeFile(path, content);
  if (old) await access(path, constants.W_OK);
  const file = old ? realpathSync(path) : path;
  const draft = join(dirname(file), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, content, { flag: "wx", mode: old?.mode });
    if (old) await chmod(draft, old.mode);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
