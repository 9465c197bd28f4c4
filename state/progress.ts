import type { ModelRole } from "./model.js";

/** What a run reports while it works, in the `custom` stream. It never holds a draft. */
export type Progress =
  | { type: "load"; source: string; stage: string; done?: boolean }
  | { type: "plan"; planner: "rules" | "model"; steps: { id: number; specialist: string; tool: string }[] }
  | { type: "step_start"; id: number; specialist: string; tool: string; params: unknown }
  | {
      type: "step_end";
      id: number;
      specialist: string;
      tool: string;
      success: boolean;
      duration_ms: number;
      error?: string;
      row_count?: number;
      /** The first few rows. */
      preview?: unknown[][];
    }
  | {
      type: "model";
      role: ModelRole;
      model: string;
      cached: boolean;
      duration_ms: number;
      tokens: { input: number; output: number };
      error?: string;
    }
  | { type: "verdict"; score: number; verdict: "pass" | "fail" }
  | { type: "retry"; retries: number };
