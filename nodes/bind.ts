import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import type { Run, Runtime } from "../services/runtime.js";
import { withOwnTerms } from "../services/sources/catalogue/own-terms.js";
import type { Recheck } from "../services/uploads/user-data.js";
import { AssayError } from "../state/errors.js";
import { addUsage, NO_USAGE, type Update } from "../state/graph-state.js";
import type { Progress } from "../state/progress.js";
import { RunContext, Style } from "../state/settings.js";
import type { Turn } from "../state/turn.js";
import { DEFAULT_USER } from "../state/user.js";
import { observeNode } from "./observe-node.js";
import { withTermsStated } from "./recall/state-terms.js";

/** Work that ignores its signal must not hold up a cancellation. */
function unlessStopped<T>(work: T | Promise<T>, signal?: AbortSignal): T | Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const stop = () =>
      reject(signal.reason instanceof Error ? signal.reason : new DOMException("Stopped", "AbortError"));
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop, { once: true });
    const forget = () => signal.removeEventListener("abort", stop);
    Promise.resolve(work).finally(forget).then(resolve, reject);
  });
}

/** Turns a plain function of state and `Run` into a graph node that is observed, and reports the model calls that it made. */
export function bindNodes(open: () => Promise<Runtime>) {
  return <Input extends { turn?: Turn; userWords?: string }>(
    work: (input: Input, run: Run) => Update | Promise<Update>,
    recheck?: Recheck,
  ) =>
    async (input: Input, config: LangGraphRunnableConfig): Promise<Update> => {
      const given: unknown = config.configurable?.assay_signal;
      const stop = given instanceof AbortSignal ? given : undefined;
      stop?.throwIfAborted();
      const runtime = await open();
      const { langgraph_auth_user_id, user_id, role, assay_run_id, thread, thread_id } = config.configurable ?? {};
      const user = String(langgraph_auth_user_id ?? user_id ?? DEFAULT_USER);
      if (input.turn && input.turn.user !== user) {
        throw new AssayError("bad_input", "This thread belongs to another user. Start a new one.");
      }
      const progress = (event: Progress) => config.writer?.(event);
      const context = Object.entries(RunContext.parse(config.context ?? {})).filter(([, value]) => value !== undefined);
      const node = String(config.metadata?.langgraph_node);
      // The turn that `recall` is given is the last one.
      const terms = (node !== "recall" && input.turn?.terms) || [];
      let usage = NO_USAGE;
      const run: Run = {
        ...runtime,
        data: withOwnTerms(runtime.dataOf(user, recheck), terms),
        user,
        role: role === "read" ? "read" : "write",
        channels: config.configurable?.assay_channels,
        requestId: assay_run_id,
        thread: thread ?? thread_id ?? null,
        style: { ...Style.parse(runtime.settings), ...Object.fromEntries(context) },
        lengthPerPart: runtime.settings.lengthPerPart && !context.some(([name]) => name === "maxLength"),
        signal: stop ?? config.signal,
        progress,
        model: (role, signal = run.signal) =>
          runtime.models.for(role, {
            user,
            signal,
            telemetry: runtime.telemetry,
            onCall(event) {
              if (!event.cached) usage = addUsage(usage, { calls: 1, ...event.tokens });
              progress(event);
            },
          }),
      };
      const call = {
        node,
        input,
        user,
        thread: run.thread,
        signal: run.signal,
      };
      // A number that the user gave in a definition is their own, and no assumption of a model's.
      const vouched = input.userWords && { userWords: [input.userWords, ...terms.map(({ note }) => note)].join("\n") };
      const update = await observeNode(runtime.telemetry, call, async () =>
        unlessStopped(work({ ...input, ...vouched }, run), stop),
      );
      if (update.course && terms.length > 0) update.course = withTermsStated(update.course, terms);
      return usage === NO_USAGE ? update : { ...update, usage };
    };
}
