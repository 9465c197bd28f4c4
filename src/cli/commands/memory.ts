import { readRequest } from "../../../nodes/specialists/memories/request.js";
import { localTime, readAsked, scopeOf } from "../../../nodes/specialists/memories/scope.js";
import { confirmation } from "../../../nodes/specialists/memories/workflow.js";
import { type Forgetting, memoryOf } from "../../../services/memory/index.js";
import { overviewOf } from "../../../services/memory/overview.js";
import type { Runtime } from "../../../services/runtime.js";
import { counted } from "../../../services/text/prose.js";
import { AssayError } from "../../../state/errors.js";
import { DEFAULT_USER } from "../../../state/user.js";
import { openRuntime } from "../../open-runtime.js";
import { engineOptions } from "../engine-options.js";
import type { Run } from "../program.js";

const DEFAULT_LIMIT = 20;
const USAGE =
  'Say "assay memory" to list, or add "forget WORD", "forget questions about TOPIC", "forget questions", "forget definitions" or "forget everything".';

/** The words are read as they are in a question. A last "yes" confirms a broad forgetting. */
function forgettingOf(words: string[], { now, settings: { timeZone } }: Runtime): Forgetting {
  const confirmed = words.length > 2 && words.at(-1) === "yes";
  const request = readRequest(words.slice(0, confirmed ? -1 : undefined).join(" "));
  if (request?.kind !== "forget") throw new AssayError("bad_input", USAGE);
  if (request.what === "term") return request;
  const asked = request.what === "questions" ? readAsked(request.rest, { now: now(), timeZone }) : {};
  if (!asked) throw new AssayError("bad_input", USAGE);
  if (asked.about || confirmed) return { what: request.what, ...scopeOf(asked, timeZone) };
  const { message } = confirmation(request.what, asked);
  throw new AssayError("bad_input", `${message} To go ahead, run the command again with "yes" at its end.`);
}

export const memory: Run = async (words, flags, terminal) => {
  const runtime = await openRuntime(engineOptions(flags).options);
  try {
    if (words.length > 0) {
      const gone = await memoryOf(runtime).forget(DEFAULT_USER, forgettingOf(words, runtime));
      if (flags.json) terminal.printJson(gone);
      else
        terminal.print([
          `Forgot ${counted(gone.questions, "question")} and ${counted(gone.definitions, "definition")}.`,
        ]);
      return 0;
    }
    const kept = await overviewOf(memoryOf(runtime), DEFAULT_USER, { limit: flags.limit ?? DEFAULT_LIMIT });
    const lines = [
      ...kept.definitions.map(({ phrase, meaning }) => `"${phrase}" means ${meaning}`),
      ...kept.questions.map(({ at, question, status }) => {
        const time = localTime(Date.parse(at), runtime.settings.timeZone).replace("T", " ");
        return `${time}  ${status.padEnd(8)}  ${question.replace(/\s+/g, " ")}`;
      }),
    ];
    if (flags.json) terminal.printJson(kept);
    else terminal.print(lines.length > 0 ? lines : ["Nothing is remembered."]);
    if (kept.more) terminal.note("There are earlier questions. Raise --limit to see them.");
    return 0;
  } finally {
    await runtime.close();
  }
};
