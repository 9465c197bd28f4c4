import { ownTermOf } from "../../../services/memory/definition.js";
import { memoryOf } from "../../../services/memory/index.js";
import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import type { Workflow } from "../../../state/workflow.js";
import { render } from "./render.js";
import { readRequest } from "./request.js";
import { memoryWorkflow } from "./workflow.js";

const NAME = "memories";
const STRAY_REPLY = /^\W*(?:yes|no|ok|okay)\W*$/i;
const OUR_TALK = /\bwe (?:talk|discuss)/i;

/** Once there is chat, "What did we discuss?" is about the team, and not about the user and Assay. */
const besideChat = ({ chat }: Services): Workflow => ({
  ...memoryWorkflow,
  steps: async (slots, context) =>
    OUR_TALK.test(context.request) && readRequest(context.request)?.kind === "recall" && (await chat.version())
      ? undefined
      : memoryWorkflow.steps(slots, context),
});

export function memories(services: Services): Specialist {
  const description = "Remembers a user's earlier questions and own definitions, across conversations.";
  const declared = { name: NAME, description, tools: [], workflows: [besideChat(services)] };
  if (!services.settings.memory) return declared;
  const memory = memoryOf(services);
  const vocabularyOf = async (user: string) => (await memory.definitions(user)).map(ownTermOf);
  if (services.settings.memory === "read") return { ...declared, vocabularyOf };
  return {
    ...declared,
    tools: async () => (await import("./tools.js")).memoryTools(memory),
    render,
    vocabularyOf,
    async remember(turn) {
      // A request about memory that was asked back has no step to know it by, and a stray yes is no question.
      const isOwn =
        turn.steps.some(({ specialist }) => specialist === NAME) ||
        (turn.status === "clarify" && (STRAY_REPLY.test(turn.question) || readRequest(turn.question) !== undefined));
      if (!isOwn && turn.status !== "needs_approval") await memory.record(turn);
    },
    close: () => memory.flush(),
  };
}
