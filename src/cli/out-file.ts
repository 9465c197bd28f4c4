import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, resolve, sep } from "node:path";
import { EXPORTS, exporterFor } from "../../services/output/export.js";
import { replaceFile, whyNotWritten } from "../../services/output/replace-file.js";
import { listFiles } from "../../services/sources/files/paths.js";
import { pathsOf } from "../../services/sources/postgres/address.js";
import { counted } from "../../services/text/prose.js";
import type { Answer } from "../../state/answer.js";
import { AssayError } from "../../state/errors.js";
import type { Session } from "./session.js";
import type { Terminal } from "./terminal.js";

export const refusal = (path: string, reason: string) =>
  new AssayError("bad_input", `Cannot write ${path}: ${reason}.`);

/** Checks the path at once, and gives the function that writes an answer's whole result there. */
export async function resultFile(path: string, { assay, settings }: Session, terminal: Terminal) {
  const kind = extname(path).slice(1).toLowerCase();
  const exporter = exporterFor(kind);
  if (!exporter) throw refusal(path, `its name must end in .${Object.keys(EXPORTS).join(", .")}`);
  const data = pathsOf(settings.data);
  await checkPlace(path, data);
  // A table written into a data folder would be read as data, and could be counted twice.
  const holder = kind !== "svg" && data.find((entry) => realPath(path).startsWith(realPath(entry) + sep));
  if (holder) throw refusal(path, `it lies in the data folder ${holder}. Choose a place outside it`);

  return async (answer: Answer): Promise<void> => {
    if (answer.result === null) throw refusal(path, "this answer has no table. Ask for rows or figures");
    const table = await assay.table(answer.result);
    await save(path, await exporter(table, answer.interpretation));
    terminal.note(
      kind === "svg" ? `Drew the chart in ${path}.` : `Wrote ${counted(table.row_count, "row")} to ${path}.`,
    );
  };
}

/** Refuses a path in a folder that does not exist, or one that would replace a data file. */
export async function checkPlace(path: string, data: string[]): Promise<void> {
  const folder = statSync(dirname(path), { throwIfNoEntry: false });
  if (!folder?.isDirectory()) throw refusal(path, `there is no folder ${dirname(path)}. Make it, or choose another`);
  if ((await listFiles(data)).some((file) => isSameFile(file.path, path)))
    throw refusal(path, "it is one of the data files. Choose another name");
}

export async function save(path: string, content: Parameters<typeof replaceFile>[1]): Promise<void> {
  await replaceFile(path, content).catch((error: unknown) => {
    throw refusal(path, `${whyNotWritten(error)}. Choose another place`);
  });
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(realPath(dirname(path)), basename(path));
}

/** By identity, so that a link or another spelling of the name is caught. */
export function isSameFile(...paths: [string, string]): boolean {
  const [one, other] = paths.map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return one !== undefined && one.ino === other?.ino && one.dev === other.dev;
}
