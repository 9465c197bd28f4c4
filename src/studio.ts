import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { onFirstUse } from "../services/on-first-use.js";
import type { Runtime } from "../services/runtime.js";
import { AssayError } from "../state/errors.js";
import { openCore } from "./core.js";
import type { AssayGraph } from "./graph.js";
import { buildIngestGraph, type IngestGraph } from "./ingest-graph.js";

const core = onFirstUse(() => openCore({}));

/** The factory that `langgraph.json` names. The server calls it for each request, and brings its own checkpointer. */
export async function assay(): Promise<AssayGraph> {
  return (await core.get()).graph;
}

async function exportsIn({ settings }: Runtime): Promise<string[]> {
  const folder = join(settings.home, "exports");
  const names = existsSync(folder) ? (await readdir(folder)).filter((name) => !name.startsWith(".")) : [];
  if (names.length === 0) throw new AssayError("bad_input", `Put a chat export in ${folder}, and run this again.`);
  return names.sort().map((name) => join(folder, name));
}

/** It reads the `exports` folder of the home, since a request must not choose what a server reads. */
export async function ingest(): Promise<IngestGraph> {
  return buildIngestGraph({ runtime: async () => (await core.get()).runtime, exports: exportsIn });
}
