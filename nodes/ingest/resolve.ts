import { readGraph } from "../../services/chat/graph/index.js";
import type { IngestNode } from "./run.js";

/** Over all claims ever stored, so that a name merges across batches and exports. `persist` reuses the result. */
export const resolve: IngestNode = async (_, run) => {
  run.report("resolving names");
  const { entities, relationships } = await readGraph(run, undefined);
  return { resolved: { entities: entities.length, relationships: relationships.length } };
};
