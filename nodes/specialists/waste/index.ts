import type { Runtime } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";
import { wasteInsights } from "./insights/index.js";

export function waste(services: Pick<Runtime, "settings" | "waste">): Specialist {
  return {
    name: "waste",
    description: "Waste shipments, facilities, inspections, contaminants, producers and their contracts.",
    tools: [],
    insights: [wasteInsights(services.settings)],
  };
}
