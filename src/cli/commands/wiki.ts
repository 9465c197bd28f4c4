import { join } from "node:path";
import { writeWiki } from "../../../services/chat/wiki/folder.js";
import { wikiOf } from "../../../services/chat/wiki/index.js";
import { OVERVIEW } from "../../../services/chat/wiki/paths.js";
import { counted } from "../../../services/text/prose.js";
import { listOf } from "../../../services/text/words.js";
import { AssayError } from "../../../state/errors.js";
import { openRuntime } from "../../open-runtime.js";
import { engineOptions } from "../engine-options.js";
import { EXIT } from "../exit.js";
import type { Run } from "../program.js";

const MOST_NAMED = 20;

export const wiki: Run = async ([folder = "wiki"], flags, terminal) => {
  if (!folder.trim()) throw new AssayError("bad_input", "The folder's name is empty. Name one, such as wiki.");
  const runtime = await openRuntime(engineOptions(flags).options);
  try {
    const { only: channels, refresh } = flags;
    const known = (await runtime.chat.channels()).map(({ name }) => name);
    // A wrong --home must not empty the folder. Chat that was all deleted still has a version.
    if (!(await runtime.chat.version())) {
      throw new AssayError("not_found", "There is no chat to write a wiki from. Add some with assay ingest EXPORT.");
    }
    const unknown = channels?.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      const choice = known.length > 0 ? `Choose from ${listOf(known.slice(0, MOST_NAMED))}.` : "There are none.";
      throw new AssayError("not_found", `There is no channel "${unknown}". ${choice}`);
    }
    const { pages, warnings } = await terminal.cancellable((signal) => wikiOf(runtime, { channels, refresh, signal }));
    const done = await writeWiki(folder, pages);
    const { written, unchanged, removed, edited } = done;
    const changes = `${written} written, ${unchanged} unchanged, ${removed} removed`;
    const start = pages.length > 0 ? `Start at ${join(folder, OVERVIEW)}.` : "No chat is left.";
    if (flags.json) terminal.printJson({ folder, pages: pages.length, ...done, warnings });
    else terminal.print([`The wiki has ${counted(pages.length, "page")}: ${changes}. ${start}`]);
    for (const warning of warnings) terminal.note(warning);
    for (const path of edited) {
      terminal.complain(
        `${join(folder, path)} was edited, so it is left as it is. Move it away to have it kept current.`,
      );
    }
    return edited.length > 0 ? EXIT.incomplete : EXIT.answered;
  } finally {
    await runtime.close();
  }
};
