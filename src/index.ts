import { onFirstUse } from "../services/on-first-use.js";
import { buildGraph } from "./graph.js";
import { openRuntime } from "./open-runtime.js";
import { BUILT_IN } from "./specialists.js";

export { checkFigures } from "../nodes/verifier/figures/index.js";
export type { Answer } from "../state/answer.js";
export { AssayError } from "../state/errors.js";
export type { Progress } from "../state/progress.js";
export type { Source } from "../state/source.js";
export { defineTool, type Result, type Specialist, type Tool } from "../state/specialist.js";
export type { Table } from "../state/table.js";
export { defineWorkflow, type Workflow } from "../state/workflow.js";
export { type Assay, createAssay } from "./assay.js";
export type { AssayOptions } from "./open-runtime.js";

const runtime = onFirstUse(() => openRuntime({ specialists: [], mcpServers: {} }));

/** The built-in specialists with no checkpointer. It reads its settings on first use, and never makes a write. */
export const graph = buildGraph({ specialists: Object.keys(BUILT_IN), runtime: runtime.get });
