import { type Assay, createAssay } from "./assay.js";
import type { AssayGraph } from "./graph.js";

let created: Promise<Assay> | undefined;

/** The factory that `langgraph.json` names. The server calls it for each request, and brings its own checkpointer. */
export async function assay(): Promise<AssayGraph> {
  created ??= createAssay();
  return (await created).graph;
}
