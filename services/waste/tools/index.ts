import { z } from "zod";
import { Kind, NAMES } from "../../../state/waste.js";
import type { Author, Edit, Waste } from "../contract.js";
import { ANALYTICS } from "./analytics.js";
import { CONTRACT_CHECKS } from "./contracts.js";
import { JOINS } from "./joins.js";
import { recordTools } from "./records.js";
import { Count, checked, type Output, type ReadContext, type WasteTool } from "./tool.js";

export type { ReadContext, ReadTool, WasteTool, WriteTool } from "./tool.js";

const CONFIRM = "Set it to true to remove every record";

export const RESET: WasteTool = {
  name: "database_reset",
  description: "Remove every waste record, for good. It needs confirm: true, and gives how many there were.",
  input: z.strictObject({ confirm: z.boolean({ error: CONFIRM }).refine(Boolean, CONFIRM).describe(CONFIRM) }),
  output: z.object({ data: z.record(Kind, Count), message: z.string() }),
  effect: "reset",
  destructive: true,
};

export const WASTE_TOOLS: WasteTool[] = [
  ...Kind.options.flatMap((kind) => Object.values(recordTools(kind)).filter((tool) => tool !== undefined)),
  ...Object.values(ANALYTICS),
  ...JOINS,
  ...CONTRACT_CHECKS,
  RESET,
];

/** Runs a tool at once, for a caller who needs no approval. */
export async function runTool(tool: WasteTool, input: unknown, context: ReadContext, author: Author): Promise<Output> {
  if (tool.effect === "read") return tool.read(input, context);
  if (tool.effect === "write") return write(context.waste, tool.edits(input), author);
  checked(tool.input, input);
  return { data: await context.waste.reset(author), message: "Removed every record." };
}

/** Gives the last record as it was written. */
export async function write(waste: Waste, edits: Edit[], author: Author): Promise<Output> {
  const changes = await waste.prepare(edits);
  await waste.commit(changes, author);
  const sentences = changes.map(({ kind, id, before, after }) => {
    return `${before ? (after ? "Updated" : "Deleted") : "Created"} ${NAMES[kind].label} ${id}.`;
  });
  const data = changes.at(-1)?.after;
  return { ...(data && { data }), message: sentences.join(" ") };
}
