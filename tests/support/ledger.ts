// A specialist that logs each call to a file which several processes share.
// "tally jobA" takes two reads in turn, and "post jobA" is a write.
// The last call of a job with "held" in its name waits for the gate to open.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";

export function ledgerIn(folder) {
  const [log, gate] = [join(folder, "calls.jsonl"), join(folder, "gate")];
  const tool = (name, effect) => ({
    name,
    description: `The ${name} tool.`,
    input: z.object({ job: z.string() }),
    effect,
    ...(effect === "write" && { preview: ({ job }) => `Post ${job}.` }),
    async run({ job }, { signal }) {
      appendFileSync(log, `${JSON.stringify({ tool: name, job, pid: process.pid })}\n`);
      if (name !== "first") {
        do await sleep(5, undefined, { signal });
        while (job.includes("held") && !existsSync(gate));
      }
      return { table: { columns: [{ name: "job" }], rows: [[job]] } };
    },
  });
  const workflow = (name, ...tools) => ({
    name,
    triggers: [name],
    slots: { job: { type: "pattern", pattern: /\bjob\w+/, ask: "Which job?" } },
    steps: (params, { firstId }) =>
      tools.map((tool, index) => ({ id: firstId + index, tool, params, depends_on: index ? [firstId] : [] })),
  });
  const calls = () =>
    existsSync(log)
      ? readFileSync(log, "utf8")
          .split("\n")
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  return {
    specialist: {
      name: "ledger",
      description: "Jobs.",
      tools: [tool("first", "read"), tool("second", "read"), tool("post", "write")],
      workflows: [workflow("tally", "first", "second"), workflow("post", "post")],
    },
    calls,
    /** The tools that were called for the job, in order. */
    toolsOf: (job) => calls().flatMap((call) => (call.job === job ? call.tool : [])),
    openGate: () => writeFileSync(gate, ""),
  };
}

export default ledgerIn(process.env.LEDGER_FOLDER ?? "").specialist;
