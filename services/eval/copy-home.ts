import { constants, existsSync } from "node:fs";
import { copyFile, readdir, symlink } from "node:fs/promises";
import { join, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { AssayError, faultOf } from "../../state/errors.js";

/** Copies a home's databases into an empty folder, even while another process writes. The home stays as it is. */
export async function copyHome(home: string, folder: string): Promise<void> {
  try {
    for (const name of existsSync(home) ? await readdir(home) : []) {
      const [from, to] = [resolve(home, name), join(folder, name)];
      if (name === "models") await symlink(from, to, "junction");
      if (name.endsWith(".sqlite")) await copyDatabase(from, to);
    }
  } catch (cause) {
    const message = `Cannot copy the home folder ${home}: ${faultOf(cause).message}. Free some room, or choose another with --home.`;
    throw new AssayError("storage", message, { cause });
  }
}

/** A database that nobody has open has no journal, and even a reader would leave one beside it. */
async function copyDatabase(from: string, to: string): Promise<void> {
  if (!existsSync(`${from}-wal`)) return copyFile(from, to, constants.COPYFILE_FICLONE);
  const sqlite = new Sqlite(from, { readonly: true });
  try {
    sqlite.prepare("VACUUM INTO ?").run(to);
  } finally {
    sqlite.close();
  }
}
