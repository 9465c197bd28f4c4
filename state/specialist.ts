import type { z } from "zod";
import type { EntityLink, Status } from "./answer.js";
import type { Catalogue, NamedMeasure, OwnTerm, Term } from "./catalogue.js";
import type { Assumption, Citation, Passage, Prose } from "./evidence.js";
import type { Model } from "./model.js";
import type { CheckedStep, Step } from "./plan.js";
import type { Settings, Tone } from "./settings.js";
import type { Data, Source, SourceContext } from "./source.js";
import type { Rows, Table } from "./table.js";
import type { Role } from "./user.js";
import type { Web } from "./web.js";
import type { Quantity, Workflow } from "./workflow.js";

export interface Result {
  table?: Rows;
  passages?: Passage[];
  citations?: Citation[];
  assumptions?: Assumption[];
  /** Whole sentences that the answer repeats, such as how many cells were left out. */
  warnings?: string[];
  /** False when the source cut the result short. */
  complete?: boolean;
  /** Whole sentences, each naming a source that failed while others answered. They make the answer `partial`. */
  missing?: string[];
  /** What was done, in words, with dates resolved. */
  interpretation?: string;
  source?: string;
  query?: string;
  /** Numbers that were taken as given. Those that a model supplied and the question lacks become its assumptions. */
  constants?: Quantity[];
}

export interface CheckContext {
  settings: Settings;
  /** @internal */
  data: Data;
}

export interface ToolContext extends CheckContext {
  signal: AbortSignal;
  user: string;
  /** @internal `read` is a key of the server that may change nothing. */
  role: Role;
  /** @internal The chat channels that the caller may read, if not all. */
  channels?: string[];
  /** @internal What the user typed: this question and the thread's last few. */
  userWords: string;
  now: () => Date;
  /** The same for every attempt at this call, also after a restart. */
  idempotencyKey: string;
  /** Absent when no model is set. */
  model?: Model;
  /** @internal For a tool that `callsServices`. */
  web: Web;
  /** The value of a `${step[..]}` reference, with its column's unit and name. */
  resolve(reference: string): Resolved;
}

export interface Resolved {
  value: unknown;
  unit?: string;
  column?: string;
  /** @internal The whole table that the reference points into, and the parameters of the step that gave it. */
  table?: Table;
  /** @internal */
  params?: Record<string, unknown>;
}

interface ToolBase<Input> {
  /** Unique among all specialists. */
  name: string;
  /** What the model planner is told. */
  description: string;
  input: z.ZodType<Input>;
  /** Shown to the model planner in place of the signature that is drawn from `input`. */
  signature?: string;
  /** Leaves references in the input as they are, for the tool to `resolve` with their units. */
  keepsReferences?: boolean;
  /** Its results are others' words. Once it has replied, nothing more is planned for that question. */
  untrusted?: boolean;
  /** Its result is an analysis already, in which no insights are looked for. */
  analyses?: boolean;
  /** @internal Each of its requests through `web` has its own time limit and retries, so the whole call gets none. */
  callsServices?: boolean;
  /**
   * Another read to run in this one's place when its source fails, unless the step names its own `fallback`.
   * @internal
   */
  standIn?(params: Record<string, unknown>): Step["fallback"];
  /** Throws an `AssayError` for input that cannot work. It runs before any step, unless the input has references. */
  check?(input: Input, context: CheckContext): void | Promise<void>;
  /** False keeps the tool out of the model planner's prompt. `topic` is the request and the two before it. */
  suits?(topic: string, catalogue: Catalogue): boolean | Promise<boolean>;
  /** The catalogue table that a call is about. The call runs in the node of that table's specialist. */
  tableOf?(params: Record<string, unknown>): string | undefined;
  /** Throw an `AssayError` to say how the call failed. Only `unavailable` and `timeout` reads are tried again. */
  run(input: Input, context: ToolContext): Result | Promise<Result>;
}

/** A `write` waits for approval of its `preview`. Neither it nor a `once` is ever repeated within a run. */
export type Tool<Input = unknown> = ToolBase<Input> &
  (
    | { effect: "read" | "once" }
    | { effect: "write"; preview(input: Input, context: ToolContext): string | Promise<string> }
  );

/** A step that succeeded, with every row of its table. */
export interface StepResult {
  tool: string;
  params: Record<string, unknown>;
  table?: Table;
  passages: Passage[];
}

export interface RenderContext {
  catalogue: Catalogue;
  tone: Tone;
  /** The most rows to name. The summarizer lowers it until the answer fits its length. */
  items: number;
}

export interface Finding {
  kind: "insight" | "anomaly";
  type: string;
  text: Prose;
  /** From 0 to 1. */
  confidence: number;
  severity?: "low" | "medium" | "high" | "critical";
  /** Labels of the rows concerned. */
  entities?: string[];
  links?: EntityLink[];
}

/** Gives the most important first, or undefined to leave a result that it does not know to the general rules. */
export type InsightRule = (
  result: StepResult & { table: Table },
  settings: { outlierThreshold: number },
) => Finding[] | undefined;

/** A turn that has its answer. It holds none of the answer's prose or rows. */
export interface EndedTurn {
  /** The same if the turn is run again. */
  id: string;
  user: string;
  thread: string | null;
  /** By the configured clock. */
  timestamp: string;
  /** As planned, which after a reply to `clarify` is the completed one. */
  question: string;
  /** False for the first question of a thread. */
  followsOthers: boolean;
  interpretation: string;
  steps: CheckedStep[];
  status: Status;
}

export interface Specialist {
  /** Also the name of its node. */
  name: string;
  description: string;
  /** A function is called on first use. */
  tools: Tool[] | (() => Promise<Tool[]>);
  /**
   * For tools that are another program's, and all start with this. They are looked for only by a model's planner or by
   * such a name, and afresh each time.
   * @internal
   */
  prefix?: string;
  sources?: Source[] | ((context: SourceContext) => Source[]);
  vocabulary?: Term[];
  /**
   * One user's own terms, read for each of their questions. If it fails or is slow, the answer comes without them.
   * @internal
   */
  vocabularyOf?(user: string): Promise<OwnTerm[]>;
  /** @internal Told of each turn that was planned. The answer neither waits for it nor fails with it. */
  remember?(turn: EndedTurn): void | Promise<void>;
  measures?: NamedMeasure[];
  workflows?: Workflow[];
  insights?: InsightRule[];
  /** Whole sentences, the most important first, or undefined for the general template. They are verified. */
  render?(result: StepResult, context: RenderContext): Prose[] | undefined;
  close?(): void | Promise<void>;
}

/** Infers the type of the input from its schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}
