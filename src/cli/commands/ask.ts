import { existsSync } from "node:fs";
import { extname } from "node:path";
import { exitCodeOf } from "../exit.js";
import { resultFile } from "../out-file.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";

export const ask: Run = (words, given, terminal) => {
  // The shell turns `--data *.csv` into one value and several loose words.
  const files = given.data && words.length > 1 ? words.filter(isFileName) : [];
  const flags = { ...given, data: given.data && [...given.data, ...files] };
  const question = words
    .filter((word) => !files.includes(word))
    .join(" ")
    .trim();

  return Session.use({ flags, terminal }, async (session) => {
    const write = flags.out === undefined ? undefined : await resultFile(flags.out, session, terminal);
    const answer = await session.run((options) => session.assay.ask(question, { ...options, thread: flags.thread }));
    session.explainApproval(answer);
    if (answer.status === "clarify" && terminal.host.stderr.isTTY && !flags.thread) {
      terminal.note(`To reply instead of asking again, add --thread ${answer.metadata.thread_id}`);
    }
    const code = exitCodeOf(answer);
    if (code === 0) await write?.(answer);
    return code;
  });
};

const isFileName = (word: string) => extname(word).length > 1 && existsSync(word);
