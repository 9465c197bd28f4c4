import { z } from "zod";
import { Pending, Status } from "./answer.js";
import type { OwnTerm } from "./catalogue.js";
import { ErrorCode, Fault } from "./errors.js";
import { Assumption } from "./evidence.js";
import { CheckedPlan, CheckedStep } from "./plan.js";
import type { Query } from "./query.js";
import { Doubt } from "./reading.js";

// They were checked when they were read, and a filter's recursive schema would swamp the one that Studio shows.
const OwnTerms: z.ZodType<OwnTerm[], OwnTerm[]> = z.any();

/** One question, fixed when it arrives. */
export const Turn = z.object({
  id: z.string(),
  question: z.string(),
  user: z.string(),
  thread: z.string().nullable(),
  /** By the configured clock. */
  timestamp: z.string(),
  /** By the real one. */
  startedAt: z.number(),
  maxConcurrency: z.number(),
  maxRetries: z.number(),
  warnings: z.array(z.string()),
  /** The user's own terms that this question, or one that it may follow on from, holds. */
  terms: OwnTerms.optional(),
});
export type Turn = z.infer<typeof Turn>;

/** How a step ended. Its result stays in the evidence store, under `evidence`. */
export const Outcome = z.object({
  tool: z.string(),
  evidence: z.string().optional(),
  row_count: z.number().optional(),
  preview: z.array(z.array(z.unknown())).optional(),
  /** Set unless the step succeeded. */
  fault: Fault.optional(),
  duration_ms: z.number(),
  retries: z.number(),
});
export type Outcome = z.infer<typeof Outcome>;

/** By step id. */
export const Outcomes = z.record(z.string(), Outcome);
export type Outcomes = z.infer<typeof Outcomes>;

// It was checked when it was planned, and its recursive schema would swamp the one that Studio shows.
const PlannedQuery: z.ZodType<Query, Query> = z.any();

/** What a follow-up may change. */
export const Subject = z.object({
  query: PlannedQuery.optional(),
  workflow: z.object({ name: z.string(), slots: z.record(z.string(), z.unknown()) }).optional(),
});
export type Subject = z.infer<typeof Subject>;

/** The steps of a workflow that gave a whole plan, and so answers for them together. */
export const Job = z.object({
  workflow: z.string(),
  slots: z.record(z.string(), z.unknown()),
  steps: z.array(z.object({ id: z.number(), name: z.string().optional(), asksBack: z.boolean().optional() })),
  interpretation: z.string().optional(),
  commentary: z.object({ task: z.string(), steps: z.array(z.number()) }).optional(),
});
export type Job = z.infer<typeof Job>;

/** The plan, with what the planners noted while making it. */
export const Course = z.object({
  planner: z.enum(["rules", "model"]),
  /** The question as planned, which after a reply to `clarify` is the completed one. */
  question: z.string(),
  plan: CheckedPlan,
  /** To be answered from a model's own knowledge, with no steps. */
  general: z.boolean(),
  /** How many times a planner has been asked. */
  plans: z.number(),
  /** Failed steps that a planner has already seen. */
  reviewed: z.array(z.number()),
  notes: z.array(z.string()),
  assumptions: z.array(Assumption),
  subject: Subject,
  jobs: z.array(Job).optional(),
});
export type Course = z.infer<typeof Course>;

/** Set when the turn ends without prose about results. */
export const Ending = z.object({
  status: Status,
  message: z.string(),
  code: ErrorCode.optional(),
  asked: z.object({ question: z.string(), doubt: Doubt }).optional(),
  suggestions: z.array(z.string()).optional(),
  /** What went wrong, for each source that failed. */
  warnings: z.array(z.string()).optional(),
});
export type Ending = z.infer<typeof Ending>;

export const Approval = Pending.extend({ step: z.number(), approved: z.boolean() });
export type Approval = z.infer<typeof Approval>;

/** The verdict on the latest draft. Drafts and findings quote unverified figures, so they stay out of the state. */
export const Review = z.object({
  score: z.number(),
  verdict: z.enum(["pass", "fail"]),
  /** What could help: more evidence, new wording, or nothing, when a retry would repeat itself. */
  remedy: z.enum(["fetch", "rewrite", "none"]),
});
export type Review = z.infer<typeof Review>;

/** All that passes from one turn to the next. Its size does not grow with the thread. */
export const ThreadMemory = Subject.extend({
  asked: Ending.shape.asked,
  /** The last result, for "divide that by 7". */
  result: z.object({ step: CheckedStep, outcome: Outcome }).optional(),
  /** The latest questions, each with its plan as JSON, for the model planner. */
  history: z.array(z.object({ question: z.string(), plan: z.string() })),
});
export type ThreadMemory = z.infer<typeof ThreadMemory>;
