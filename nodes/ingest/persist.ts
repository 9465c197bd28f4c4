import { fanOut } from "../../services/chat/fan-out.js";
import { NO_COUNTS } from "../../state/ingest.js";
import type { IngestNode } from "./run.js";

const WARNINGS_LISTED = 20;

export const persist: IngestNode = async ({ read, drawn, claimed, embedded, resolved }, run) => {
  const failures = [
    ...(await fanOut(run, ["index"], run.watch("indexing"))),
    ...(await fanOut(run, ["graph"], run.watch("saving the graph"))),
    ...(await fanOut(run, ["wiki"], run.watch("writing the wiki"))),
  ];
  const earlier = [read, embedded, drawn, claimed].flatMap((stage) => stage?.warnings.slice(-WARNINGS_LISTED) ?? []);
  const summary = {
    ...(read ?? { ...NO_COUNTS, problems: [] }),
    facts: drawn?.facts ?? 0,
    ...(resolved ?? { entities: 0, relationships: 0 }),
    pending: await run.chat.pending(),
    warnings: [...new Set([...failures, ...earlier])],
  };
  run.report("done", true);
  // The options are cleared, or a thread's next run would inherit them.
  return { summary, restore: false, redo: false };
};
