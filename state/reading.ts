import { z } from "zod";
import type { Catalogue } from "./catalogue.js";
import type { Query } from "./query.js";
import type { Data } from "./source.js";

/** A question back to the user. The thread keeps it, so that a short reply completes the original question. */
export const Doubt = z.object({
  message: z.string(),
  /** The characters of the original question that are in doubt. A reply may stand in for them. */
  span: z.object({ start: z.number(), end: z.number() }).optional(),
  /** Goes before a reply that is added to the question, as "in" before a place. */
  lead: z.string().optional(),
  /** Readings to choose from: what the user may reply, and the whole question that this gives. */
  choices: z.array(z.object({ label: z.string(), question: z.string() })).optional(),
});
export type Doubt = z.infer<typeof Doubt>;

export interface ReadingContext {
  catalogue: Catalogue;
  data: Pick<Data, "findValues" | "nearestValues">;
  now: Date;
  timeZone: string;
  /** The thread's last query, which a follow-up changes. */
  previous?: Query;
  /** The question is the step after `previous` in "do this, then that". */
  chained?: boolean;
}

/** Answers in the query's place: `rows` has a row for each time, and the rest are the `series` tool's parameters. */
export interface OverTime {
  rows: Query;
  by?: "hour" | "day" | "week" | "month";
  measures: { name: string; expression: string; fn: "integral" }[];
}

/** What the rules make of a question about tables. */
export type TableReading =
  /** `notes` are whole sentences on choices made: a corrected spelling, or which of two dates was used. */
  | { kind: "query"; query: Query; notes: string[]; overTime?: OverTime }
  /** "What data do you have?", about all tables or one. */
  | { kind: "overview"; table?: string }
  /** `familiar` is true when some word of the question belongs to the catalogue. `nearby` are questions about its table. */
  | { kind: "doubt"; doubt: Doubt; familiar: boolean; nearby?: string[] };
