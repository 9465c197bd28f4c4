import { z } from "zod";
import { ErrorCode } from "./errors.js";
import { Assumption, Citation, Figure } from "./evidence.js";
import { Table } from "./table.js";

export const Status = z.enum(["answered", "partial", "clarify", "declined", "needs_approval", "failed"]);
export type Status = z.infer<typeof Status>;

/** `id` names this very write, so that an approval cannot fall on the next one. */
export const Pending = z.object({
  id: z.string(),
  tool: z.string(),
  params: z.record(z.string(), z.unknown()),
  preview: z.string(),
});
export type Pending = z.infer<typeof Pending>;

export const EntityLink = z.object({
  from: z.string(),
  type: z.string(),
  to: z.string(),
  strength: z.enum(["low", "medium", "high"]),
});
export type EntityLink = z.infer<typeof EntityLink>;

const Insight = z.object({
  type: z.string(),
  description: z.string(),
  confidence: z.number(),
  severity: z.enum(["low", "medium", "high", "critical"]).optional(),
  entities: z.array(z.string()),
  table: z.string(),
});

export const Analysis = z.object({
  summary: z.string(),
  insights: z.array(Insight),
  anomalies: z.array(Insight),
  entities: z.array(z.object({ name: z.string(), table: z.string(), links: z.array(EntityLink) })),
  metadata: z.object({ tables: z.number(), rows: z.number() }),
});
export type Analysis = z.infer<typeof Analysis>;

const StepRecord = z.object({
  id: z.number(),
  specialist: z.string(),
  tool: z.string(),
  params: z.record(z.string(), z.unknown()),
  success: z.boolean(),
  error: z.string().optional(),
  duration_ms: z.number(),
  retries: z.number(),
});

export const Answer = z.object({
  status: Status,
  message: z.string(),
  interpretation: z.string(),
  tools_used: z.array(z.string()),
  data: z.array(Table),
  result: z.string().nullable(),
  figures: z.array(Figure),
  citations: z.array(Citation),
  assumptions: z.array(Assumption),
  warnings: z.array(z.string()),
  /** With `clarify`: whole questions that work. */
  suggestions: z.array(z.string()).optional(),
  pending: Pending.optional(),
  analysis: Analysis,
  quality: z.object({ score: z.number(), verdict: z.enum(["pass", "fail"]), retries: z.number() }),
  metadata: z.object({
    request_id: z.string(),
    thread_id: z.string().nullable(),
    timestamp: z.string(),
    total_duration_ms: z.number(),
    error: z.boolean(),
    /** With `failed`: why. */
    error_code: ErrorCode.optional(),
    planner: z.enum(["rules", "model"]),
    model_calls: z.number(),
    tokens: z.object({ input: z.number(), output: z.number() }),
    steps: z.array(StepRecord),
  }),
});
export type Answer = z.infer<typeof Answer>;
