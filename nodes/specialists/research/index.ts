import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";

export function research(_services: Services): Specialist {
  return { name: "research", description: "", tools: [] };
}
