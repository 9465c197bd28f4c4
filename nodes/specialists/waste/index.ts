import type { Runtime } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";

export function waste(_services: Pick<Runtime, "settings" | "waste">): Specialist {
  return {
    name: "waste",
    description: "Waste shipments, facilities, inspections, contaminants, producers and their contracts.",
    tools: [],
  };
}
