import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import { lookUpCountry } from "./question/country.js";
import { readGuide } from "./question/guide.js";
import { render } from "./render.js";
import { tripTools, tripWorkflows } from "./trip/index.js";

export function travel(services: Services): Specialist {
  return {
    name: "travel",
    description: "Sights and food of a place, facts about a country, and trip plans.",
    tools: async () => [
      (await import("./guide-tool.js")).travelGuide,
      (await import("./country-tool.js")).countryFacts,
      ...(await tripTools(services)),
    ],
    workflows: [...tripWorkflows(services), readGuide, lookUpCountry],
    render,
  };
}
