import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";

export function travel(_services: Services): Specialist {
  return { name: "travel", description: "", tools: [] };
}
