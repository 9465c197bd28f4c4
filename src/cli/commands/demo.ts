import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AssayOptions } from "../../open-runtime.js";
import { EXIT, exitCodeOf } from "../exit.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";

/** A follow-up comes straight after the question that it narrows. The last asks for what the data lacks. */
const QUESTIONS = [
  "Show me contaminated shipments from last week",
  "only the high-risk ones",
  "Rejection rate by carrier in the past 30 days",
  "Why are Berlin facilities rejecting more shipments?",
  "3.2 tonnes / 40 kg",
  "Average driver age",
];

/** The same on every machine: it uses none of the user's data or models, and leaves no file behind. */
export const demo: Run = async (_, flags, terminal) => {
  const home = await mkdtemp(join(tmpdir(), "assay-demo-"));
  const own = { data: [], catalogue: {}, specialists: [], mongodbUrl: null, wasteApiUrl: null };
  const fixed: AssayOptions = { ...own, home, planner: "rules", writer: "template" };
  try {
    return await Session.use({ flags, terminal, fixed }, async (session) => {
      for (const question of QUESTIONS) {
        terminal.print([[{ text: `> ${question}`, look: "bold" }]]);
        const answer = await session.run((options) => session.assay.ask(question, { ...options, thread: "demo" }));
        if (answer.status === "failed") return exitCodeOf(answer);
        terminal.print([""]);
      }
      terminal.print(['Now with your own file: assay "What data do you have?" --data FILE']);
      return EXIT.answered;
    });
  } finally {
    await rm(home, { recursive: true, force: true });
  }
};
