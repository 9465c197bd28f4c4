import { LRUCache } from "lru-cache";
import type { Begun, RunInfo, Telemetry } from "../services/telemetry/index.js";
import { type Facts, factsOfAnswer, factsOfCode, factsOfError } from "../services/telemetry/operation.js";
import type { Update } from "../state/graph-state.js";
import type { Turn } from "../state/turn.js";

/** The runs of `graph.invoke`, by turn. One that its caller abandons between two nodes is pushed out in time. */
const bareRuns = new LRUCache<string, Begun>({
  max: 1000,
  dispose: (run, _, reason) => reason !== "delete" && run.end(factsOfCode("cancelled")),
});

interface NodeCall extends Pick<RunInfo, "user" | "thread" | "signal"> {
  node: string;
  input: { turn?: Turn };
}

/** Nothing surrounds a call of the graph itself, so there its first node begins the run, and its last ends it. */
export async function observeNode(telemetry: Telemetry, call: NodeCall, work: () => Promise<Update>): Promise<Update> {
  const { node, input, ...info } = call;
  const operation = { kind: "node" as const, node, signal: info.signal };
  const observed = () => telemetry.observe(operation, work, (update) => factsOfUpdate(update, call));
  if (!telemetry.watched || telemetry.inRun) return observed();

  // Until `recall` has run, the state holds the thread's previous turn.
  const turnId = node === "recall" ? undefined : input.turn?.id;
  const run = (turnId && bareRuns.get(turnId)) || (await telemetry.begin({ kind: "run", attempt: 1, ...info }));
  if (turnId) bareRuns.set(turnId, run);
  const end = (facts: Facts) => (!turnId || bareRuns.delete(turnId)) && run.end(facts);
  try {
    const update = await run.within(observed);
    if (update.turn) bareRuns.set(update.turn.id, run);
    if (node === "respond" && update.answer) end(factsOfAnswer(update.answer));
    return update;
  } catch (error) {
    end(factsOfError(error, operation));
    throw error;
  }
}

/** A node's failure is mostly a value: a step's fault in a specialist, and elsewhere the turn's ending. */
function factsOfUpdate({ outcomes, ending, review }: Update, { node, input }: NodeCall): Facts {
  const failed = "steps" in input ? Object.values(outcomes ?? {}).find(({ fault }) => fault)?.fault : undefined;
  const code = failed?.code ?? (ending?.status === "failed" ? ending.code : undefined);
  return { ...factsOfCode(code), score: node === "verifier" ? review?.score : undefined };
}
