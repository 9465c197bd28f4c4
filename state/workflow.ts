import type { Assumption, Prose } from "./evidence.js";
import type { Part, Step } from "./plan.js";
import type { Query } from "./query.js";
import type { Doubt } from "./reading.js";
import type { Settings } from "./settings.js";
import type { Data } from "./source.js";
import type { RenderContext, StepResult } from "./specialist.js";

/** Local ISO dates, both included, or local times, of which `to` is excluded. One end may be open. */
export interface Period {
  from?: string;
  to?: string;
}

export interface Hours {
  from: string;
  to: string;
}

export interface Quantity {
  value: number;
  unit?: string;
}

/** A value, and the characters of the question that it accounts for. */
export interface Found<T> {
  value: T;
  start: number;
  end: number;
  /** @internal Further characters that it accounts for, when it is put together from several places. */
  also?: { start: number; end: number }[];
}

/** What a slot gives for a request that is its workflow's, but cannot run as it stands. */
export interface SlotDoubt {
  doubt: Doubt;
  /** A model may do better, and is asked if one is set. */
  forModel?: boolean;
}

export interface ReadContext {
  now: Date;
  timeZone: string;
  /** @internal */
  settings: Settings;
  /** @internal The whole request. A slot is given it with blanks for what other slots have taken. */
  request: string;
  /** @internal The request does not name the workflow, and can only be a change to the last one. */
  followUp: boolean;
  /** What this slot held in the thread's last turn, if that was this workflow's. */
  previous?: unknown;
  /** The thread's last query. */
  query?: Query;
  /** @internal The chat channels that the caller may read, if not all. */
  channels?: string[];
  /**
   * No other workflow and no table took the request, and no model plans. Only a `lastResort` workflow sees this.
   * @internal
   */
  lastResort?: boolean;
  /** @internal Only the bundled sample would answer the request. Only a workflow with `beforeSample` sees this. */
  beforeSample?: boolean;
  /** @internal */
  data: Data;
}

export type SlotReading<T = unknown> = Found<T> | SlotDoubt | undefined;

export type Slot = {
  /** Asked when the question leaves the slot empty. A slot without `ask` is optional. */
  ask?: string;
  /** @internal What it holds after a follow-up that fills it again. Unless given, the new value alone. */
  merge?(previous: unknown, value: unknown): unknown;
} & (
  | { type: "period" | "hours" | "place" }
  /** A value of the catalogue's `table.column`. */
  | { type: "value"; column: string }
  /** With a `unit`, it takes any unit of that kind and converts. Without, it takes a bare number. */
  | { type: "quantity"; unit?: string; default?: number }
  /** The first match; its first group, if it has one. */
  | { type: "pattern"; pattern: RegExp }
  /** For a slot with a grammar of its own. The value must be plain JSON, since the thread keeps it. */
  | { type: "custom"; read(question: string, context: ReadContext): SlotReading | Promise<SlotReading> }
);

type SlotValue<S extends Slot> = S extends { type: "period" }
  ? Period
  : S extends { type: "hours" }
    ? Hours
    : S extends { type: "quantity" }
      ? number
      : S extends { read(question: string, context: ReadContext): infer Reading }
        ? Extract<Awaited<Reading>, Found<unknown>>["value"]
        : string;

export type SlotValues<Slots extends Record<string, Slot>> = {
  [Name in keyof Slots]: Slots[Name] extends { ask: string } | { default: number }
    ? SlotValue<Slots[Name]>
    : SlotValue<Slots[Name]> | undefined;
};

export interface WorkflowContext {
  /** The id to give the first step. The others follow it. */
  firstId: number;
  /** A reference to the figure that the preceding part of the request gave, for "divide that by 7". */
  previous?: string;
  /** @internal The words that the slots were last read from. */
  request: string;
  /** @internal */
  settings: Settings;
  /** @internal */
  data: Data;
}

/** Steps, and what only their workflow knows about them. */
export interface WorkflowPlan {
  /**
   * `render` finds a step's result by its `name`. If a step that `asksBack` meets what only the user can settle, the
   * turn ends in that question, and not in half an answer.
   */
  steps: (Step & { name?: string; asksBack?: boolean })[];
  /** The step whose table answers the request. */
  result: number | null;
  /** What was asked, in the user's words. One whose steps fail is reported with its cause, beside the rest. */
  parts: Part[];
  assumptions?: Assumption[];
  /** Whole sentences that the answer repeats. */
  notes?: string[];
  /** How the request was read, in place of each step's own account. */
  interpretation?: string;
  /**
   * A last paragraph for a model to write, if one is set and these steps find something. It is verified and judged.
   * @internal
   */
  commentary?: { task: string; steps: number[] };
}

export interface WorkflowRenderContext extends RenderContext {
  settings: Settings;
  /** The result of the step with that name, if it succeeded. */
  result(name: string): StepResult | undefined;
  /** That result as its own specialist words it. Empty if there is none. */
  worded(name: string): Prose[];
}

type WorkflowSteps = Step[] | WorkflowPlan | SlotDoubt | undefined;

/** A job that needs no model. It takes a question only if triggers, words and slots account for all of it. */
export interface Workflow<Slots extends Record<string, Slot> = Record<string, Slot>> {
  name: string;
  /** One of these phrases must occur. With none listed, a filled slot is the trigger. */
  triggers: string[];
  /**
   * Has the last word on a request that holds a trigger. One that it confirms goes whole to this workflow, and a word
   * left over is asked about or handed to a model.
   * @internal
   */
  confirms?(request: string, context: ReadContext): boolean | Promise<boolean>;
  /**
   * Cuts a request that nothing took whole into stretches of its text, each of which is then read on its own. The cut
   * stands only if this workflow takes one of them.
   * @internal
   */
  split?(request: string): string[] | Promise<string[]>;
  /** @internal It is offered a request once more, before that is asked back for want of a model. */
  lastResort?: boolean;
  /** @internal It holds the user's own data, so it is offered a request once more before the sample answers that. */
  beforeSample?: boolean;
  /** Further words that may occur and change nothing. */
  words?: string[];
  /** @internal Stands in for `words` in a follow-up, where a long list would take in new questions on other things. */
  followUpWords?: string[];
  slots: Slots;
  /** A question that it takes, offered to users who are stuck. */
  example?: string;
  /** False if a follow-up such as "again" must never reuse its slots, as with a change. */
  repeatable?: boolean;
  /** The rows that the request is about. A follow-up on tables builds on them, and not on an older question. */
  about?(slots: SlotValues<Slots>): Query | undefined;
  /** Of a plain list, the last step's table is the result. Gives undefined to pass the question on. */
  steps(slots: SlotValues<Slots>, context: WorkflowContext): WorkflowSteps | Promise<WorkflowSteps>;
  /** Words the results of a `WorkflowPlan` together: paragraphs of whole sentences, the most important first. */
  render?(slots: SlotValues<Slots>, context: WorkflowRenderContext): Prose[][];
}

/** Infers the types of the slots' values. */
export function defineWorkflow<const Slots extends Record<string, Slot>>(workflow: Workflow<Slots>): Workflow {
  return workflow;
}
