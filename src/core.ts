import type { Runtime } from "../services/runtime.js";
import { type AssayGraph, buildGraph } from "./graph.js";
import { type AssayOptions, openRuntime } from "./open-runtime.js";

/** The persistent graph and what it stands on: what `createAssay` and the server share. */
export interface Core {
  runtime: Runtime;
  graph: AssayGraph;
}

export async function openCore(options: AssayOptions): Promise<Core> {
  const runtime = await openRuntime(options);
  const specialists = runtime.registry.specialists.map(({ name }) => name);
  const { checkpointer } = runtime.storage;
  return { runtime, graph: buildGraph({ specialists, runtime: async () => runtime, checkpointer }) };
}
