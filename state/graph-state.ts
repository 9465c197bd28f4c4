import type { BaseMessage } from "@langchain/core/messages";
import { type Messages, messagesStateReducer } from "@langchain/langgraph";
import { type SchemaMeta, schemaMetaRegistry } from "@langchain/langgraph/zod";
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

/** A copy of the schema, with the reducer and default that it has as a field of the state. */
function channel<Value, Added>(
  schema: z.ZodType<Value, Value>,
  meta: SchemaMeta<Value, Added>,
): z.ZodType<Value, Value> {
  const field = schema.clone();
  schemaMetaRegistry.extend(field, () => meta);
  return field;
}

// These are zod objects, and hold no `z.custom`, because only then does the dev server list the run's context.
const list = { type: "array", items: { type: "object" } };
const MessageList: z.ZodType<BaseMessage[], BaseMessage[]> = z.any().meta(list);
const NewMessages: z.ZodType<Messages, Messages> = z.any().meta(list);
const chat = { jsonSchemaExtra: { langgraph_type: "messages" as const } };
const messages = channel(MessageList, {
  ...chat,
  reducer: { schema: NewMessages, fn: messagesStateReducer },
  default: () => [],
});
const query = z.string().optional().describe("A question in plain language. Give this or messages.");
const answer = Answer.nullable();
const Findings: z.ZodType<(Finding & { table: string })[]> = z.any();

export const Input = z.object({ query, messages: channel(NewMessages.optional(), chat) });

export const Output = z.object({ answer, messages });

/** Parallel steps add to `outcomes` and `usage`. Writing null to either starts it afresh. */
export const State = z.object({
  query,
  messages,
  answer,
  turn: Turn,
  memory: channel(ThreadMemory, { default: (): ThreadMemory => ({ history: [] }) }),
  course: Course.nullable(),
  outcomes: channel(Outcomes, {
    reducer: { schema: Outcomes.nullable(), fn: (known, more) => (more ? { ...known, ...more } : {}) },
    default: (): Outcomes => ({}),
  }),
  usage: channel(Usage, {
    reducer: { schema: Usage.nullable(), fn: (used, more) => (more ? addUsage(used, more) : NO_USAGE) },
    default: () => NO_USAGE,
  }),
  pending: Approval.nullable(),
  findings: Findings,
  review: Review.nullable(),
  retries: z.number(),
  ending: Ending.nullable(),
});
export type State = z.infer<typeof State>;
export type Update = Partial<Omit<State, "outcomes" | "usage"> & { outcomes: Outcomes | null; usage: Usage | null }>;

/** What a specialist's node is sent: steps to run in order, and what they may refer to. */
export interface Assignment {
  turn: Turn;
  steps: CheckedStep[];
  outcomes: Outcomes;
  /** This question and the thread's last few. */
  typed?: string;
  /** The same, when a model wrote the steps. Other numbers in them are the model's assumptions. */
  userWords?: string;
  /** The preview that the user approved. */
  approved?: string;
}
