import type { Runtime } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import { wasteInsights } from "./insights/index.js";
import { MEASURES } from "./measures.js";
import { wasteSource } from "./source/index.js";
import { renderTool } from "./tools/render.js";
import { vocabulary } from "./vocabulary.js";
import { wasteWorkflows } from "./workflows/index.js";

export function waste(services: Pick<Runtime, "settings" | "waste">): Specialist {
  return {
    name: "waste",
    description: "Waste shipments, facilities, inspections, contaminants, producers and their contracts.",
    tools: async () => (await import("./tools/index.js")).specialistTools(services.waste),
    workflows: wasteWorkflows(services.waste),
    render: renderTool,
    sources: (context) => [
      wasteSource("The waste store", () => services.waste.own(), context),
      { ...wasteSource("The sample", () => services.waste.sample(), context), sample: true },
    ],
    vocabulary: vocabulary(services.settings),
    measures: MEASURES,
    insights: [wasteInsights(services.settings)],
  };
}
