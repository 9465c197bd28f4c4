import { listOf } from "../../../services/text/words.js";
import { api } from "../api/index.js";
import { messageOf, size, spaced } from "../words.js";
import type { Notice } from "./notices.js";

/** One after another. A file that fails does not stop the rest, and the last notice tells of each. */
export async function uploadAll(files: File[], maxBytes: number | undefined, notify: (notice: Notice) => void) {
  const lines: string[] = [];
  let failed = false;
  for (const file of files) {
    notify({ text: `Uploading ${file.name}…` });
    try {
      if (maxBytes !== undefined && file.size > maxBytes) {
        throw new Error(`It has ${size(file.size)}, and the limit is ${size(maxBytes)}.`);
      }
      const { name, tables, warnings } = await api.upload(file);
      lines.push(
        `Added ${name}.${tables.length > 0 ? ` You can now ask about ${listOf(tables.map(spaced))}.` : ""}`,
        ...warnings,
      );
    } catch (error) {
      failed = true;
      lines.push(`${file.name} was not added. ${messageOf(error)}`);
    }
    notify({ text: lines.join("\n"), failed });
  }
}
