import { END, START, StateGraph } from "@langchain/langgraph";
import { embed } from "../nodes/ingest/embed.js";
import { entities, facts } from "../nodes/ingest/extract.js";
import { persist } from "../nodes/ingest/persist.js";
import { preprocess } from "../nodes/ingest/preprocess.js";
import { resolve } from "../nodes/ingest/resolve.js";
import { bindIngestNodes, type IngestSetUp } from "../nodes/ingest/run.js";
import { IngestInput, IngestOutput, IngestState } from "../state/ingest-state.js";

/** It needs no checkpointer: the outbox holds what is left to do, and any later run does it. */
export function buildIngestGraph(setUp: IngestSetUp) {
  const node = bindIngestNodes(setUp);
  return new StateGraph({ state: IngestState, input: IngestInput, output: IngestOutput })
    .addNode("preprocess", node(preprocess))
    .addNode("facts", node(facts))
    .addNode("entities", node(entities))
    .addNode("embed", node(embed))
    .addNode("resolve", node(resolve))
    .addNode("persist", node(persist))
    .addEdge(START, "preprocess")
    .addEdge("preprocess", "facts")
    .addEdge("preprocess", "entities")
    .addEdge(["facts", "entities"], "embed")
    .addEdge("embed", "resolve")
    .addEdge("resolve", "persist")
    .addEdge("persist", END)
    .compile({ name: "ingest" });
}

export type IngestGraph = ReturnType<typeof buildIngestGraph>;
