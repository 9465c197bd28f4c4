import { AssayError } from "../../../state/errors.js";
import { exitCodeOf } from "../exit.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";

/** `approve` and `refuse`. A refusal ends as `declined`, which is then what was asked for. */
export function decide({ approve }: { approve: boolean }): Run {
  return (_, flags, terminal) => {
    const { thread } = flags;
    if (!thread) throw new AssayError("bad_input", "Name the thread that waits with the change: --thread NAME.");
    return Session.use({ flags, terminal }, async (session) => {
      const answer = await session.run((options) => session.assay.resume(thread, { ...options, approve }));
      session.explainApproval(answer);
      return !approve && answer.status === "declined" ? 0 : exitCodeOf(answer);
    });
  };
}
