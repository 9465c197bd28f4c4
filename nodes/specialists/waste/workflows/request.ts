import type { Waste } from "../../../../services/waste/contract.js";
import type { Step } from "../../../../state/plan.js";
import type { Query } from "../../../../state/query.js";
import type { ReadContext } from "../../../../state/workflow.js";

export interface Request {
  calls: Pick<Step, "tool" | "params">[];
  about?: Query;
  /** The look-up that was made, for "and S13?". */
  lookUp?: string;
}

export interface Scene extends ReadContext {
  /** Undefined when the tables in use hold no waste records. */
  open(): Promise<Waste | undefined>;
}

/** Thrown for a request that is about records, but cannot run as it stands. The message goes back to the user. */
export class Unsure extends Error {
  constructor(
    message: string,
    /** A reply, or one of the `options`, may stand in for `words` of the request, or of its `spelledOut` form. */
    readonly detail: { words?: string; options?: string[]; forModel?: boolean; spelledOut?: string } = {},
  ) {
    super(message);
  }
}
