import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import { render } from "./render.js";
import { askChat } from "./tool.js";
import { chatWorkflow } from "./workflow.js";

export function knowledge(services: Services): Specialist {
  return {
    name: "knowledge",
    description: "Answers from the team's chat: what was said and decided, and who works on what.",
    tools: [askChat(services)],
    workflows: [chatWorkflow(services)],
    render,
  };
}
