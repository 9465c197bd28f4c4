import { createInterface } from "node:readline";
import type { Answer } from "../../../state/answer.js";
import { AssayError } from "../../../state/errors.js";
import { EXIT } from "../exit.js";
import { resultFile } from "../out-file.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";
import type { Terminal } from "../terminal.js";

const HELP = "/out FILE saves the last result, /new starts afresh, /quit or Ctrl-D leaves. Ctrl-C cancels a question.";

type Reader = ReturnType<typeof lineReader>;

export const chat: Run = (_, flags, terminal) =>
  Session.use({ flags, terminal }, async (session) => {
    const reader = lineReader(terminal);
    let thread = flags.thread;
    let last: Answer | undefined;
    let failed = false;
    if (reader.typed) terminal.note(`Ask about your data, or try "What data do you have?". ${HELP}`);

    async function obey(line: string): Promise<void> {
      const [, command, argument = ""] = /^\/(\w+)\s*(.*)$/.exec(line) ?? [];
      if (command === undefined) {
        last = await converse(line, thread, session, reader);
        thread = last.metadata.thread_id ?? thread;
        failed ||= last.status === "failed";
      } else if (command === "new") {
        [thread, last] = [undefined, undefined];
      } else if (command === "out") {
        if (!last || !argument) throw new AssayError("bad_input", "Ask a question first, then write /out FILE.");
        const write = await resultFile(argument, session, terminal);
        await write(last);
      } else if (command === "help") {
        terminal.note(HELP);
      } else {
        throw new AssayError("bad_input", `There is no command /${command}. ${HELP}`);
      }
    }

    try {
      for (let line = await reader.next("> "); line !== undefined; line = await reader.next("> ")) {
        if (/^\/?(quit|exit)$/i.test(line)) break;
        if (!line) continue;
        await obey(line).catch((error: unknown) => {
          terminal.complain(error);
          failed = true;
        });
        terminal.print([""]);
      }
    } finally {
      reader.close();
    }
    if (reader.typed && thread) terminal.note(`To carry on later, add --thread ${thread}`);
    return failed && !reader.typed ? EXIT.failed : 0;
  });

/** One question with its approvals. Anything but a yes refuses, and the end of input leaves the change waiting. */
async function converse(question: string, thread: string | undefined, session: Session, reader: Reader) {
  const { assay } = session;
  let answer = await session.run((options) => assay.ask(question, { ...options, thread }), "steps");
  while (answer.status === "needs_approval") {
    const reply = await reader.next("Approve? [y/N] ");
    if (reply === undefined) break;
    const [waiting, id, approve] = [answer.metadata.thread_id ?? "", answer.pending?.id, /^y(es)?$/i.test(reply)];
    answer = await session.run((options) => assay.resume(waiting, { ...options, approve, id }), "steps");
  }
  session.explainApproval(answer);
  return answer;
}

/** Lines from a keyboard or a pipe. Piped lines are echoed, so that the output reads as a conversation. */
function lineReader(terminal: Terminal) {
  const { stdin, stdout } = terminal.host;
  const typed = Boolean(stdin.isTTY && stdout.isTTY);
  const lines = createInterface({ input: stdin, output: typed ? stdout : undefined, terminal: typed });
  const queue = lines[Symbol.asyncIterator]();
  let open = true;
  lines.on("close", () => {
    open = false;
  });
  // A keyboard in raw mode sends no signal: Ctrl-C cancels the question, else clears the line, else leaves.
  lines.on("SIGINT", () => {
    if (terminal.cancel()) return;
    if (!lines.line) return lines.close();
    lines.write(null, { ctrl: true, name: "e" });
    lines.write(null, { ctrl: true, name: "u" });
  });
  return {
    typed,
    close: () => lines.close(),
    async next(prompt: string): Promise<string | undefined> {
      if (typed && open) {
        lines.setPrompt(prompt);
        lines.prompt();
      }
      const { value, done } = await queue.next();
      const line = done ? undefined : value.trim();
      if (typed ? done : line) terminal.print([[{ text: typed ? "" : prompt + line, look: "bold" }]]);
      return line;
    },
  };
}
