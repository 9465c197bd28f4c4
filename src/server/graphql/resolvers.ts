import { GraphQLError } from "graphql/index.js";
import { z } from "zod";
import { checked } from "../../../services/waste/tools/tool.js";
import { AssayError, faultOf } from "../../../state/errors.js";
import type { RunRequest } from "../../../state/run.js";
import type { Caller } from "../../../state/user.js";
import { awaitRun } from "../ask/turn.js";
import type { Served } from "../served.js";
import { metricsOf, similarQuestions } from "./history.js";
import { plannerOf } from "./plan.js";
import { progressOf } from "./progress.js";
import { requestOf, responseOf } from "./shapes.js";

export type Asker = { caller: Caller; signal: AbortSignal };

const Text = z.object({ query: z.string() });
const Ask = Text.extend({ thread: z.string().nullish() });
const Decide = z.object({ thread: z.string(), pendingId: z.string(), approve: z.boolean() });
const Id = z.object({ requestId: z.string() });
const History = z.object({ limit: z.number().min(1).max(100).nullable() });

const asking = ({ query, thread }: z.infer<typeof Ask>): RunRequest => ({
  thread: thread ?? undefined,
  task: { question: { query } },
});

/** The root fields of the schema. */
export function resolvers(served: Served) {
  const { runtime, runs } = served;
  const plan = plannerOf(runtime);

  /** The key alone says who asks. `userId` may repeat that, and is refused if it names anyone else. */
  const field =
    <Input extends z.ZodObject>(input: Input, resolve: (args: z.output<Input>, asker: Asker) => Promise<unknown>) =>
    async (args: { userId?: string | null }, asker: Asker) => {
      const { user } = asker.caller;
      try {
        if ((args.userId ?? user) !== user)
          throw new AssayError("refused", `You are "${user}", and cannot act as another user. Leave userId out.`);
        return await resolve(checked(input, args), asker);
      } catch (error) {
        const { code, message } = faultOf(error);
        const isOurs = code === "internal" || code === "storage";
        if (isOurs && !asker.signal.aborted) runtime.telemetry.error("A request failed", error);
        throw new GraphQLError(message, { extensions: { code } });
      }
    };

  const execute = async (request: RunRequest, { caller, signal }: Asker) =>
    responseOf(await awaitRun(runs, caller, await runs.start(caller, request), { signal }));

  return {
    executeQuery: field(Ask, (args, asker) => execute(asking(args), asker)),
    startQuery: field(Ask, async (args, { caller }) =>
      requestOf(await runs.start(caller, { ...asking(args), background: true }), caller),
    ),
    planQuery: field(Text, ({ query }, { caller, signal }) => runs.whenRoom(() => plan(query, caller, signal), signal)),
    decideQuery: field(Decide, ({ thread, pendingId: id, approve }, asker) =>
      execute({ thread, task: { decision: { id, approve } } }, asker),
    ),
    cancelQuery: field(Id, async ({ requestId }, { caller, signal }) => {
      await runs.cancel(caller, requestId);
      return (await runs.follow(caller, requestId, { signal })).status === "cancelled";
    }),
    getRequest: field(Id, ({ requestId }, { caller }) =>
      runs.get(caller, requestId).then(
        (run) => requestOf(run, caller),
        (error) => (faultOf(error).code === "not_found" ? null : Promise.reject(error)),
      ),
    ),
    getRequestHistory: field(History, async ({ limit }, { caller }) =>
      (await runs.list(caller, { limit: limit ?? 10 })).map((run) => requestOf(run, caller)),
    ),
    getMemoryContext: field(Text, ({ query }, { caller }) => similarQuestions(served, caller, query)),
    getMetrics: field(z.object({}), (_, { caller }) => metricsOf(runs, caller)),
    queryProgress: field(Id, async ({ requestId }, { caller, signal }) =>
      progressOf(runs, caller, (await runs.get(caller, requestId)).id, signal),
    ),
  };
}
