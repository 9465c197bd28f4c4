import { ownTermOf } from "../../../services/memory/definition.js";
import { memoryOf } from "../../../services/memory/index.js";
import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import { render } from "./render.js";
import { memoryWorkflow } from "./workflow.js";

const NAME = "memories";

export function memories(services: Services): Specialist {
  const description = "Remembers a user's earlier questions and own definitions, across conversations.";
  const declared = { name: NAME, description, tools: [], workflows: [memoryWorkflow] };
  if (!services.settings.memory) return declared;
  const memory = memoryOf(services);
  return {
    ...declared,
    tools: async () => (await import("./tools.js")).memoryTools(memory),
    render,
    vocabularyOf: async (user) => (await memory.definitions(user)).map(ownTermOf),
    async remember(turn) {
      // A question that was asked back is kept once its reply has completed it.
      const isOpen = turn.status === "clarify" || turn.status === "needs_approval";
      if (!isOpen && !turn.steps.some(({ specialist }) => specialist === NAME)) await memory.record(turn);
    },
    close: () => memory.flush(),
  };
}
