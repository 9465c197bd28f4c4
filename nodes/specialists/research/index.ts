import type { Specialist } from "../../../state/specialist.js";
import { render } from "./render.js";
import { researchTheWeb } from "./workflow.js";

export function research(): Specialist {
  return {
    name: "research",
    description: "Searches the web for news and current facts.",
    tools: async () => [(await import("./web-search.js")).webSearch],
    workflows: [researchTheWeb],
    render,
  };
}
