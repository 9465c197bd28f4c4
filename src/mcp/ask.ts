import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Answer } from "../../state/answer.js";
import { AssayError } from "../../state/errors.js";
import type { RunEvent, RunRequest } from "../../state/run.js";
import { Table } from "../../state/table.js";
import type { Caller } from "../../state/user.js";
import { stageOf } from "../server/ask/stage.js";
import { answerOf, awaitRun } from "../server/ask/turn.js";
import type { Served } from "../server/served.js";
import { resultOf } from "./result-of.js";

/** The part of an answer that a model needs. `GET /assay/runs/RUN` has the whole. */
const Reply = Answer.pick({
  status: true,
  message: true,
  interpretation: true,
  citations: true,
  assumptions: true,
  warnings: true,
  suggestions: true,
  pending: true,
}).extend({
  run: z.string(),
  thread: z.string().describe("Pass it to ask for a follow-up"),
  table: Table.optional().describe("The result. Its rows may be only the first of row_count"),
});

const ASK = {
  description:
    "Answer a plain-language question over the team's data, with every figure checked against a result. It changes " +
    "no record: a request for a change ends as needs_approval, with a preview in `pending`.",
  inputSchema: z.strictObject({
    question: z.string(),
    thread: z.string().optional().describe("The thread of an earlier answer, to follow it up"),
  }),
  outputSchema: Reply,
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
};

const DECIDE = {
  description: "Make or refuse the change that ask left waiting. Show the user `pending.preview` and ask them first.",
  inputSchema: z.strictObject({
    thread: z.string(),
    id: z.string().describe("The answer's pending.id"),
    approve: z.boolean(),
  }),
  outputSchema: Reply,
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

const ASK_WITH_TRUST = {
  ...ASK,
  description: `${ASK.description} The exception is another server's tool that is set as trusted, which runs at once.`,
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

/** Adds `ask`, and for a caller who may write, `decide`. */
export function addQuestionTools(server: McpServer, { runs, runtime }: Served, caller: Caller): void {
  const trusts = caller.role === "write" && Object.values(runtime.settings.mcpServers).some(({ trust }) => trust);
  const reply = (request: RunRequest, { mcpReq: { signal, notify, _meta } }: ServerContext) =>
    resultOf(async () => {
      const progressToken = _meta?.progressToken;
      async function onEvent({ id, mode, data }: RunEvent) {
        if (mode !== "custom" || progressToken === undefined) return;
        const params = { progressToken, progress: id + 1, message: stageOf(data).message };
        await notify({ method: "notifications/progress", params });
      }
      const run = await runs.start(caller, request);
      const answer = answerOf(await awaitRun(runs, caller, run, { signal, onEvent }));
      if (answer.status === "failed") throw new AssayError(answer.metadata.error_code ?? "internal", answer.message);
      const table = answer.data.find(({ id }) => id === answer.result);
      return Reply.parse({ ...answer, run: run.id, thread: run.thread, table });
    });

  server.registerTool("ask", trusts ? ASK_WITH_TRUST : ASK, ({ question: query, thread }, context) =>
    reply({ thread, task: { question: { query } } }, context),
  );
  if (caller.role !== "write") return;
  server.registerTool("decide", DECIDE, ({ thread, ...decision }, context) =>
    reply({ thread, task: { decision } }, context),
  );
}
