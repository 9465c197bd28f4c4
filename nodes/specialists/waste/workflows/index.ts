import type { WasteService } from "../../../../services/waste/contract.js";
import { defineWorkflow, type ReadContext, type Workflow } from "../../../../state/workflow.js";
import { MAY_CONCERN_RECORDS } from "./wording.js";

/** Changes to named records, and the look-ups that are no single query. The grammar loads on first use. */
export function wasteWorkflows(service: WasteService): Workflow[] {
  async function read(question: string, context: ReadContext) {
    if (!context.previous && !MAY_CONCERN_RECORDS.test(question)) return undefined;
    return (await import("./read-request.js")).readRequest(question, service, context);
  }
  const records = defineWorkflow({
    name: "waste records",
    triggers: [],
    slots: { request: { type: "custom", read } },
    repeatable: false,
    about: ({ request }) => request?.about,
    // The first call is spoken of first, and is also the result.
    steps: ({ request }, { firstId }) =>
      request?.calls.map((call, index) => ({ id: firstId + index, ...call })).reverse(),
  });
  return [records];
}
