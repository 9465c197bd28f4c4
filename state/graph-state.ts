import { MessagesValue, ReducedValue, StateSchema } from "@langchain/langgraph";
import { z } from "zod";
import { Answer } from "./answer.js";
import { Usage } from "./model.js";
import type { CheckedStep } from "./plan.js";
import type { Finding } from "./specialist.js";
import { Approval, Course, Ending, Outcomes, Review, ThreadMemory, Turn } from "./turn.js";

export const NO_USAGE: Usage = { calls: 0, input: 0, output: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  calls: a.calls + b.calls,
  input: a.input + b.input,
  output: a.output + b.output,
});

const query = z.string().optional().describe("A question in plain language. Give this or messages.");
const answer = Answer.nullable().default(null);

export const Input = new StateSchema({ query, messages: MessagesValue });

export const Output = new StateSchema({ answer, messages: MessagesValue });

/** Parallel steps add to `outcomes` and `usage`. Writing null to either starts it afresh. */
export const State = new StateSchema({
  query,
  messages: MessagesValue,
  answer,
  turn: Turn,
  memory: ThreadMemory.default(() => ({ history: [] })),
  course: Course.nullable().default(null),
  outcomes: new ReducedValue(
    Outcomes.default(() => ({})),
    { inputSchema: Outcomes.nullable(), reducer: (known, more) => (more ? { ...known, ...more } : {}) },
  ),
  usage: new ReducedValue(Usage.default(NO_USAGE), {
    inputSchema: Usage.nullable(),
    reducer: (used, more) => (more ? addUsage(used, more) : NO_USAGE),
  }),
  pending: Approval.nullable().default(null),
  findings: z.array(z.custom<Finding & { table: string }>()).default(() => []),
  review: Review.nullable().default(null),
  retries: z.number().default(0),
  ending: Ending.nullable().default(null),
});
export type State = typeof State.State;
export type Update = typeof State.Update;

/** What a specialist's node is sent: steps to run in order, and what they may refer to. */
export interface Assignment {
  turn: Turn;
  steps: CheckedStep[];
  outcomes: Outcomes;
  /** The user's own words, when a model wrote the steps. Other numbers in them are the model's assumptions. */
  userWords?: string;
  /** The preview that the user approved. */
  approved?: string;
}
