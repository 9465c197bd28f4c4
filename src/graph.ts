import { type BaseCheckpointSaver, END, START, StateGraph } from "@langchain/langgraph";
import type { z } from "zod";
import { analyze } from "../nodes/analyzer/index.js";
import { askApproval, withholdApproval } from "../nodes/approval/index.js";
import { bindNodes } from "../nodes/bind.js";
import { recall } from "../nodes/recall/index.js";
import { respond } from "../nodes/respond/index.js";
import { retry } from "../nodes/retry/index.js";
import { runSteps } from "../nodes/steps/index.js";
import { summarize } from "../nodes/summarizer/index.js";
import { supervise } from "../nodes/supervisor/index.js";
import { verify } from "../nodes/verifier/index.js";
import { afterSupervisor } from "../routing/after-supervisor.js";
import { afterVerifier } from "../routing/after-verifier.js";
import type { Runtime } from "../services/runtime.js";
import { Input, Output, State } from "../state/graph-state.js";
import { LIMITS } from "../state/limits.js";
import { RunContext } from "../state/settings.js";

/** A write takes three supersteps and a draft five, so no run within the limits can reach this. */
const RECURSION_LIMIT = LIMITS.plans * LIMITS.planSteps * 3 + (LIMITS.retries + 2) * 5;

interface GraphOptions {
  specialists: string[];
  runtime: () => Promise<Runtime>;
  checkpointer?: BaseCheckpointSaver;
}

export function buildGraph({ specialists, runtime, checkpointer }: GraphOptions) {
  const node = bindNodes(runtime);
  const specialist = node(runSteps);
  // Given its exact type, LangGraph would demand every optional field of each caller.
  const context: z.ZodObject = RunContext;
  const graph = new StateGraph({ state: State, input: Input, output: Output, context })
    .addNode("recall", node(recall))
    .addNode("supervisor", node(supervise, "once"))
    .addNode("approval", node(checkpointer ? askApproval : withholdApproval))
    .addNode(specialists.map((name): [string, typeof specialist] => [name, specialist]))
    // Results are worded by the catalogue that they were fetched under.
    .addNode("analyzer", node(analyze, "never"))
    .addNode("summarizer", node(summarize, "never"))
    .addNode("verifier", node(verify, "never"))
    .addNode("retry", node(retry))
    .addNode("respond", node(respond, "never"))
    .addEdge(START, "recall")
    .addEdge("recall", "supervisor")
    .addConditionalEdges("supervisor", afterSupervisor, [...specialists, "approval", "analyzer", "respond"])
    .addEdge("approval", "supervisor")
    .addEdge("analyzer", "summarizer")
    .addEdge("summarizer", "verifier")
    .addConditionalEdges("verifier", afterVerifier, ["retry", "respond"])
    .addEdge("retry", "supervisor")
    .addEdge("respond", END);
  for (const name of specialists) graph.addEdge(name, "supervisor");
  return graph.compile({ checkpointer, name: "assay" }).withConfig({ recursionLimit: RECURSION_LIMIT });
}

export type AssayGraph = ReturnType<typeof buildGraph>;
