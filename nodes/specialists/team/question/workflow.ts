import type { RelationshipStore } from "../../../../services/relationships/contract.js";
import { defineWorkflow, type ReadContext, type SlotReading, type Workflow } from "../../../../state/workflow.js";
import { Request } from "./request.js";

const LONGEST = 300;
/** Every form has one of these, so that other questions do not load the grammar. */
const CUE =
  /\b(?:team|report|manag|boss|supervis|superior|peers|org|under|below|beneath|above|over|chain|command|works? (?:for|with|alongside)|working for|answers? to|rolls? up|led by|leads?|leader|heads?|headcount|runs|charge|directs|subordinates|hierarchy|tree|escalation|skip|the top|on top|at top|very top)|['’]s? (?:\w+ )?(?:staff|people|employees)/i;

async function read(question: string, { previous }: ReadContext): Promise<SlotReading<Request>> {
  const last = Request.safeParse(previous).data;
  if (question.length > LONGEST || !(last || CUE.test(question))) return undefined;
  const value = (await import("./read-request.js")).readRequest(question, last);
  return !value || "doubt" in value ? value : { value, start: 0, end: question.length };
}

export function teamWorkflow(store: RelationshipStore): Workflow {
  return defineWorkflow({
    name: "team",
    triggers: [],
    slots: { request: { type: "custom", read } },
    steps: async ({ request }, context) => request && (await import("./plan.js")).plan(store, request, context),
  });
}
