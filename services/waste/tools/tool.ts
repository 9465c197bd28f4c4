import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import type { Kind } from "../../../state/waste.js";
import type { Edit, Waste } from "../contract.js";

export interface ReadContext {
  waste: Waste;
  now: () => Date;
  settings: Pick<Settings, "timeZone">;
}

/** What any tool gives. */
export type Output = {
  data?: unknown;
  /** How many rows `data` holds, when it is a list. */
  count?: number;
  /** False when records were left out. `warning` then says why. */
  complete?: boolean;
  warning?: string;
  message?: string;
};

interface Declaration {
  name: string;
  description: string;
  input: z.ZodObject;
  output: z.ZodObject;
  /** The kind of record that it lists, gets or changes. */
  kind?: Kind;
  /** It overwrites or removes what was there. */
  destructive?: boolean;
}

/** `read` and `edits` check their input themselves, and throw `bad_input`. */
export type ReadTool = Declaration & { effect: "read"; read(input: unknown, context: ReadContext): Promise<Output> };
export type WriteTool = Declaration & { effect: "write"; kind: Kind; edits(input: unknown): Edit[] };
export type WasteTool = ReadTool | WriteTool | (Declaration & { effect: "reset" });

/** The most records in one list of a tool's result. */
export const MOST = 500;

export const Id = z.string().trim().min(1).max(200);
export const Days = z.number().int().min(1).max(36_500).default(30).describe("Today and the days before it");
export const Count = z.number().int().min(0);

export const COMPLETENESS = {
  complete: z.boolean().describe("False when records were left out"),
  warning: z.string().optional(),
};

export const completeness = (complete: boolean, warning: string) => (complete ? { complete } : { complete, warning });

export const HELD_BACK = "The store held some records back, so these figures cover only the rest.";

/** To two decimals, and 0 of nothing. */
export const percent = (part: number, whole: number): number => (whole ? Math.round((part / whole) * 10_000) / 100 : 0);

export function checked<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input);
  if (data) return data;
  const faults = (error?.issues ?? []).slice(0, 5).map((issue) => {
    if (issue.code !== "unrecognized_keys" || issue.path.length > 0)
      return `${issue.path.join(".") || "input"}: ${issue.message}.`;
    const known = Object.keys(schema.shape).join(", ") || "none";
    return `Unknown parameter ${issue.keys.join(", ").slice(0, 200)}. The parameters are: ${known}.`;
  });
  throw new AssayError("bad_input", faults.join(" "));
}

/** Ties the types of `read` to the schemas. */
export function readTool<Input extends z.ZodObject, Result extends z.ZodObject>(tool: {
  name: string;
  description: string;
  kind?: Kind;
  input: Input;
  output: Result;
  read(input: z.output<Input>, context: ReadContext): Promise<z.output<Result> & Output>;
}): ReadTool {
  return { ...tool, effect: "read", read: async (input, context) => tool.read(checked(tool.input, input), context) };
}
