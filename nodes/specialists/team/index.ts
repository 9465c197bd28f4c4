import { foodSample } from "../../../services/food/sample.js";
import { peopleSource } from "../../../services/people/source.js";
import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import { teamWorkflow } from "./question/workflow.js";
import { render } from "./render.js";

export function team({ relationships, settings }: Services): Specialist {
  return {
    name: "team",
    description: "Knows who reports to whom: teams at any depth, managers, peers and the chain up.",
    tools: async () => (await import("./tools.js")).teamTools(relationships),
    sources: () => [peopleSource(relationships, settings.timeoutMs), foodSample],
    workflows: [teamWorkflow(relationships)],
    render,
  };
}
