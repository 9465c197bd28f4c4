import type { Step } from "./plan.js";
import type { Query } from "./query.js";
import type { Doubt } from "./reading.js";
import type { Data } from "./source.js";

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
  /** What this slot held in the thread's last turn, if that was this workflow's. */
  previous?: unknown;
  /** The thread's last query. */
  query?: Query;
  /** @internal */
  data: Data;
}

export type SlotReading<T = unknown> = Found<T> | SlotDoubt | undefined;

export type Slot = {
  /** Asked when the question leaves the slot empty. A slot without `ask` is optional. */
  ask?: string;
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
}

/** A job that needs no model. It takes a question only if triggers, words and slots account for all of it. */
export interface Workflow<Slots extends Record<string, Slot> = Record<string, Slot>> {
  name: string;
  /** One of these phrases must occur. With none listed, a filled slot is the trigger. */
  triggers: string[];
  /** Further words that may occur and change nothing. */
  words?: string[];
  slots: Slots;
  /** A question that it takes, offered to users who are stuck. */
  example?: string;
  /** False if a follow-up such as "again" must never reuse its slots, as with a change. */
  repeatable?: boolean;
  /** The rows that the request is about. A follow-up on tables builds on them, and not on an older question. */
  about?(slots: SlotValues<Slots>): Query | undefined;
  /** The last step's table is the result, and the answer goes by their ids. Gives undefined to pass the question on. */
  steps(slots: SlotValues<Slots>, context: WorkflowContext): Step[] | undefined;
}

/** Infers the types of the slots' values. */
export function defineWorkflow<const Slots extends Record<string, Slot>>(workflow: Workflow<Slots>): Workflow {
  return workflow;
}
